"""Makes a checkpoint ready to answer, on the backend that the settings choose."""

import logging
from functools import partial
from pathlib import Path
from weakref import WeakValueDictionary

from antilogy.core.errors import SetupError
from antilogy.core.extras import needs_extra
from antilogy.core.replies import ModelInfo
from antilogy.core.settings import Settings
from antilogy.inference.families import FAMILIES, Model
from antilogy.inference.loaded import Loaded, batching_for
from antilogy.inference.onnx_loading import load_onnx
from antilogy.runtime.backbone import sha256
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.runtime.cores import usable_cores
from antilogy.runtime.tokens import Tokenizer

log = logging.getLogger(__name__)

# A large vocabulary takes as much memory as an encoder, and models often have the same one.
_TOKENIZERS: WeakValueDictionary[str, Tokenizer] = WeakValueDictionary()


def load(checkpoint: Checkpoint, info: ModelInfo, settings: Settings) -> Loaded:
    if settings.backend == "onnx":
        loaded = load_onnx(checkpoint, partial(_model, checkpoint, info), settings)
    else:
        loaded = _load_torch(checkpoint, info, settings)
    what = (info.name, settings.backend, loaded.backend.device, loaded.precision)
    log.info("Loaded %s with %s on %s in %s", *what)
    return loaded


def _load_torch(checkpoint: Checkpoint, info: ModelInfo, settings: Settings) -> Loaded:
    if settings.precision not in ("auto", "fp32"):
        raise SetupError("ANTILOGY_BACKEND=torch runs in fp32 only. Unset ANTILOGY_PRECISION.")
    with needs_extra("torch", "ANTILOGY_BACKEND=torch"):
        from antilogy.inference.torch_loading import load_torch
    threads = settings.threads or usable_cores()
    backend = load_torch(checkpoint, device=settings.device, threads=threads)
    batching, _ = batching_for(checkpoint.manifest.task, backend.device, settings)
    return Loaded(_model(checkpoint, info, checkpoint.tokenizer_file()), backend, batching, "fp32")


def _model(checkpoint: Checkpoint, info: ModelInfo, tokenizer_file: Path) -> Model:
    key = sha256(tokenizer_file)
    tokenizer = _TOKENIZERS.get(key) or Tokenizer(tokenizer_file.read_bytes().decode())
    _TOKENIZERS[key] = tokenizer
    manifest, family = checkpoint.manifest, FAMILIES[checkpoint.manifest.task]
    settings, calibration = family.settings(**manifest.settings), manifest.calibration
    return family.model(info, tokenizer, settings, family.calibration(**calibration))
