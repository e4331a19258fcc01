"""Retrieves the passages nearest to each claim, has those read, and weighs what they say."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from pydantic import BaseModel

from antilogy.analyses.evidence.replies import ClaimEvidence, ClaimVerdict, Finding
from antilogy.analyses.rounds import Answers, Round
from antilogy.analyses.sources import Place, passages_of
from antilogy.analyses.vectors import encoding, nearest, stacked, vectors_of
from antilogy.doge.model import Bearing, Doge
from antilogy.runtime.sequences import Plan, together
from antilogy.runtime.tokens import Tokens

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


class Verified(BaseModel):
    bearing: Bearing


def texts(answers: Answers[Any]) -> Iterator[str]:
    yield from answers.options.claims
    yield from passages_of(answers)


def candidates(answers: Answers[Any]) -> Iterator[Candidate]:
    passages, vectors = list(passages_of(answers)), vectors_of(answers, ENCODE)
    claims = stacked(vectors, len(answers.options.claims))
    count = max(_FEWEST_READ, 2 * answers.options.top_k)
    found = nearest(claims, stacked(vectors, len(passages)), count, least=_LEAST_COSINE)
    return (Candidate(claim, passages[index]) for claim, index, _ in found)


def verify(model: Doge, options: Any, rows: list[Candidate]) -> Plan[list[Verified]]:
    return _read(Doge.plan_stance, model, options, rows)


def suspects(answers: Answers[Any]) -> Iterator[Candidate]:
    """Below this, no second reading could make a passage a likely contradiction."""
    for _, candidate, verified in answers.results(VERIFY):
        if verified.bearing.contradicts > _LEAST_PROBABILITY**2:
            yield candidate


def confirm(model: Doge, options: Any, rows: list[Candidate]) -> Plan[list[Verified]]:
    """A stance can come of a fact that is merely near. This asks whether both can be true."""
    return _read(Doge.plan_side_by_side, model, options, rows)


def _read(
    plan: Callable[[Doge, Tokens, Tokens], Plan[Bearing]],
    model: Doge,
    options: Any,
    rows: list[Candidate],
) -> Plan[list[Verified]]:
    encode = cache(model.tokenizer.encode)
    plans = (plan(model, encode(text), encode(options.claims[claim])) for claim, text in rows)
    return together(each.then(lambda found: Verified(bearing=found)) for each in plans)


ENCODE = encoding(texts)
VERIFY = Round(Candidate, Verified, verify, "verify", candidates)
CONFIRM = Round(Candidate, Verified, confirm, "confirm", suspects)


def results(answers: Answers[Any]) -> Iterator[ClaimEvidence]:
    places, options = passages_of(answers), answers.options
    read: dict[int, list[tuple[list[Place], Bearing]]] = defaultdict(list)
    second = {row: each.bearing for _, row, each in answers.results(CONFIRM)}
    for _, (claim, text), verified in answers.results(VERIFY):
        supports, contradicts = verified.bearing
        confirmed = second.get(Candidate(claim, text), Bearing(0, 0)).contradicts
        read[claim].append((places[text], Bearing(supports, (contradicts * confirmed) ** 0.5)))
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
