"""Runs a network in PyTorch."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from antilogy.runtime.cards import device_for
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


class _HalfLinear(nn.Module):
    """Only the product is in fp16, as in the ONNX graph. Sums and norms would overflow in it."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight = nn.Parameter(layer.weight.half(), requires_grad=False)
        self.bias: Tensor | None = layer.bias

    def forward(self, rows: Tensor) -> Tensor:
        product = functional.linear(rows.half(), self.weight).float()
        return product if self.bias is None else product + self.bias


def halve(network: Network) -> None:
    """Put the encoder's linear layers in fp16, in place."""
    for name, module in list(network.encoder.named_modules()):
        if isinstance(module, nn.Linear):
            network.encoder.set_submodule(name, _HalfLinear(module))


def choose_device(wanted: str) -> str:
    return device_for(wanted, _why_not, wanted == "auto" and torch.cuda.is_available())


def _why_not() -> str | None:
    if not torch.cuda.is_available():
        return (
            "PyTorch finds no CUDA card. Check the driver with nvidia-smi, "
            "and install a CUDA build of torch."
        )
    try:  # On a card that this build has no kernels for, only running one fails.
        square = torch.ones(2, 2, device="cuda")
        (square @ square).neg().cpu()
    except RuntimeError as error:
        first_line = str(error).strip().partition("\n")[0]
        return f"PyTorch cannot use the card. It said: {first_line}"
    return None
