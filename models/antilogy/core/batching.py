"""Sorts values into lists. Consecutive ones are held only one at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeVar

T = TypeVar("T")
K = TypeVar("K")


def batches(values: Iterable[T], count: int) -> Iterator[list[T]]:
    """`itertools.batched`, which Python 3.11 lacks."""
    rest = iter(values)
    while batch := list(islice(rest, count)):
        yield batch


def batches_by_length(
    values: Iterable[T],
    length: int,
    *,
    count: int | None = None,
    measure: Callable[[Any], int] = len,
) -> Iterator[list[T]]:
    """Each ends once the lengths of its values add up to `length`, or it has `count` of them."""
    batch, total = list[T](), 0
    for value in values:
        batch.append(value)
        total += measure(value)
        if total >= length or len(batch) == count:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def grouped(pairs: Iterable[tuple[K, T]]) -> defaultdict[K, list[T]]:
    """The values under each key, in order."""
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups


def records(columns: Mapping[K, Iterable[T]]) -> Iterator[dict[K, T]]:
    """The rows of columns that are equally long."""
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def runs(values: Iterable[T], continues: Callable[[T, T], bool]) -> Iterator[list[T]]:
    """`continues(before, after)` says whether two neighbours belong to the same run."""
    run: list[T] = []
    for value in values:
        if run and not continues(run[-1], value):
            yield run
            run = []
        run.append(value)
    if run:
        yield run
