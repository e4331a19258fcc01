"""Builds a checkpoint into a model that ONNX Runtime can load, once for each machine."""

import logging
import shutil
from pathlib import Path

import onnx
from filelock import FileLock
from google.protobuf.message import DecodeError
from onnx.external_data_helper import uses_external_data

from antilogy.core.errors import CheckpointError, SetupError
from antilogy.runtime.backbone import TOKENIZER
from antilogy.runtime.checkpoint import GRAPH, Checkpoint

log = logging.getLogger(__name__)

MODEL = "model.onnx"
_DATA = "model.data"
_ALIGNMENT = 2**16  # Lets the runtime map the weights into memory on any system.


def built(checkpoint: Checkpoint, home: Path) -> Path:
    """A folder with the merged model and its tokenizer. It appears whole or not at all."""
    folder = home / "built" / checkpoint.manifest.digest
    if folder.is_dir():
        return folder
    partial = folder.with_suffix(".partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                try:
                    _build(checkpoint, partial)
                    partial.rename(folder)
                finally:
                    shutil.rmtree(partial, ignore_errors=True)
    except OSError as error:
        raise SetupError(
            f"Cannot build the model in {folder.parent}: {error.strerror}. "
            "Make room there, or set ANTILOGY_HOME to another folder."
        ) from error
    return folder


def _build(checkpoint: Checkpoint, folder: Path) -> None:
    manifest = checkpoint.manifest
    log.info("Building %s on %s. This happens once.", manifest.task, manifest.backbone.source)
    folder.mkdir(exist_ok=True)
    shutil.copyfile(checkpoint.tokenizer_file(), folder / TOKENIZER)
    try:
        model = onnx.load(checkpoint.folder / GRAPH, load_external_data=False)
    except DecodeError as error:
        raise CheckpointError(f"{checkpoint.folder / GRAPH} is not an ONNX graph.") from error
    empty = {each.name: each for each in model.graph.initializer if uses_external_data(each)}
    with (folder / _DATA).open("wb") as data:
        for name, weight in checkpoint.weights():
            if tensor := empty.pop(name, None):
                offset = data.seek(-data.tell() % _ALIGNMENT, 1)
                length = data.write(weight.tobytes())
                del tensor.external_data[:]
                for key, value in {"location": _DATA, "offset": offset, "length": length}.items():
                    tensor.external_data.add(key=key, value=str(value))
    if empty:
        raise CheckpointError(f"{checkpoint.folder} has no weight for {next(iter(empty))}.")
    (folder / MODEL).write_bytes(model.SerializeToString())
