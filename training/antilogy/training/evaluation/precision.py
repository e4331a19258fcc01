"""Measures, on a CPU, whether a reduced precision is harmless to a checkpoint."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from antilogy.core.errors import DataError, InferenceError
from antilogy.core.settings import Settings
from antilogy.inference.loading import Loaded, load
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.runtime.compiling import simulate_fp16
from antilogy.runtime.cores import usable_cores
from antilogy.runtime.manifest import FamilyName
from antilogy.runtime.onnx_backend import MODEL, OnnxBackend
from antilogy.runtime.precision import Precision
from antilogy.training import sampling
from antilogy.training.corpora import catalogue
from antilogy.training.evaluation.marks import ALL, Changes, Question, changes, mark
from antilogy.training.evaluation.probes import probes, questions_of
from antilogy.training.trainee import UNREGISTERED

_MEAN_LOSS = 0.5
_LOSS_BY_CHANCE = 0.05
_FROM_A_CORPUS = {"doge": 100, "ecase": 20}


@dataclass(frozen=True)
class Measured:
    metrics: Changes
    """From fp32 to the reduced precision."""

    @property
    def mean_loss(self) -> float:
        return fmean(change.loss for change in self.metrics.values())

    @property
    def beyond_chance(self) -> list[str]:
        return [name for name, c in self.metrics.items() if c.chance_of_loss <= _LOSS_BY_CHANCE]

    @property
    def is_harmless(self) -> bool:
        return self.mean_loss <= _MEAN_LOSS and not self.beyond_chance


def sample(task: FamilyName, data: Path, corpora: Sequence[str]) -> list[Question]:
    """The probes, and the same few validation examples of each corpus on every call."""
    questions = probes(task)
    for name in corpora:
        if name not in (known := catalogue.names(task)):
            raise DataError(f"--corpus names {name}. For this model use one of {', '.join(known)}.")
        if not (found := questions_of(catalogue.read(name, data, "validation"))):
            raise DataError(f"{name} has no validation examples. Name another --corpus.")
        chosen = sampling.at_most(found, _FROM_A_CORPUS[task])
        questions += [each._replace(only_class=name) for each in chosen]
    return questions


def measure(
    checkpoint: Checkpoint, precision: Precision, questions: Sequence[Question], settings: Settings
) -> Measured:
    with TemporaryDirectory() as scratch:
        plain = {"home": Path(scratch), "backend": "onnx", "device": "cpu", "precision": "fp32"}
        settings = settings.model_copy(update=plain)
        exact = load(
            checkpoint, UNREGISTERED.model_copy(update={"name": "the checkpoint"}), settings
        )
        before = mark(exact, questions)
        after = mark(_reduced(checkpoint, exact, precision, settings), questions)
    return Measured({name: c for name, c in changes(before, after).items() if name != ALL})


def _reduced(
    checkpoint: Checkpoint, exact: Loaded, precision: Precision, settings: Settings
) -> Loaded:
    if precision == "fp16":
        simulate_fp16(checkpoint, path := settings.home / MODEL)
        backend = OnnxBackend(path, device="cpu", threads=settings.threads or usable_cores())
        return replace(exact, backend=backend, precision=precision)
    loaded = load(
        checkpoint, exact.model.info, settings.model_copy(update={"precision": precision})
    )
    if loaded.precision != precision:
        raise InferenceError(f"It fails the check in {precision}, so that is not harmless.")
    return loaded
