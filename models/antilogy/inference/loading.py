"""Makes a checkpoint ready to answer, on the backend that the settings choose."""

import logging
from dataclasses import dataclass

from antilogy.core.extras import needs_extra
from antilogy.core.replies import ModelInfo
from antilogy.core.settings import Settings
from antilogy.doge.model import Doge
from antilogy.doge.settings import DogeCalibration, DogeSettings
from antilogy.ecase.model import Ecase
from antilogy.ecase.settings import EcaseCalibration, EcaseSettings
from antilogy.runtime.backbone import TOKENIZER
from antilogy.runtime.backend import Backend
from antilogy.runtime.build import MODEL, built
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.runtime.cores import usable_cores
from antilogy.runtime.onnx_backend import OnnxBackend
from antilogy.runtime.tokens import Tokenizer

log = logging.getLogger(__name__)

# A CPU gains nothing from larger batches, and callers would wait longer for their turn.
_TOKEN_BUDGETS = {"cpu": 1024, "cuda": 16384}


@dataclass(frozen=True, eq=False)
class Loaded:
    model: Doge | Ecase
    backend: Backend
    token_budget: int


def load(checkpoint: Checkpoint, info: ModelInfo, settings: Settings) -> Loaded:
    threads = settings.threads or usable_cores()
    backend: Backend
    if settings.backend == "onnx":
        folder = built(checkpoint, settings.home)
        backend = OnnxBackend(folder / MODEL, device=settings.device, threads=threads)
        tokenizer_file = folder / TOKENIZER
    else:
        with needs_extra("torch", "ANTILOGY_BACKEND=torch"):
            from antilogy.inference.torch_loading import load_torch
        backend = load_torch(checkpoint, device=settings.device, threads=threads)
        tokenizer_file = checkpoint.tokenizer_file()
    log.info("Loaded %s with %s on %s", info.name, settings.backend, backend.device)
    model = _model(checkpoint, info, Tokenizer(tokenizer_file.read_bytes().decode()))
    return Loaded(model, backend, settings.token_budget or _TOKEN_BUDGETS[backend.device])


def _model(checkpoint: Checkpoint, info: ModelInfo, tokenizer: Tokenizer) -> Doge | Ecase:
    settings, calibration = checkpoint.manifest.settings, checkpoint.manifest.calibration
    if checkpoint.manifest.task == "doge":
        return Doge(info, tokenizer, DogeSettings(**settings), DogeCalibration(**calibration))
    return Ecase(info, tokenizer, EcaseSettings(**settings), EcaseCalibration(**calibration))
