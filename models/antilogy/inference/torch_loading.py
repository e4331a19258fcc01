"""Rebuilds a checkpoint's network in PyTorch. Imported only when that backend is chosen."""

import json
import logging
from pkgutil import resolve_name

import torch
from transformers import AutoConfig, AutoModel

from antilogy.inference.families import FAMILIES
from antilogy.runtime.checkpoint import ENCODER_CONFIG, UNUSED_WEIGHTS, Checkpoint
from antilogy.runtime.encoder import Network
from antilogy.runtime.precision import Precision, Trial, answers_to, shortfall
from antilogy.runtime.sequences import Batching
from antilogy.runtime.torch_backend import TorchBackend, choose_device, halve

__all__ = ["choose_device", "load_torch"]

log = logging.getLogger(__name__)


def load_torch(
    checkpoint: Checkpoint,
    trial: Trial,
    batching: Batching,
    *,
    device: str,
    precision: Precision,
    threads: int,
) -> tuple[TorchBackend, Precision]:
    """With the precision that it runs in: fp32, if fp16 does not hold up on the trial.

    int8 is ONNX Runtime's alone, and gives fp32 too.
    """
    torch.set_num_threads(threads)
    if precision == "fp16":
        backend = TorchBackend(network := _network(checkpoint).to(device))
        expected = answers_to(trial, backend, batching)
        halve(network)
        torch.cuda.empty_cache()
        if not (reason := shortfall(trial, backend, batching, expected)):
            return backend, "fp16"
        log.warning("Using fp32 for %s, because in fp16 %s.", checkpoint.manifest.task, reason)
    return TorchBackend(_network(checkpoint).to(device)), "fp32"


def _network(checkpoint: Checkpoint) -> Network:
    config = AutoConfig.for_model(**json.loads((checkpoint.folder / ENCODER_CONFIG).read_bytes()))
    encoder = AutoModel.from_config(config, dtype=torch.float32)
    family = FAMILIES[checkpoint.manifest.task]
    settings = family.settings(**checkpoint.manifest.settings)
    network: Network = resolve_name(family.network)(encoder=encoder, settings=settings)
    parameters = dict(network.requires_grad_(False).named_parameters())
    for name, weight in checkpoint.weights():
        if not name.startswith(UNUSED_WEIGHTS):
            parameters[name].copy_(torch.from_numpy(weight))
    return network.eval()
