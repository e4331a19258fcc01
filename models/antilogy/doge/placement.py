"""One statement's place in a debate, in a form that a job can store until it summarises."""

import base64
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

from antilogy.core.replies import CAMPS, CampName, Reply
from antilogy.doge import verdicts
from antilogy.doge.settings import AGAINST, FOR, NEUTRAL, DogeCalibration
from antilogy.runtime.numerics import unit
from antilogy.runtime.sequences import Array, Arrays

_BACKGROUND_WEIGHT = 0.02


class Placement(BaseModel):
    camp: CampName
    stance: float
    confidence: float
    """The probability of its camp."""
    truncated: bool
    point: str
    embedding: str


class PlacementReply(Reply):
    placements: list[Placement]


def place(
    passages: Sequence[Arrays], calibration: DogeCalibration, *, truncated: bool
) -> Placement:
    """A passage counts as far as it takes a side, so pages of background drown no opinion."""
    shares = verdicts.camp_shares(np.stack([each["stance"] for each in passages]), calibration)
    weights = (1 - shares[:, NEUTRAL]) ** 2 + _BACKGROUND_WEIGHT
    whole = weights @ shares / weights.sum()
    camp = int(whole.argmax()) if whole.max() > 0.5 else NEUTRAL
    point = unit(weights @ np.stack([point_of(each) for each in passages]))
    embedding = unit(weights @ np.stack([each["embedding"] for each in passages]))
    return Placement(
        camp=CAMPS[camp],
        stance=whole[FOR] - whole[AGAINST],
        confidence=whole[camp],
        truncated=truncated,
        point=packed(point),
        embedding=packed(embedding),
    )


def point_of(outputs: Arrays) -> Array:
    """What a statement is about, whatever its side."""
    return unit(outputs.get("gist", outputs["point"]))


def packed(vector: Array) -> str:
    return base64.b64encode(vector.astype("<f2").tobytes()).decode()


def unpacked(vectors: Sequence[str]) -> Array:
    """(vectors, width)."""
    rows = [np.frombuffer(base64.b64decode(each), "<f2") for each in vectors]
    return np.stack(rows).astype(np.float32)
