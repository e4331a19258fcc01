"""Tries a checkpoint before it is registered, since sound hashes do not make a working model."""

from pathlib import Path
from tempfile import TemporaryDirectory

from safetensors import SafetensorError

from antilogy.core.errors import CheckpointError, InferenceError
from antilogy.core.replies import ModelInfo
from antilogy.core.settings import Settings
from antilogy.inference.families import FAMILIES
from antilogy.inference.loading import load
from antilogy.runtime.backend import finish
from antilogy.runtime.checkpoint import Checkpoint


def try_out(checkpoint: Checkpoint, settings: Settings) -> None:
    info = ModelInfo(name="the checkpoint", version=0, digest=checkpoint.manifest.digest)
    with TemporaryDirectory() as scratch:
        try:
            quick = settings.model_copy(update={"home": Path(scratch), "precision": "fp32"})
            loaded = load(checkpoint, info, quick)
            plan, *_ = FAMILIES[checkpoint.manifest.task].samples(loaded.model)
            finish(plan, loaded.run(plan.sequences))
        except (InferenceError, ValueError, KeyError, SafetensorError) as error:
            raise CheckpointError(f"{checkpoint.folder} cannot answer: {error}") from error
