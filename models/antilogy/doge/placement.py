"""One statement's place in a debate, in a form that a job can store until it summarises."""

import base64
import math
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

import numpy as np
from pydantic import BaseModel

from antilogy.core.batching import records
from antilogy.core.replies import CAMPS, REASONS, CampName, Reason
from antilogy.doge import verdicts
from antilogy.doge.model import Doge
from antilogy.doge.settings import NEUTRAL, DogeCalibration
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
    return plan_placements(model, [statement], context).then(itemgetter(0))


def plan_placements(
    model: Doge, statements: Sequence[Tokens], context: Tokens
) -> Plan[list[Placement]]:
    passages = [_passages(model, statement, context) for statement in statements]
    truncated = [model.overflows(own[0], context) for own in passages]
    counts = list(map(len, passages))
    return Plan(
        [model.in_context(passage, context) for own in passages for passage in own],
        lambda found: place(stacked(found), counts, model.calibration, truncated) if found else [],
    )


def _passages(model: Doge, statement: Tokens, context: Tokens) -> list[Tokens]:
    """A statement that does not fit is read in equal passages, each of half a window at most."""
    if not (statement and model.overflows(statement, context)):
        return [statement]
    size = math.ceil(len(statement) / math.ceil(len(statement) / (model.room // 2)))
    return [statement[start : start + size] for start in range(0, len(statement), size)]


def place(
    passages: Arrays, counts: Sequence[int], calibration: DogeCalibration, truncated: Sequence[bool]
) -> list[Placement]:
    """`counts` says how many of the passages in a row each statement has.

    A passage counts as far as it takes a side, so pages of background drown no opinion.
    """
    shares = verdicts.camp_shares(passages, calibration)
    weights = (1 - shares[:, NEUTRAL, None]) ** 2 + _BACKGROUND_WEIGHT
    starts = np.cumsum(counts) - counts

    def by_statement(values: Array) -> Array:
        means: Array = np.add.reduceat(weights * values, starts) / np.add.reduceat(weights, starts)
        return means

    whole = by_statement(shares)
    columns: dict[str, Iterable[Any]] = {
        "camp": [CAMPS[camp] for camp in whole.argmax(-1).tolist()],
        "stance": verdicts.stance(whole).tolist(),
        "confidence": whole.max(-1).tolist(),
        "truncated": truncated,
        "embedding": map(packed, unit(by_statement(passages["embedding"]))),
    }
    if "reason" in passages:
        reasons = by_statement(shares[:, NEUTRAL, None] * softmax(passages["reason"]))
        columns |= _relevance(reasons, whole.argmax(-1) == NEUTRAL)
    return list(map(Placement.model_validate, records(columns)))


def _relevance(reasons: Array, is_neutral: Array) -> dict[str, Any]:
    """`reasons` holds each statement's probabilities of being neutral for each reason."""
    relevance = (1 - reasons[:, 1:].sum(-1)).clip(0)
    likeliest = np.where(relevance > 0.5, 0, 1 + reasons[:, 1:].argmax(-1))
    named = [REASONS[n] if kept else None for n, kept in zip(likeliest, is_neutral, strict=True)]
    return {"relevance": relevance.tolist(), "reason": named}


def packed(vector: Array) -> str:
    return base64.b64encode(vector.astype("<f2").tobytes()).decode()


def unpacked(vectors: Sequence[str]) -> Array:
    """(vectors, width)."""
    rows = [np.frombuffer(base64.b64decode(each), "<f2") for each in vectors]
    return np.stack(rows).astype(np.float32)
