"""From the network's outputs to scores, stances and the probability of each verdict."""

import numpy as np

from antilogy.core.replies import REASONS
from antilogy.doge.settings import AGAINST, FOR, DogeCalibration
from antilogy.runtime.numerics import softmax
from antilogy.runtime.sequences import Array, Arrays

_OFF_TOPIC = REASONS.index("off_topic")


def score(x: Array, y: Array) -> float:
    """The paper's Φ (Eq. 11), for unit vectors."""
    return min(max(1 - float(x.astype(np.float64) @ y), 0.0), 2.0)


def camp_shares(outputs: Arrays, calibration: DogeCalibration) -> Array:
    """(..., 3): for, against and neutral, from the outputs for one statement or for a stack."""
    bias: Array | float = calibration.neutral_bias
    if "reason" in outputs:
        off_topic = softmax(outputs["reason"].astype(np.float64))[..., _OFF_TOPIC]
        bias = bias + calibration.off_topic_bias * off_topic
    return _calibrated(outputs["stance"], calibration.stance_temperature, bias)


def stance(camps: Array) -> float:
    return float(camps[FOR] - camps[AGAINST])


def verdict_shares(x: Array, y: Array, pair: Array) -> Array:
    """(..., 3): opposed, aligned and unrelated, from two `camp_shares` and the `pair_shares`.

    Statements that contradict or restate each other do so in any context. Otherwise their sides
    decide, and a statement that takes no side is unrelated to every other.
    """
    x, y, (restates, contradicts, neither) = x.T, y.T, pair.T
    opposite = x[FOR] * y[AGAINST] + x[AGAINST] * y[FOR]
    same = x[FOR] * y[FOR] + x[AGAINST] * y[AGAINST]
    unrelated = neither * np.maximum(1 - opposite - same, 0)
    return np.array([contradicts + neither * opposite, restates + neither * same, unrelated]).T


def same_point(of_both: Arrays, neither: float) -> float | None:
    """Statements that restate or contradict each other share a point. A head judges the others."""
    if "same_point" not in of_both:
        return None
    return float(1 - neither * softmax(np.append(of_both["same_point"], 0))[-1])


def pair_shares(pair_logits: Array, calibration: DogeCalibration) -> Array:
    """(..., 3): restates, contradicts and neither."""
    return _calibrated(pair_logits, calibration.pair_temperature, calibration.neither_bias)


def _calibrated(logits: Array, temperature: float, last_bias: Array | float) -> Array:
    """In float32, the tiny steps by which a temperature is fitted would round to nothing."""
    scaled = logits.astype(np.float64) / temperature
    scaled[..., -1] += last_bias
    return softmax(scaled)
