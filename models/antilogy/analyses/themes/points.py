"""What the people in a theme ask for, and how many of them ask for the opposite.

The encoder finds "More bike lanes" and "No more bike lanes" alike. So it only chooses a few remarks
that stand for the theme, and `doge` reads each other remark against the nearest of those.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from antilogy.analyses.themes.remarks import Remark
from antilogy.analyses.themes.wording import readability
from antilogy.doge.model import Bearing, Doge
from antilogy.runtime.sequences import Plan, together

MOST, FEWEST, SAMPLE = 1000, 5, 100
"""How many remarks are read in all, and from how many to how many of one theme."""
_POINTS, _BRIEF = 3, 80
# Cosines, chosen on ArgKP's training topics and by reading Polis surveys.
_RELATED, _SAME_POINT = 0.4, 0.6
_SURE = 0.75  # Most of Bowling Green's remarks that took a side less surely were only nearby.


class Pairing(NamedTuple):
    number: int
    start: int
    end: int
    text: str
    """These four are the remark's."""
    theme: int
    point: int
    """The statement whose remark makes the point."""
    claim: str | None
    """That remark. None where the two are too far apart to be worth reading."""
    likeness: float


class Reading(BaseModel):
    agrees: bool | None
    """None where it neither makes the point nor opposes it."""
    merit: float
    """As a quotation for its side."""


def pairings(theme: int, remarks: Sequence[Remark]) -> Iterator[Pairing]:
    """Greedy facility location: each next point best covers the remarks that the others do not."""
    vectors = np.stack([remark.vector for remark in remarks])
    cosines = vectors @ vectors.T
    fitness = np.array([readability(remark, _BRIEF) for remark in remarks])
    others, covered = cosines - np.eye(len(remarks)), np.full(len(remarks), _RELATED)
    chosen: list[int] = []
    while len(chosen) < _POINTS and (covered < _SAME_POINT).any():
        gains = (others - covered).clip(0).sum(1) * fitness
        chosen.append(int(np.where(covered < _SAME_POINT, gains, -1).argmax()))
        covered = np.maximum(covered, cosines[chosen[-1]])
    for remark, own, fit in zip(remarks, cosines[:, chosen], fitness, strict=True):
        point = remarks[chosen[own.argmax()]]
        claim = point.text if own.max() >= _RELATED else None
        yield Pairing(*remark[:4], theme, point.number, claim, float(own.max() * fit))


def read(model: Doge, options: object, rows: list[Pairing]) -> Plan[list[Reading]]:
    encode = cache(model.tokenizer.encode)

    def plan_one(row: Pairing) -> Plan[Reading]:
        if row.number == row.point:
            return Plan([], lambda _: Reading(agrees=True, merit=1))
        if row.claim is None:
            return Plan([], lambda _: Reading(agrees=None, merit=0))

        def reading(bearing: Bearing) -> Reading:
            agrees = bearing.supports > bearing.contradicts if max(bearing) > _SURE else None
            return Reading(agrees=agrees, merit=round(max(bearing) * row.likeness, 3))

        return model.plan_stance(encode(row.text), encode(row.claim)).then(reading)

    return together(map(plan_one, rows))
