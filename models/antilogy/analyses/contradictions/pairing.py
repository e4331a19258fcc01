"""Pairs each passage with the few nearest to it, has those read, and keeps the contradictions."""

import heapq
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel

from antilogy.analyses.contradictions.replies import Contradiction
from antilogy.analyses.rounds import Answers, Round
from antilogy.analyses.sources import Place, passages_of
from antilogy.analyses.vectors import encoding, nearest, stacked, vectors_of
from antilogy.doge import verdicts
from antilogy.doge.model import Bearing, Doge
from antilogy.runtime.sequences import Array, Arrays, Plan, together

_NEIGHBOURS = 3
_LEAST_COSINE, _LEAST_COSINE_OF_OPINIONS = 0.25, 0.35
_WORTH_CONFIRMING = 0.2
_OVERLAPS = 3  # Room for the results that turn out to overlap another.
_LEAST_PROBABILITY = 0.5


class Neighbours(NamedTuple):
    x: str
    y: str
    cosine: float


class Screened(BaseModel):
    contradicts: float
    same_point: float


class Suspect(NamedTuple):
    x: str
    y: str
    contradicts: float
    same_point: float
    """0 unless their sides of the context are to be compared."""


class Judged(BaseModel):
    probability: float


def pairs(answers: Answers[Any]) -> Iterator[Neighbours]:
    passages, within = passages_of(answers), answers.options.within
    listed, places = list(passages), list(passages.values())
    vectors = stacked(vectors_of(answers, ENCODE), len(listed))
    # A text that stands in several sources may be paired with anything but itself.
    owners = np.array(
        [
            -1 - index if within or copies[0].source != copies[-1].source else copies[0].source
            for index, copies in enumerate(places)
        ]
    )

    def is_barred(block: slice) -> Array:
        same: Array = owners[block, None] == owners
        return same

    found = nearest(vectors, vectors, _NEIGHBOURS, least=_LEAST_COSINE, is_barred=is_barred)
    cosines = {(min(x, y), max(x, y)): cosine for x, y, cosine in found}
    for (x, y), cosine in sorted(cosines.items()):
        if _places(places[x], places[y], within=within):
            yield Neighbours(listed[x], listed[y], cosine)


def _places(
    xs: Sequence[Place], ys: Sequence[Place], *, within: bool
) -> tuple[Place, Place] | None:
    """The first places at which two texts may be set against each other, in the sources' order."""
    for x, y in product((xs[0], xs[-1]), (ys[0], ys[-1])):
        if x.source != y.source or (within and not x.overlaps(y)):
            return (x, y) if (x.source, x.window) < (y.source, y.window) else (y, x)
    return None


def screen(model: Doge, options: object, rows: list[Neighbours]) -> Plan[list[Screened]]:
    encode = cache(model.tokenizer.encode)

    def screened(outputs: list[Arrays]) -> Screened:
        _, contradicts, neither = verdicts.pair_shares(outputs[0]["pair"], model.calibration)
        same_point = verdicts.same_point(outputs[0], neither)
        return Screened(contradicts=contradicts, same_point=same_point or 0)

    return together(Plan([model.side_by_side(encode(x), encode(y))], screened) for x, y, _ in rows)


def suspects(answers: Answers[Any]) -> Iterator[Suspect]:
    for _, (x, y, cosine), found in answers.results(SCREEN):
        may_differ = answers.options.context and cosine >= _LEAST_COSINE_OF_OPINIONS
        same_point = found.same_point if may_differ and found.same_point > _LEAST_PROBABILITY else 0
        if found.contradicts >= _WORTH_CONFIRMING or same_point:
            yield Suspect(x, y, found.contradicts, same_point)


def confirm(model: Doge, options: Any, rows: list[Suspect]) -> Plan[list[Judged]]:
    """Two passages clash if each speaks against the other, or they judge one point oppositely."""
    encode = cache(model.tokenizer.encode)

    def plan_one(x: str, y: str, contradicts: float, same_point: float) -> Plan[Judged]:
        def judged(found: list[Bearing]) -> Judged:
            probability = (contradicts * found[0].contradicts * found[1].contradicts) ** (1 / 3)
            if same_point:
                (for_x, against_x), (for_y, against_y) = found[2:]
                probability = max(probability, same_point * (for_x * against_y + against_x * for_y))
            return Judged(probability=probability)

        asked = [(x, y), (y, x), *((each, options.context) for each in (x, y) if same_point)]
        return together(model.plan_stance(*map(encode, each)) for each in asked).then(judged)

    return together(plan_one(*row) for row in rows)


ENCODE = encoding(passages_of)
SCREEN = Round(Neighbours, Screened, screen, "screen", pairs)
CONFIRM = Round(Suspect, Judged, confirm, "confirm", suspects)


def results(answers: Answers[Any]) -> list[Contradiction]:
    passages, options = passages_of(answers), answers.options
    likely = [
        (judged.probability, *places)
        for _, (x, y, *_), judged in answers.results(CONFIRM)
        if judged.probability > _LEAST_PROBABILITY
        and (places := _places(passages[x], passages[y], within=options.within))
    ]
    best = heapq.nlargest(_OVERLAPS * options.top_k, likely, key=lambda each: each[0])
    kept: list[tuple[float, Place, Place]] = []
    # Where two sentences clash by themselves, longer passages around them add nothing.
    for probability, x, y in sorted(best, key=lambda each: len(each[1].text + each[2].text)):
        if not any(x.overlaps(a) and y.overlaps(b) for _, a, b in kept):
            kept.append((probability, x, y))
    kept = heapq.nlargest(options.top_k, kept, key=lambda each: each[0])
    return [Contradiction(x=x.cited(), y=y.cited(), probability=p) for p, x, y in kept]
