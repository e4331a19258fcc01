"""Checks a model of reduced precision against fp32, once on each kind of machine."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from antilogy.core.errors import InferenceError, OutOfMemoryError
from antilogy.runtime.backend import Backend, finish, run_sequences
from antilogy.runtime.sequences import Batching, Plan

Precision = Literal["fp32", "fp16", "int8"]
Answers = list[list[float]]
"""For each of some requests, the probabilities in its reply."""
Trial = Plan[Answers]

_EXPECTED = "expected.json"
_MEAN_ERROR, _WORST_ERROR = 0.04, 0.15  # Of each request's largest. Saturation gives far more.


class Difference(NamedTuple):
    """Over a trial's requests, of each one's largest change of probability."""

    mean: float
    worst: float

    @classmethod
    def between(cls, answers: Answers, expected: Answers) -> "Difference":
        pairs = zip(answers, expected, strict=True)
        errors = np.array([np.abs(np.subtract(*pair)).max(initial=0) for pair in pairs])
        return cls(float(errors.mean()), float(errors.max()))

    @property
    def is_acceptable(self) -> bool:
        """For a reduced precision."""
        return self.mean <= _MEAN_ERROR and self.worst <= _WORST_ERROR


def answers_to(trial: Trial, backend: Backend, batching: Batching) -> Answers:
    return finish(trial, run_sequences(backend, trial.sequences, batching))


def shortfall(trial: Trial, backend: Backend, batching: Batching, expected: Answers) -> str | None:
    """How a reduced model fails to give fp32's answers, or None."""
    try:
        found = Difference.between(answers_to(trial, backend, batching), expected)
    except OutOfMemoryError:  # fp32 would need more.
        raise
    except InferenceError:
        return "it failed on a sample, or gave a value that is not a number"
    sizes = f"{found.mean:.3f} on average, and up to {found.worst:.3f}"
    return None if found.is_acceptable else f"its probabilities differ from fp32's by {sizes}"


def record_expected(folder: Path, answers: Answers) -> None:
    (folder / _EXPECTED).write_text(json.dumps(answers))


def fault(
    folder: Path, backend: Backend, batching: Batching, trial: Trial, *, machine: str
) -> str | None:
    """The reason why this build must not serve here, or None.

    A built folder may be copied or shared, so a pass counts only for the machine that made it.
    """
    passed = folder / f"passed-{hashlib.sha256(machine.encode()).hexdigest()[:16]}"
    if passed.exists():
        return None
    if reason := shortfall(trial, backend, batching, json.loads((folder / _EXPECTED).read_bytes())):
        return reason
    with suppress(OSError):  # In a read-only folder, each start checks again.
        passed.touch()
    return None
