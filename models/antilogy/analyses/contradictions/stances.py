"""With a context: each passage's side, each source's overall stance, and who may be disagreeing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from antilogy.analyses.sources import Place
from antilogy.analyses.vectors import nearest
from antilogy.runtime.numerics import unit
from antilogy.runtime.sequences import Array

# These were chosen on the development halves of benchmarks/sources.py.
FIRM = 0.65
"""A stance this far from 0 is an opinion, and not a description that leans."""
NEUTRAL = 0.35
_TOPIC_DIRECTIONS = 8
_OPPONENTS, _LEAST_COSINE = 2, 0.35
_RESTATES_CONTEXT, _NEAR_CONTEXT = 0.6, 0.25
_WEIGHT_OF_VERDICT = 20

_ANNOUNCES_VERDICT = re.compile(
    r"\b(?:I|we)\b(?:['’]\w+|\s\w+){0,3}?\s(?:recommend|vote|support|oppose|object|inclined|lean)\b"
    r"|\b(?:my|our)(?:\s\w+)?\s(?:recommendation|score|verdict|vote|rating)\b"
    r"|\b(?:recommendation|verdict|decision):",
    re.IGNORECASE,
)


class Opinion(NamedTuple):
    stance: float
    cosine: float
    """With the context."""
    is_verdict: bool
    """Whether it answers the context outright, rather than judging one point."""

    @property
    def weight(self) -> float:
        return abs(self.stance) * (_WEIGHT_OF_VERDICT if self.is_verdict else 1)


def opinion(text: str, stance: float, cosine: float) -> Opinion:
    least = _NEAR_CONTEXT if _ANNOUNCES_VERDICT.search(text) else _RESTATES_CONTEXT
    return Opinion(stance, cosine, cosine >= least and abs(stance) > NEUTRAL)


class Overall(NamedTuple):
    stance: float
    passage: int | None
    """The one that shows it best, where the source takes a side."""


def overall_stances(
    opinions: Sequence[Opinion], places: Sequence[list[Place]]
) -> dict[int, Overall]:
    """For each source, the mean of its passages' stances, in which a verdict outweighs the rest."""
    held = defaultdict(list)
    for number, copies in enumerate(places):
        for source in {place.source for place in copies}:
            held[source].append(number)
    return {source: _overall(opinions, numbers) for source, numbers in held.items()}


def _overall(opinions: Sequence[Opinion], numbers: list[int]) -> Overall:
    weights = [opinions[at].weight + 1e-9 for at in numbers]
    stance = float(np.average([opinions[at].stance for at in numbers], weights=weights))
    agreeing = [at for at in numbers if opinions[at].stance * np.sign(stance) > NEUTRAL]
    best = max(agreeing, key=lambda at: opinions[at].weight * opinions[at].cosine, default=None)
    return Overall(stance, best)


def opposed(
    opinions: Sequence[Opinion], vectors: Array, owners: Array
) -> Iterator[tuple[int, int]]:
    """Each passage in favour, with those against that are nearest once the shared topic is gone.

    Reviews of one paper are all near each other in its subject, which their neutral passages give.
    """
    stances = np.array([found.stance for found in opinions])
    ayes, noes = np.flatnonzero(stances > FIRM), np.flatnonzero(stances < -FIRM)
    neutral = vectors[np.abs(stances) < NEUTRAL]
    directions = np.linalg.eigh(neutral.T @ neutral)[1][:, ::-1]
    topic = directions[:, : min(_TOPIC_DIRECTIONS, len(neutral))]
    praise, blame = (unit(vectors[at] - vectors[at] @ topic @ topic.T) for at in (ayes, noes))
    for aye, no, _ in nearest(
        praise,
        blame,
        _OPPONENTS,
        least=-1,
        is_barred=lambda at: owners[ayes[at], None] == owners[noes],
    ):
        if vectors[ayes[aye]] @ vectors[noes[no]] >= _LEAST_COSINE:
            yield int(ayes[aye]), int(noes[no])


def opposite_verdicts(
    opinions: Sequence[Opinion], places: Sequence[list[Place]]
) -> set[tuple[int, int]]:
    """Each source's own verdict, with the firmest one on the other side."""
    shown = (overall.passage for overall in overall_stances(opinions, places).values())
    verdicts = [at for at in shown if at is not None and opinions[at].is_verdict]

    @cache
    def firmest(sign: float) -> int:
        return max(verdicts, key=lambda at: sign * opinions[at].stance)

    pairs = ((at, firmest(-np.sign(opinions[at].stance))) for at in verdicts)
    return {(min(x, y), max(x, y)) for x, y in pairs if opinions[x].stance * opinions[y].stance < 0}
