"""One statement's place in a debate, in a form that a job can store until it summarises."""

import base64
import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from pydantic import BaseModel

from antilogy.core.replies import CAMPS, REASONS, CampName, Reason
from antilogy.doge import verdicts
from antilogy.doge.model import Doge
from antilogy.doge.settings import AGAINST, FOR, NEUTRAL, DogeCalibration
from antilogy.runtime.numerics import softmax, unit
from antilogy.runtime.sequences import Array, Arrays, Plan, stacked
from antilogy.runtime.tokens import Tokens

_BACKGROUND_WEIGHT = 0.02


class Placement(BaseModel):
    camp: CampName
    stance: float
    confidence: float
    """The probability of its camp."""
    relevance: float | None = None
    reason: Reason | None = None
    truncated: bool
    embedding: str


BLANK = Placement(
    camp="neutral",
    stance=0,
    confidence=1,
    relevance=0,
    reason="no_answer",
    truncated=False,
    embedding="",
)
"""An empty cell's. No model reads it, so it has no embedding."""


def plan_placement(model: Doge, statement: Tokens, context: Tokens) -> Plan[Placement]:
    """A statement that does not fit is read in equal passages, each of half a window at most."""
    passages = [statement]
    if statement and model.overflows(statement, context):
        size = math.ceil(len(statement) / math.ceil(len(statement) / (model.room // 2)))
        passages = [statement[start : start + size] for start in range(0, len(statement), size)]
    truncated = model.overflows(passages[0], context)
    return Plan(
        [model.in_context(passage, context) for passage in passages],
        partial(place, calibration=model.calibration, truncated=truncated),
    )


def place(
    passages: Sequence[Arrays], calibration: DogeCalibration, *, truncated: bool
) -> Placement:
    """A passage counts as far as it takes a side, so pages of background drown no opinion."""
    shares = verdicts.camp_shares(stacked(passages), calibration)
    weights = (1 - shares[:, NEUTRAL]) ** 2 + _BACKGROUND_WEIGHT
    whole = weights @ shares / weights.sum()
    camp = int(whole.argmax())
    relevance, reason = _relevance(passages, weights * shares[:, NEUTRAL] / weights.sum())
    embedding = unit(weights @ np.stack([each["embedding"] for each in passages]))
    return Placement(
        camp=CAMPS[camp],
        stance=whole[FOR] - whole[AGAINST],
        confidence=whole[camp],
        relevance=relevance,
        reason=reason if camp == NEUTRAL else None,
        truncated=truncated,
        embedding=packed(embedding),
    )


def _relevance(passages: Sequence[Arrays], neutral: Array) -> tuple[float | None, Reason | None]:
    """`neutral` is each passage's part in the probability that the statement is neutral."""
    if "reason" not in passages[0]:
        return None, None
    shares = neutral @ softmax(np.stack([each["reason"] for each in passages]))
    relevance = max(0.0, 1 - float(shares[1:].sum()))
    return relevance, REASONS[0 if relevance > 0.5 else 1 + int(shares[1:].argmax())]


def packed(vector: Array) -> str:
    return base64.b64encode(vector.astype("<f2").tobytes()).decode()


def unpacked(vectors: Sequence[str]) -> Array:
    """(vectors, width)."""
    rows = [np.frombuffer(base64.b64decode(each), "<f2") for each in vectors]
    return np.stack(rows).astype(np.float32)
