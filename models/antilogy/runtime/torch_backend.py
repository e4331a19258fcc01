"""Runs a network in PyTorch."""

import torch

from antilogy.core.errors import SetupError
from antilogy.runtime.encoder import Network
from antilogy.runtime.sequences import Arrays


class TorchBackend:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._where = next(network.parameters()).device
        self.device = self._where.type

    def run(self, inputs: Arrays) -> Arrays:
        tensors = {name: torch.from_numpy(array).to(self._where) for name, array in inputs.items()}
        with torch.no_grad():
            outputs = self._network(**tensors)
        return {
            name: output.float().cpu().numpy()
            for name, output in zip(self._network.outputs, outputs, strict=True)
        }


def choose_device(wanted: str) -> str:
    available = torch.cuda.is_available()
    if wanted == "cuda" and not available:
        raise SetupError(
            "ANTILOGY_DEVICE is cuda, but PyTorch finds no CUDA card. "
            "Install a CUDA build of torch, or set ANTILOGY_DEVICE=cpu."
        )
    return "cuda" if available and wanted != "cpu" else "cpu"
