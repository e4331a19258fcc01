"""Rebuilds a checkpoint's network in PyTorch. Imported only when that backend is chosen."""

import json

import torch
from transformers import AutoConfig, AutoModel

from antilogy.doge.network import DogeNetwork
from antilogy.doge.settings import DogeSettings
from antilogy.ecase.network import EcaseNetwork
from antilogy.ecase.settings import EcaseSettings
from antilogy.runtime.checkpoint import ENCODER_CONFIG, Checkpoint
from antilogy.runtime.torch_backend import TorchBackend, choose_device


def load_torch(checkpoint: Checkpoint, *, device: str, threads: int) -> TorchBackend:
    device = choose_device(device)
    torch.set_num_threads(threads)
    config = AutoConfig.for_model(**json.loads((checkpoint.folder / ENCODER_CONFIG).read_bytes()))
    encoder = AutoModel.from_config(config, dtype=torch.float32)
    settings = checkpoint.manifest.settings
    network = (
        DogeNetwork(encoder=encoder, settings=DogeSettings(**settings))
        if checkpoint.manifest.task == "doge"
        else EcaseNetwork(encoder=encoder, settings=EcaseSettings(**settings))
    )
    parameters = dict(network.requires_grad_(False).named_parameters())
    for name, weight in checkpoint.weights():
        parameters[name].copy_(torch.from_numpy(weight))
    return TorchBackend(network.to(device).eval())
