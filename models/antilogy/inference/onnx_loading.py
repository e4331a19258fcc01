"""Opens a checkpoint in ONNX Runtime. A reduced precision has to hold up on this machine."""

import logging
from collections.abc import Callable
from pathlib import Path

import onnxruntime

from antilogy.core.errors import SetupError
from antilogy.core.settings import Settings
from antilogy.inference.families import FAMILIES, Model
from antilogy.inference.loaded import Loaded, batching_for
from antilogy.runtime import cuda
from antilogy.runtime.backbone import TOKENIZER
from antilogy.runtime.build import built
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.runtime.cores import cpu_kind
from antilogy.runtime.manifest import Manifest
from antilogy.runtime.onnx_backend import MODEL, OnnxBackend
from antilogy.runtime.precision import Precision, Trial, fault
from antilogy.runtime.sequences import together

log = logging.getLogger(__name__)

_REDUCED: dict[str, Precision] = {"cpu": "int8", "cuda": "fp16"}


def load_onnx(
    checkpoint: Checkpoint, model_with: Callable[[Path], Model], settings: Settings
) -> Loaded:
    """`model_with` takes a tokenizer's file."""
    device = cuda.choose_device(settings.device)
    batching, threads = batching_for(checkpoint.manifest.task, device, settings)

    def trial_of(model: Model) -> Trial:
        return together(FAMILIES[checkpoint.manifest.task].samples(model))

    def opened(precision: Precision) -> tuple[Path, Loaded]:
        folder = built(checkpoint, settings.home, precision, lambda at: trial_of(model_with(at)))
        backend = OnnxBackend(folder / MODEL, device=device, threads=threads)
        return folder, Loaded(model_with(folder / TOKENIZER), backend, batching, precision)

    def reduced(precision: Precision) -> Loaded | str:
        """Or the reason why not."""
        try:
            folder, loaded = opened(precision)
        except SetupError:  # No other precision would fare better.
            raise
        except Exception as error:  # Those of ONNX Runtime share no base class.
            return f"it cannot be built ({error})"
        where = cuda.first_card() if device == "cuda" else cpu_kind()
        machine = f"{onnxruntime.__version__} {where}"
        trial = trial_of(loaded.model)
        return fault(folder, loaded.backend, batching, trial, machine=machine) or loaded

    if (precision := choose_precision(checkpoint.manifest, device, settings.precision)) != "fp32":
        if isinstance(outcome := reduced(precision), Loaded):
            return outcome
        task = checkpoint.manifest.task
        log.warning("Using fp32 for %s, because in %s %s.", task, precision, outcome)
    return opened("fp32")[1]


def choose_precision(manifest: Manifest, device: str, wanted: str) -> Precision:
    reduced = _REDUCED[device]
    if wanted not in ("auto", "fp32", reduced):
        raise SetupError(
            f"ANTILOGY_PRECISION is {wanted}, which would be slower than fp32 on {device}. "
            f"Set it to {reduced}, fp32 or auto."
        )
    is_harmless = reduced in manifest.harmless_precisions
    return reduced if wanted == reduced or (wanted == "auto" and is_harmless) else "fp32"
