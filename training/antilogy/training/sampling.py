"""Seeded ways to deal examples into epochs and steps."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


def share_of_epoch(examples: Sequence[T], repeat: float, epoch: int, seed: int) -> list[T]:
    """Epochs take consecutive stretches of one shuffled cycle, so all examples are seen evenly."""
    order = random.Random(seed).sample(list(examples), len(examples))
    first, last = (round(repeat * len(order) * edge) for edge in (epoch, epoch + 1))
    return [order[index % len(order)] for index in range(first, last)]


def steps(
    items: Iterable[T], size: Callable[[T], int], tokens: int, rng: random.Random
) -> list[list[T]]:
    """Shuffle, and cut into steps of about this many tokens."""
    shuffled = list(items)
    rng.shuffle(shuffled)
    found: list[list[T]] = []
    used = 0
    for item in shuffled:
        if not found or used + size(item) / 2 > tokens:
            found.append([])
            used = 0
        found[-1].append(item)
        used += size(item)
    return found


def at_most(examples: Sequence[T], limit: int | None) -> list[T]:
    """The same subset on every call."""
    if limit is None or limit >= len(examples):
        return list(examples)
    return random.Random(0).sample(list(examples), limit)


def fold(examples: Sequence[T], index: int, folds: int) -> tuple[list[T], list[T]]:
    """All but one fold, and that fold. The folds do not depend on the run's seed."""
    order = random.Random(0).sample(list(examples), len(examples))
    return [each for i, each in enumerate(order) if i % folds != index], order[index::folds]
