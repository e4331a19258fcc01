"""The rounds that find the passages which bear on each claim, and have them read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, combinations
from operator import attrgetter
from typing import NamedTuple

from pydantic import BaseModel

from antilogy.analyses.clashes import LIKELY, VERIFIER
from antilogy.analyses.evidence.claims import Claims, claims_of
from antilogy.analyses.passages import labelled, plain
from antilogy.analyses.retrieval import Index, best, search_terms
from antilogy.analyses.rounds import Answers, Round
from antilogy.analyses.sources import Place, gists, passages_of
from antilogy.analyses.vectors import encoding, stacked, vectors_of
from antilogy.doge.model import Bearing, Doge
from antilogy.runtime.sequences import Array, Plan, together
from antilogy.verifier.model import Inference, Verifier

# These three are on the scale of `Index.scores`.
_WORTH_READING = 0.3
RELATED = 0.5
_SHARE_OF_BEST = 0.7
"""A passage that is so far behind the best of its own source is not read by itself."""
_READ_TOGETHER = 4
_SPARE_READINGS = 3
FURTHEST_BEHIND = 0.2
"""A passage whose probability is further behind the best one's would only weaken the case."""


class Reading(NamedTuple):
    """One passage, or several together, set against a claim."""

    claim: int
    hypothesis: str
    premise: str
    passages: list[int]
    """Their places in `passages_of`."""
    score: float


class Leaning(BaseModel):
    stance: float = 0
    clashes: float = 0


def _texts(answers: Answers[Claims]) -> Iterator[str]:
    yield from (claim.query for claim in claims_of(answers.options))
    yield from gists(answers)


def _readings(answers: Answers[Claims]) -> Iterator[Reading]:
    claims, passages = claims_of(answers.options), passages_of(answers)
    texts, places = list(passages), [copies[0] for copies in passages.values()]
    vectors = vectors_of(answers, ENCODE)
    queries = stacked(vectors, len(claims))
    terms = [search_terms(claim.hypothesis) for claim in claims]
    index = Index(texts, stacked(vectors, len(texts)), set().union(*terms))
    for number, claim in enumerate(claims if texts else ()):
        scores = index.scores(terms[number], queries[number])
        for found in _chosen(scores, places, answers.options.top_k + _SPARE_READINGS):
            premise = _joined([places[at] for at in found])
            yield Reading(number, claim.hypothesis, premise, found, float(scores[found[0]]))


def _chosen(scores: Array, places: Sequence[Place], count: int) -> Iterator[list[int]]:
    """The passages to read alone, and then those to read together."""
    near = best(scores, count, least=_WORTH_READING)
    leaders = {places[at].source: at for at in reversed(near)}
    for at in near:
        if scores[at] >= _SHARE_OF_BEST * scores[leaders[places[at].source]]:
            yield [at]
    adding = [at for at in near if not places[at].is_label]
    if len(adding) > 1:
        yield adding[:_READ_TOGETHER]


def _joined(places: list[Place]) -> str:
    """In the sources' order, with no sentence twice, and a heading only where it changes."""
    pieces, last = [], None
    for place in sorted(places, key=lambda place: place.position):
        if not last or (last.source, last.heading) != (place.source, place.heading):
            pieces.append(place.reading)
        elif last.overlaps(place):
            pieces.append(plain(place.document.text[last.window.end : place.window.end]))
        else:
            pieces.append(labelled(place.window.lead_in, plain(place.text)))
        last = place
    stopped = [piece + "." * (piece[-1:].isalnum() or piece[-1:] == "%") for piece in pieces[:-1]]
    return " ".join(stopped + pieces[-1:])


def _verify(model: Verifier, options: Claims, rows: list[Reading]) -> Plan[list[Inference]]:
    return together(model.plan_inference(row.premise, row.hypothesis) for row in rows)


def _pairs(answers: Answers[Claims]) -> Iterator[Reading]:
    """Where only several passages together settle a claim, two of them may be enough to cite."""
    places = [copies[0] for copies in passages_of(answers).values()]
    settled = set()
    for _, reading, inference in answers.results(VERIFY):
        side = reading.claim, inference.entails > LIKELY
        if max(inference.entails, inference.contradicts) > LIKELY and side not in settled:
            settled.add(side)
            for pair in combinations(reading.passages, 2) if reading.passages[2:] else ():
                premise = _joined([places[at] for at in pair])
                yield reading._replace(premise=premise, passages=list(pair))


def _unproved(answers: Answers[Claims]) -> Iterator[tuple[Reading, bool]]:
    """Those that doge reads, each with whether the verifier suspects a contradiction."""
    for _, reading, inference in answers.results(VERIFY):
        is_suspect = inference.contradicts > LIKELY
        if is_suspect or (len(reading.passages) == 1 and reading.score >= RELATED):
            yield reading, is_suspect


def _lean(model: Doge, options: Claims, rows: list[tuple[Reading, bool]]) -> Plan[list[Leaning]]:
    encode, unasked = cache(model.tokenizer.encode), Plan([], lambda _: Bearing(0, 0))

    def leaning(found: list[Bearing]) -> Leaning:
        stance, pair = found
        return Leaning(stance=stance.supports - stance.contradicts, clashes=pair.contradicts)

    def plan_one(reading: Reading, is_suspect: bool) -> Plan[Leaning]:
        texts = encode(reading.premise), encode(reading.hypothesis)
        stance = unasked if reading.passages[1:] else model.plan_stance(*texts)
        pair = model.plan_side_by_side(*texts) if is_suspect else unasked
        return together([stance, pair]).then(leaning)

    return together(plan_one(*row) for row in rows)


ENCODE = encoding(_texts)
VERIFY = Round(Reading, Inference, _verify, "verify", _readings, VERIFIER)
NARROW = Round(Reading, Inference, _verify, "narrow", _pairs, VERIFIER)
LEAN = Round(tuple[Reading, bool], Leaning, _lean, "lean", _unproved)


class Read(NamedTuple):
    reading: Reading
    inference: Inference
    leaning: Leaning
    cited: list[int]
    """The reading's passages, or one or two of them that settle the claim nearly as surely."""


def read_by_claim(answers: Answers[Claims]) -> dict[int, list[Read]]:
    """Each claim's readings, nearest first."""
    leanings = {(row.claim, row.premise): found for _, (row, _), found in answers.results(LEAN)}
    parts, read = defaultdict(list), defaultdict(list)
    for _, row, inference in chain(answers.results(VERIFY), answers.results(NARROW)):
        parts[row.claim].append((row.passages, inference))
    for _, row, inference in answers.results(VERIFY):
        leaning = leanings.get((row.claim, row.premise)) or Leaning()
        own = [part for part in parts[row.claim] if set(part[0]) < set(row.passages)]
        cited = _enough(own, inference)
        read[row.claim].append(Read(row, inference, leaning, cited or row.passages))
    return read


def _enough(parts: list[tuple[list[int], Inference]], whole: Inference) -> list[int] | None:
    sureness = attrgetter("entails" if whole.entails > LIKELY else "contradicts")
    part, found = max(parts, key=lambda read: sureness(read[1]), default=(None, whole))
    return part if sureness(found) > max(LIKELY, sureness(whole) - FURTHEST_BEHIND) else None
