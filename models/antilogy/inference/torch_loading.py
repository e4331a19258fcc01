"""Rebuilds a checkpoint's network in PyTorch. Imported only when that backend is chosen."""

import json
from pkgutil import resolve_name

import torch
from transformers import AutoConfig, AutoModel

from antilogy.inference.families import FAMILIES
from antilogy.runtime.checkpoint import ENCODER_CONFIG, Checkpoint
from antilogy.runtime.torch_backend import TorchBackend, choose_device


def load_torch(checkpoint: Checkpoint, *, device: str, threads: int) -> TorchBackend:
    device = choose_device(device)
    torch.set_num_threads(threads)
    config = AutoConfig.for_model(**json.loads((checkpoint.folder / ENCODER_CONFIG).read_bytes()))
    encoder = AutoModel.from_config(config, dtype=torch.float32)
    family = FAMILIES[checkpoint.manifest.task]
    settings = family.settings(**checkpoint.manifest.settings)
    network = resolve_name(family.network)(encoder=encoder, settings=settings)
    parameters = dict(network.requires_grad_(False).named_parameters())
    for name, weight in checkpoint.weights():
        parameters[name].copy_(torch.from_numpy(weight))
    return TorchBackend(network.to(device).eval())
