"""The rounds in which pairs of passages are read, and the contradictions that follow."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from pydantic import BaseModel

from antilogy.analyses.clashes import LEAST_CLASH, LIKELY, VERIFIER, clash
from antilogy.analyses.contradictions.pairing import Pairing, Tie
from antilogy.analyses.contradictions.replies import (
    Comparison,
    Contradiction,
    Difference,
    Extent,
    Kind,
)
from antilogy.analyses.contradictions.stances import FIRM, NEUTRAL, Opinion, opinion
from antilogy.analyses.contradictions.versions import Versions, sentence_of
from antilogy.analyses.rounds import Answers, Round
from antilogy.analyses.sources import Place, gists, passages_of
from antilogy.analyses.vectors import encoding, stacked, vectors_of
from antilogy.core.text import Span
from antilogy.doge import verdicts
from antilogy.doge.model import Doge
from antilogy.runtime.sequences import Array, Arrays, Plan, together
from antilogy.text.differences import edits, excerpts
from antilogy.verifier.model import Inference, Verifier


class Pair(NamedTuple):
    x: str
    y: str
    positions: tuple[tuple[int, int], tuple[int, int]]
    tie: Tie
    opposition: float
    """How firmly the less firm of the two takes its side, if their sides are opposite."""
    is_decided: bool
    """Whether their words alone show that the meaning has changed."""


class Sided(BaseModel):
    stance: float


class Screened(BaseModel):
    clashes: float = 0
    same_point: float = 0


class _Found(NamedTuple):
    probability: float
    kind: Kind
    x: Place
    y: Place


def _texts(answers: Answers[Comparison]) -> Iterator[str]:
    yield from gists(answers)
    yield from filter(None, [answers.options.context])


def _side(model: Doge, options: Comparison, texts: list[str]) -> Plan[list[Sided]]:
    context = model.tokenizer.encode(options.context or "")
    plans = (model.plan_stance(model.tokenizer.encode(text), context) for text in texts)
    return together(
        plan.then(lambda found: Sided(stance=found.supports - found.contradicts)) for plan in plans
    )


def opinions_of(answers: Answers[Comparison]) -> list[Opinion]:
    """One for each of `passages_of`, or none without a context."""
    if not answers.options.context:
        return []
    *vectors, context = vectors_of(answers, ENCODE)
    sided = zip(answers.results(SIDE), vectors, strict=True)
    return [
        opinion(text, side.stance, float(vector @ context)) for (_, text, side), vector in sided
    ]


def _pairs(answers: Answers[Comparison]) -> Iterator[Pair]:
    if not (passages := passages_of(answers)):
        return
    vectors: Array = stacked(vectors_of(answers, ENCODE), len(passages))
    opinions = opinions_of(answers)
    stances = {text: found.stance for text, found in zip(passages, opinions, strict=False)}
    pairing = Pairing(list(passages.values()), vectors, within=answers.options.within)
    for x, y, tie in pairing.candidates(opinions):
        low, high = sorted(stances.get(place.reading, 0) for place in (x, y))
        texts = x.reading, y.reading
        if tie == "version":
            texts = excerpts(sentence_of(x), sentence_of(y))
        opposition = max(min(-low, high), 0)
        yield Pair(*texts, (x.position, y.position), tie, opposition, _is_decided(x, y, tie))


def _is_decided(x: Place, y: Place, tie: Tie) -> bool:
    """Outside versions, two sentences with other figures or headings may be of other things."""
    if tie == "version":
        return any(edit.swaps for edit in edits(sentence_of(x), sentence_of(y)))
    return tie == "alike" and [e.swaps for e in edits(x.reading, y.reading)] in (
        ["duty"],
        ["negation"],
    )


def _screen(model: Doge, options: Comparison, pairs: list[Pair]) -> Plan[list[Screened]]:
    encode = cache(model.tokenizer.encode)

    def screened(outputs: list[Arrays]) -> Screened:
        if not outputs:
            return Screened()
        _, clashes, neither = verdicts.pair_shares(outputs[0]["pair"], model.calibration)
        same_point = float(verdicts.same_point(outputs[0], neither) or 0)
        return Screened(clashes=clashes, same_point=same_point)

    def plan_one(pair: Pair) -> Plan[Screened]:
        is_read = not (pair.is_decided or pair.tie in ("version", "verdicts"))
        return Plan([model.side_by_side(encode(pair.x), encode(pair.y))] * is_read, screened)

    return together(map(plan_one, pairs))


def _suspects(answers: Answers[Comparison]) -> Iterator[tuple[str, str]]:
    """The verifier reads each in both orders."""
    for _, pair, screened in answers.results(SCREEN):
        if not pair.is_decided and (pair.tie == "version" or screened.clashes > LEAST_CLASH):
            yield from ((pair.x, pair.y), (pair.y, pair.x))


def _verify(model: Verifier, options: object, rows: list[tuple[str, str]]) -> Plan[list[Inference]]:
    return together(model.plan_inference(*row) for row in rows)


ENCODE = encoding(_texts)
SIDE = Round(
    str,
    Sided,
    _side,
    "side",
    lambda answers: passages_of(answers) if answers.options.context else (),
)
SCREEN = Round(Pair, Screened, _screen, "screen", _pairs)
VERIFY = Round(tuple[str, str], Inference, _verify, "verify", _suspects, VERIFIER)


def contradictions(answers: Answers[Comparison]) -> list[Contradiction]:
    """Best first, and those that are as likely in the order of the sources."""
    places = {p.position: p for copies in passages_of(answers).values() for p in copies}
    inferred = {row: inference for _, row, inference in answers.results(VERIFY)}
    likely = []
    for _, pair, screened in answers.results(SCREEN):
        both = [inferred.get(row) or Inference() for row in ((pair.x, pair.y), (pair.y, pair.x))]
        probability, kind = _judged(pair, screened, both)
        if probability > LIKELY:
            x, y = (places[position] for position in pair.positions)
            likely.append(_Found(probability, kind, x, y))
    kept = sorted(_distinct(likely), key=lambda f: (-f.probability, f.x.position, f.y.position))
    return [
        Contradiction(
            x=x.cited(),
            y=y.cited(),
            probability=probability,
            kind=kind,
            differences=_differences(x, y) if kind == "change" else [],
        )
        for probability, kind, x, y in kept
    ]


def unmatched(answers: Answers[Comparison]) -> list[Place]:
    """What one of two versions has added or removed, in order."""
    places = [place for copies in passages_of(answers).values() for place in copies]
    if len(both := {place.source for place in places}) != 2:
        return []
    versions, pairs = Versions(places), (pair for _, pair, _ in answers.results(SCREEN))
    edited = {position for pair in pairs if pair.tie == "version" for position in pair.positions}
    return [
        place.last_sentence
        for place in sorted(places, key=lambda place: place.position)
        if place.position not in edited and versions.is_missing_from(place, *both - {place.source})
    ]


def _judged(pair: Pair, screened: Screened, both: list[Inference]) -> tuple[float, Kind]:
    if pair.is_decided:
        return 1, "change"
    if pair.tie == "version":  # A rewording follows from the original, and the original from it.
        return 1 - min(found.entails for found in both), "change"
    if pair.tie == "verdicts":
        return (1 + pair.opposition) / 2, "judgement"
    each_way = (both[0].contradicts * both[1].contradicts) ** 0.5
    clashes = clash(each_way, screened.clashes)
    if pair.opposition > FIRM:
        return max(clashes, min(screened.same_point, pair.opposition)), "judgement"
    if pair.opposition > NEUTRAL:
        return clashes, "judgement"
    return clashes, "change" if pair.tie == "alike" else "fact"


def _distinct(likely: list[_Found]) -> Iterator[_Found]:
    """Where two sentences clash by themselves, longer passages around them add nothing."""
    kept: dict[tuple[int, int], list[tuple[Place, Place]]] = {}
    for found in sorted(likely, key=lambda found: len(found.x.text + found.y.text)):
        _, kind, x, y = found
        others = kept.setdefault((x.source, y.source), [])
        if kind == "change" or not any(x.overlaps(a) and y.overlaps(b) for a, b in others):
            others.append((x, y))
            yield found


def _differences(x: Place, y: Place) -> list[Difference]:
    def extent(place: Place, span: Span) -> Extent:
        start, end = (place.window.last + offset for offset in span)
        return Extent(start=start, end=end, text=place.document.text[start:end])

    return [
        Difference(x=extent(x, edit.x), y=extent(y, edit.y))
        for edit in edits(x.last_sentence.text, y.last_sentence.text)
    ]
