"""Integer arithmetic for the frozen layers under an adapter, on x86 CPUs.

Most of an adapter's training time goes into multiplying by weights that never change. They are
quantised once, and activations and gradients token by token as they pass. Serving never uses this,
and the last steps of a run can go back to fp32, so that the adapter ends up fitted to that.
"""

from collections.abc import Callable
from typing import Any

import torch
from peft.tuners.lora import Linear as LoraLinear
from torch import Tensor, nn
from torch.nn import functional

from antilogy.runtime.int8 import rounded

_ZERO = 128  # oneDNN takes unsigned activations.


def is_supported() -> bool:
    return bool(torch.cpu._is_avx2_supported())


class _Product:
    """Multiplies (rows, inputs) by one matrix, given as (outputs, inputs)."""

    def __init__(self, weight: Tensor, sample: Tensor) -> None:
        # A few channels of a transformer's activations dwarf the others. Moving half of that
        # imbalance into the weights (SmoothQuant) leaves both with usable precision.
        size = sample.abs().amax(0)
        size = (size / size.mean().clamp(min=1e-30)).clamp(min=0.1)
        self.smoothing = (weight.abs().amax(0).clamp(min=1e-4) / size).sqrt()
        weight = weight / self.smoothing
        integers, scales = rounded(weight.numpy())
        self.scales = torch.from_numpy(scales)
        self.zeros = torch.zeros(len(scales), dtype=torch.long)
        self.packed = torch.ops.onednn.qlinear_prepack(
            torch.from_numpy(integers).contiguous(), None
        )

    def __call__(self, rows: Tensor) -> Tensor:
        rows = rows * self.smoothing
        largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        scale = largest.clamp(min=1e-30) / 127
        integers = torch.addcmul(torch.tensor(_ZERO + 0.5), rows, 1 / scale, out=rows).byte()
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            *(integers, 1.0, _ZERO, self.packed, self.scales, self.zeros),
            *(None, 1.0, 0, torch.float32, "none", [], ""),  # No bias, output scale or activation.
        )
        return product.mul_(scale)


class _Multiply(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, layer: "_Int8Linear") -> Tensor:
        ctx.layer = layer
        if layer.in_features > layer.out_features:
            # What a feed-forward activation gives is too spiky for 8 bits. On DeBERTa-v3-base,
            # sparing it lifts the gradient's cosine with fp32's from 0.8 to 0.99.
            return functional.linear(rows, layer.weight, layer.bias)
        layer.forwards = layer.forwards or _Product(layer.weight, rows)
        product = layer.forwards(rows)
        return product if layer.bias is None else product.add_(layer.bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        layer = ctx.layer
        layer.backwards = layer.backwards or _Product(layer.weight.T, gradients[0])
        return layer.backwards(gradients[0]), None


_multiply: Callable[[Tensor, nn.Module], Tensor] = _Multiply.apply


class _Int8Linear(nn.Linear):
    forwards: _Product | None = None
    backwards: _Product | None = None

    def forward(self, input: Tensor) -> Tensor:
        return _multiply(input.flatten(0, -2), self).view(*input.shape[:-1], -1)


class _Int8Lora(LoraLinear):
    """Adds the update in place. Once the big product is cheap, peft's extra passes show."""

    def forward(self, x: Tensor, *_: Any, **__: Any) -> Tensor:
        rows = x.flatten(0, -2)
        down, up = self.lora_A["default"], self.lora_B.get_parameter("default.weight")
        product = _multiply(rows, self.base_layer)
        product.addmm_(down(rows), up.T, alpha=self.scaling["default"])
        return product.view(*x.shape[:-1], -1)


def switch(network: nn.Module, *, on: bool) -> None:
    """Turn integer arithmetic on or off, in place, for every frozen linear layer."""
    for module in network.modules():
        for plain, fast in ((nn.Linear, _Int8Linear), (LoraLinear, _Int8Lora)):
            if type(module) in (plain, fast) and not module.weight.requires_grad:
                module.__class__ = fast if on else plain
