"""Builds a checkpoint into a model that ONNX Runtime can load, once for each machine."""

import logging
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from antilogy.core.errors import SetupError
from antilogy.runtime.backbone import TOKENIZER
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.runtime.precision import Precision, Trial

log = logging.getLogger(__name__)

_VERSION = 2  # Raise it when the steps of a build change, or the trial's requests do.


def built(
    checkpoint: Checkpoint,
    home: Path,
    precision: Precision,
    trial: Callable[[Path], Trial],
    *,
    careful: bool = False,
) -> Path:
    """A folder with the merged model and its tokenizer. It appears whole or not at all.

    `trial` is given the tokenizer's file, if the precision is a reduced one. `careful` is for int8.
    """
    manifest = checkpoint.manifest
    folder = home / "built" / f"{manifest.digest}-{_VERSION}-{precision}"
    if folder.is_dir():
        with suppress(OSError):  # Pruning goes by this time, and cannot touch a read-only folder.
            os.utime(folder)
        return folder
    from antilogy.runtime.compiling import compile_into  # Most starts can do without onnx.

    partial = folder.with_suffix(".partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                what = (manifest.task, manifest.backbone.source, precision)
                log.info("Building %s on %s in %s. This happens once.", *what)
                try:
                    partial.mkdir(exist_ok=True)
                    tokenizer = shutil.copyfile(checkpoint.tokenizer_file(), partial / TOKENIZER)
                    compile_into(partial, checkpoint, precision, lambda: trial(tokenizer), careful)
                    partial.rename(folder)
                finally:
                    shutil.rmtree(partial, ignore_errors=True)
    except OSError as error:
        raise SetupError(
            f"Cannot build the model in {folder.parent}: {error.strerror}. "
            "Make room there, or set ANTILOGY_HOME to another folder."
        ) from error
    return folder
