"""Retrieves the passages nearest to each claim, has those read, and weighs what they say."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from pydantic import BaseModel

from antilogy.analyses.analysis import Answers
from antilogy.analyses.sources import Place, passages_of
from antilogy.analyses.vectors import nearest, stacked, vectors_of
from antilogy.core.replies import ClaimEvidence, ClaimVerdict, Finding
from antilogy.doge.entailment import Bearing, plan_side_by_side, plan_stance
from antilogy.doge.model import Doge
from antilogy.runtime.sequences import Plan, together

ENCODED, VERIFIED = 1, 2
_FEWEST_READ = 8
_LEAST_COSINE = 0.35
_LEAST_PROBABILITY = 0.5
_VERDICTS: dict[tuple[bool, bool], ClaimVerdict] = {
    (True, False): "supported",
    (False, True): "contradicted",
    (True, True): "disputed",
    (False, False): "not_addressed",
}


class Candidate(NamedTuple):
    claim: int
    text: str
    cosine: float


class Verified(BaseModel):
    bearing: Bearing


def texts(answers: Answers) -> Iterator[str]:
    yield from answers.options.claims
    yield from passages_of(answers)


def candidates(answers: Answers) -> Iterator[Candidate]:
    passages, vectors = list(passages_of(answers)), vectors_of(answers, ENCODED)
    claims = stacked(vectors, len(answers.options.claims))
    count = max(_FEWEST_READ, 2 * answers.options.top_k)
    found = nearest(claims, stacked(vectors, len(passages)), count, least=_LEAST_COSINE)
    return (Candidate(claim, passages[index], cosine) for claim, index, cosine in found)


def verify(model: Doge, options: Any, rows: list[Candidate]) -> Plan[list[Verified]]:
    encode = cache(model.tokenizer.encode)

    def plan_one(claim: int, text: str, cosine: float) -> Plan[Verified]:
        pair = (encode(text), encode(options.claims[claim]))
        both = together([plan_stance(model, *pair), plan_side_by_side(model, *pair)])
        return both.then(lambda found: Verified(bearing=_weighed(found[0], found[1], cosine)))

    return together(plan_one(*row) for row in rows)


def _weighed(stance: Bearing, side_by_side: Bearing, cosine: float) -> Bearing:
    return Bearing(stance.supports, (stance.contradicts * side_by_side.contradicts) ** 0.5)


def results(answers: Answers) -> Iterator[ClaimEvidence]:
    places, options = passages_of(answers), answers.options
    read: dict[int, list[tuple[list[Place], Bearing]]] = defaultdict(list)
    for _, (claim, text, _), verified in answers.results(Verified, VERIFIED):
        read[claim].append((places[text], verified.bearing))
    for index, claim in enumerate(options.claims):
        supporting, contradicting = (
            _findings([(copies, bearing[side]) for copies, bearing in read[index]], options.top_k)
            for side in range(len(Bearing._fields))
        )
        yield ClaimEvidence(
            claim=claim,
            verdict=_VERDICTS[bool(supporting), bool(contradicting)],
            supporting=supporting,
            contradicting=contradicting,
        )


def _findings(read: Sequence[tuple[list[Place], float]], count: int) -> list[Finding]:
    """One side's. The copies of a passage come after every other passage, if there is room."""
    likely = [
        (copy, probability, place)
        for copies, probability in read
        if probability > _LEAST_PROBABILITY
        for copy, place in enumerate(copies[:count])
    ]
    kept: list[tuple[int, float, Place]] = []
    # Where a sentence does by itself, a longer passage around it adds nothing.
    for each in sorted(likely, key=lambda each: len(each[2].text)):
        if not any(each[2].overlaps(place) for *_, place in kept):
            kept.append(each)
    chosen = sorted(kept, key=lambda each: (each[0], -each[1]))[:count]
    return [
        Finding(probability=probability, **dict(place.cited()))
        for _, probability, place in sorted(chosen, key=lambda each: -each[1])
    ]
