"""Draws a random sample for a person to label, and estimates a share from the labels.

The estimate is prediction-powered (Angelopoulos et al. 2023, "PPI++"): the sample's share, moved
by how far the model's answers on the sample differ from its answers on all the rows.
"""

import hashlib
import heapq
import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from antilogy.runtime.sequences import Array

FEWEST_LABELS = 10
_Z = 1.959964
_SLOPE_PRIOR, _SLOPE_WEIGHT = 0.7, 1.0
"""A camp with two rows in the sample cannot tell how far to trust the model."""
_UNSEEN_ERRORS = 3.0
"""A sample in which the model made no mistake does not show that it makes none."""


class Estimate(NamedTuple):
    share: float
    low: float
    high: float


def drawn(seed: str, numbers: Iterable[int], count: int) -> list[int]:
    """The start of a shuffle that the seed fixes, so a larger count extends a smaller one."""

    def place(number: int) -> bytes:
        return hashlib.blake2b(f"{seed} {number}".encode(), digest_size=8).digest()

    return heapq.nsmallest(count, numbers, key=place)


def estimate(found: Array, kept: Array, predicted: Array, expected: float, rows: int) -> Estimate:
    """The share of the kept rows that the reviewer would put in one camp, with a 95% interval.

    The arrays have an entry for each sampled row: whether the reviewer put it in that camp, whether
    they kept it, and the model's probability of that camp. `expected` is the mean probability over
    all the `rows`.
    """
    share = found.sum() / kept.sum()
    x, y = predicted - predicted.mean(), found - share * kept
    slope = np.clip((x @ y + _SLOPE_PRIOR * _SLOPE_WEIGHT) / (x @ x + _SLOPE_WEIGHT), 0, 1)
    residuals = y - slope * x
    variance_left = (residuals @ residuals + _UNSEEN_ERRORS) / (y @ y + _UNSEEN_ERRORS)
    share += slope * (expected - predicted.mean()) / kept.mean()
    unread = rows - len(found)
    # Whatever the unread rows hold, the share lies between these.
    least, most = (np.array([0, unread]) + found.sum()) / (kept.sum() + unread)
    share = np.clip(share, least, most)
    bounds = wilson(share, kept.sum() / min(1, variance_left), unread / rows)
    return Estimate(float(share), max(bounds.low, float(least)), min(bounds.high, float(most)))


def is_enough(kept: Array, rows: int) -> bool:
    """Whether a sample gives an estimate. `kept` says which of its rows were not excluded."""
    return bool(kept.any() and (kept.sum() >= FEWEST_LABELS or len(kept) >= rows))


def tightened(sampled: Estimate, known: int, unread: int, total: int) -> Estimate:
    """The bounds that the rows already read set, once those are the narrower.

    The user chose the rows outside the sample, so until then their labels do not count.
    """
    least, most = known / max(1, total), (known + unread) / max(1, total)
    if most - least <= sampled.high - sampled.low:
        return Estimate(min(max(sampled.share, least), most), least, most)
    return sampled


def wilson(share: float, size: float, unread: float) -> Estimate:
    """Wilson's interval for a sample that leaves this share of the rows unread."""
    spread = _Z**2 * unread / size
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    low, high = max(0, min(share, centre - half)), min(1, max(share, centre + half))
    return Estimate(float(share), float(low), float(high))
