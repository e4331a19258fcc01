"""The figures of the camp report that the reply does not hold."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from antilogy.core.replies import PlacedStatement

BINS = 11
"""Odd, so that stances near zero share the middle bar."""


class Group(NamedTuple):
    name: str
    size: int
    camps: Counter[str]
    mean_stance: float | None


def histogram(statements: Sequence[PlacedStatement]) -> list[int]:
    counts = Counter(min(max(int((s.stance + 1) / 2 * BINS), 0), BINS - 1) for s in statements)
    return [counts[place] for place in range(BINS)]


def repeated(statements: Sequence[PlacedStatement]) -> list[tuple[int, int]]:
    """Each repeated statement's index and how often it occurs, the commonest first."""
    copies = Counter(s.duplicate_of for s in statements if s.duplicate_of is not None)
    return [(index, count + 1) for index, count in copies.most_common()]


def distinct_camps(statements: Sequence[PlacedStatement]) -> Counter[str]:
    return Counter(s.camp for s in statements if s.duplicate_of is None)


def compared(
    groups: Mapping[str, Sequence[int]], placed: Mapping[int, PlacedStatement]
) -> list[Group]:
    """The largest first."""
    found = (
        _group(name, [placed[index] for index in indices if index in placed])
        for name, indices in groups.items()
    )
    return sorted(found, key=lambda group: -group.size)


def _group(name: str, members: list[PlacedStatement]) -> Group:
    mean = fmean(member.stance for member in members) if members else None
    return Group(name, len(members), Counter(member.camp for member in members), mean)
