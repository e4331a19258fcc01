"""Pairs each passage with the few nearest to it, has those read, and keeps the contradictions."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel

from antilogy.analyses.analysis import Answers
from antilogy.analyses.sources import Place, passages_of
from antilogy.analyses.vectors import nearest, stacked, vectors_of
from antilogy.core.replies import Contradiction
from antilogy.doge.entailment import plan_side_by_side, plan_stance
from antilogy.doge.model import Doge
from antilogy.runtime.sequences import Array, Plan, together

ENCODED, SCREENED, CONFIRMED = 1, 2, 3
_NEIGHBOURS = 3
_LEAST_COSINE = 0.35
_WORTH_CONFIRMING = 0.3
_LEAST_PROBABILITY = 0.5


class Pair(NamedTuple):
    x: str
    y: str
    cosine: float


class Judged(BaseModel):
    probability: float


def texts(answers: Answers) -> Iterator[str]:
    return iter(passages_of(answers))


def pairs(answers: Answers) -> Iterator[Pair]:
    passages, within = passages_of(answers), answers.options.within
    listed, places = list(passages), list(passages.values())
    vectors = stacked(vectors_of(answers, ENCODED), len(listed))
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
            yield Pair(listed[x], listed[y], cosine)


def _places(xs: Sequence[Place], ys: Sequence[Place], *, within: bool) -> list[Place]:
    """The first places at which two texts may be set against each other, in the sources' order."""
    for x, y in product((xs[0], xs[-1]), (ys[0], ys[-1])):
        if x.source != y.source or (within and not x.overlaps(y)):
            return sorted((x, y), key=lambda place: (place.source, place.window))
    return []


def screen(model: Doge, options: object, rows: list[Pair]) -> Plan[list[Judged]]:
    encode = cache(model.tokenizer.encode)
    plans = (plan_side_by_side(model, encode(x), encode(y)) for x, y, _ in rows)
    return together(
        plan.then(lambda found: Judged(probability=found.contradicts)) for plan in plans
    )


def suspects(answers: Answers) -> Iterator[tuple[Pair, float]]:
    for _, pair, judged in answers.results(Judged, SCREENED):
        if judged.probability >= _WORTH_CONFIRMING:
            yield pair, judged.probability


def confirm(model: Doge, options: Any, rows: list[tuple[Pair, float]]) -> Plan[list[Judged]]:
    encode = cache(model.tokenizer.encode)

    def plan_one(pair: Pair, screened: float) -> Plan[Judged]:
        x, y = encode(pair[0]), encode(pair[1])
        return together([plan_stance(model, x, y), plan_stance(model, y, x)]).then(
            lambda both: Judged(
                probability=(screened * both[0].contradicts * both[1].contradicts) ** (1 / 3)
            )
        )

    return together(plan_one(*row) for row in rows)


def results(answers: Answers) -> list[Contradiction]:
    passages, options = passages_of(answers), answers.options
    likely = [
        (judged.probability, _places(passages[x], passages[y], within=options.within))
        for _, ((x, y, _), _), judged in answers.results(Judged, CONFIRMED)
        if judged.probability > _LEAST_PROBABILITY
    ]
    kept: list[tuple[float, Place, Place]] = []
    for probability, (x, y) in sorted(likely, key=lambda each: -each[0]):
        if len(kept) == options.top_k:
            break
        if not any(x.overlaps(a) and y.overlaps(b) for _, a, b in kept):
            kept.append((probability, x, y))
    return [Contradiction(x=x.cited(), y=y.cited(), probability=p) for p, x, y in kept]
