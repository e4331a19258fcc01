"""From the network's outputs to scores, stances and the probability of each verdict."""

import numpy as np

from antilogy.doge.settings import AGAINST, FOR, DogeCalibration
from antilogy.runtime.numerics import softmax
from antilogy.runtime.sequences import Array


def score(x: Array, y: Array) -> float:
    """The paper's Φ (Eq. 11), for unit vectors."""
    return float(np.clip(1 - x.astype(np.float64) @ y, 0, 2))


def camp_shares(stance_logits: Array, calibration: DogeCalibration) -> Array:
    """(..., 3): for, against and neutral."""
    bias = np.array([0, 0, calibration.neutral_bias])
    return softmax(stance_logits / calibration.stance_temperature + bias)


def stance(stance_logits: Array, calibration: DogeCalibration) -> float:
    shares = camp_shares(stance_logits, calibration)
    return float(shares[FOR] - shares[AGAINST])


def verdict_shares(
    x_logits: Array, y_logits: Array, pair_logits: Array, calibration: DogeCalibration
) -> Array:
    """(..., 3): opposed, aligned and unrelated.

    Statements that contradict or restate each other do so in any context. Otherwise their sides
    decide, and a statement that takes no side is unrelated to every other.
    """
    x, y = camp_shares(x_logits, calibration), camp_shares(y_logits, calibration)
    bias = np.array([0, 0, calibration.neither_bias])
    direct = softmax(pair_logits / calibration.pair_temperature + bias)
    restates, contradicts, neither = np.moveaxis(direct, -1, 0)
    opposite = x[..., FOR] * y[..., AGAINST] + x[..., AGAINST] * y[..., FOR]
    same = x[..., FOR] * y[..., FOR] + x[..., AGAINST] * y[..., AGAINST]
    unrelated = neither * np.maximum(1 - opposite - same, 0)
    return np.stack([contradicts + neither * opposite, restates + neither * same, unrelated], -1)
