"""From the network's outputs to scores, stances and the probability of each verdict."""

import numpy as np

from antilogy.core.replies import REASONS
from antilogy.doge.settings import AGAINST, FOR, DogeCalibration
from antilogy.runtime.numerics import softmax
from antilogy.runtime.sequences import Array, Arrays

_OFF_TOPIC = REASONS.index("off_topic")


def score(x: Array, y: Array) -> Array:
    """The paper's Φ (Eq. 11), for unit vectors along the last axis."""
    scores: Array = np.clip(1 - (x.astype(np.float64) * y).sum(-1), 0, 2)
    return scores


def camp_shares(outputs: Arrays, calibration: DogeCalibration) -> Array:
    """(..., 3): for, against and neutral, from the outputs for one statement or for a stack."""
    bias: Array | float = calibration.neutral_bias
    if "reason" in outputs:
        off_topic = softmax(outputs["reason"].astype(np.float64))[..., _OFF_TOPIC]
        bias = bias + calibration.off_topic_bias * off_topic
    return _calibrated(outputs["stance"], calibration.stance_temperature, bias)


def stance(camps: Array) -> Array:
    """From `camp_shares`, without their last axis."""
    stances: Array = camps[..., FOR] - camps[..., AGAINST]
    return stances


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


def same_point(of_both: Arrays, neither: Array | float) -> Array | None:
    """Statements that restate or contradict each other share a point. A head judges the others."""
    if "same_point" not in of_both:
        return None
    other_point = np.exp(-np.logaddexp(0, of_both["same_point"][..., 0].astype(np.float64)))
    shares: Array = 1 - neither * other_point
    return shares


def pair_shares(pair_logits: Array, calibration: DogeCalibration) -> Array:
    """(..., 3): restates, contradicts and neither."""
    return _calibrated(pair_logits, calibration.pair_temperature, calibration.neither_bias)


def _calibrated(logits: Array, temperature: float, last_bias: Array | float) -> Array:
    """In float32, the tiny steps by which a temperature is fitted would round to nothing."""
    scaled = logits.astype(np.float64) / temperature
    scaled[..., -1] += last_bias
    return softmax(scaled)
