"""Checks a model of reduced precision against fp32, once on each kind of machine."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Literal

import numpy as np

from antilogy.core.errors import InferenceError
from antilogy.runtime.backend import Backend, finish, run_sequences
from antilogy.runtime.sequences import Batching, Plan

Precision = Literal["fp32", "fp16", "int8"]
Answers = list[list[float]]
"""For each of some requests, the probabilities in its reply."""
Trial = Plan[Answers]

_EXPECTED = "expected.json"
_MEAN_ERROR, _WORST_ERROR = 0.04, 0.15  # Of each request's largest. Saturation gives far more.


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
    try:
        answers = finish(trial, run_sequences(backend, trial.sequences, batching))
    except InferenceError:
        return "it failed on a sample, or gave a value that is not a number"
    pairs = zip(answers, json.loads((folder / _EXPECTED).read_bytes()), strict=True)
    errors = np.array([np.abs(np.subtract(*pair)).max(initial=0) for pair in pairs])
    mean, worst = errors.mean(), errors.max()
    found = f"its probabilities differ from fp32's by {mean:.3f} on average, and up to {worst:.3f}"
    if mean > _MEAN_ERROR or worst > _WORST_ERROR:
        return found
    with suppress(OSError):  # In a read-only folder, each start checks again.
        passed.write_text(f"{found}\n")
    return None
