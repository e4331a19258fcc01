"""Rewrites an encoder's linear layers to multiply 8-bit integers.

ONNX Runtime's own quantiser takes one scale for a whole batch, so an answer would depend on other
callers' text. Here each token has its own. Three more steps deal with the few channels that dwarf
the rest, and together cut the error to under a third:

- The very largest are multiplied in fp32, on the side.
- The others share their size with the weights that they meet (SmoothQuant).
- A Hadamard rotation then spreads what is left of each over a block of channels (QuaRot).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from antilogy.runtime.graph import Graph, Linear
from antilogy.runtime.sequences import Array

BLOCK = 32
_EXACT_CHANNELS = 8
_LARGEST = 127
_ZERO = np.array(128, np.uint8)
_LAST = np.array([-1])
_ROTATION = (reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 5) / BLOCK**0.5).astype(np.float32)


@dataclass(frozen=True)
class _Input:
    """The input that some layers share, made ready for them. The texts name values in the graph."""

    integers: str
    largest: str
    """Each token's largest magnitude."""
    exact: str
    """The channels that stay in fp32, and a column of ones for the bias."""
    channels: Array
    smoothing: Array
    """What each channel was multiplied by. For the exact ones it is 0."""


def quantise(graph: Graph, layers: Sequence[Linear], seen: Mapping[str, Array]) -> None:
    """`seen` holds each layer's input on some text, as (tokens, channels)."""
    for name, sample in seen.items():
        sharing = [layer for layer in layers if layer.input == name]
        ready = _prepare(graph, name, sample, np.vstack([layer.weight for layer in sharing]))
        for layer in sharing:
            graph.replace(layer.nodes, _multiply(graph, ready, layer, sample.mean(0)))


def _prepare(graph: Graph, name: str, sample: Array, weight: Array) -> _Input:
    channels = np.argsort(np.abs(sample).max(0) * np.abs(weight).max(0))[-_EXACT_CHANNELS:]
    size = np.sqrt(np.square(sample).mean(0))
    size = size.clip(0.3 * np.median(size) + 1e-4)  # On other text, a quiet channel may be large.
    smoothing = np.sqrt(np.sqrt(np.square(weight).mean(0)).clip(1e-5) / size).astype(np.float32)
    smoothing[channels] = 0

    blocks = graph.add("Reshape", graph.add("Mul", name, smoothing), np.array([-1, BLOCK]))
    rotated = graph.add("Reshape", graph.add("MatMul", blocks, _ROTATION), graph.add("Shape", name))
    lowest, highest = (graph.add(each, rotated, _LAST) for each in ("ReduceMin", "ReduceMax"))
    largest = graph.add("Max", graph.add("Neg", lowest), highest, np.array(1e-12, np.float32))
    scaled = graph.add("Mul", rotated, graph.add("Reciprocal", largest))
    integers = graph.add("QuantizeLinear", scaled, np.array(1 / _LARGEST, np.float32), _ZERO)
    picked = graph.add("Gather", name, channels, axis=-1)
    exact = graph.add("Pad", picked, np.array([0, 1]), np.array(1, np.float32), _LAST)
    return _Input(integers, largest, exact, channels, smoothing)


def _multiply(graph: Graph, ready: _Input, layer: Linear, mean: Array) -> str:
    side = layer.weight[:, ready.channels]
    undoing = np.divide(1, ready.smoothing, where=ready.smoothing > 0, out=np.zeros_like(mean))
    weight = _rotated(layer.weight * undoing)
    integers, scales = rounded(weight)
    # Correct the bias for the mean error that rounding the weights adds.
    bias = layer.bias + (weight - integers * scales[:, None]) @ _rotated(mean * ready.smoothing)
    product = graph.add(
        "MatMulIntegerToFloat",
        *(ready.integers, integers.T, np.array(1 / _LARGEST, np.float32), scales, _ZERO),
        domain="com.microsoft",
    )
    rest = graph.add("MatMul", ready.exact, np.vstack([side.T, bias]))
    return graph.add("Add", graph.add("Mul", product, ready.largest), rest)


def rounded(weight: Array) -> tuple[Array, Array]:
    """Integers of (outputs, inputs), and a scale for each output.

    A CPU without VNNI adds neighbouring products in 16 bits, and saturates. An input is at most
    255, so no two neighbouring weights may add up to more than 128, rounding included.
    """
    even, odd = weight[:, ::2], weight[:, 1::2]
    widest = np.maximum(np.abs(even + odd).max(1), np.abs(weight).max(1))
    scales = widest.clip(1e-12) / _LARGEST
    return np.rint(weight / scales[:, None]).astype(np.int8), scales


def _rotated(rows: Array) -> Array:
    turned: Array = rows.reshape(-1, BLOCK) @ _ROTATION
    return turned.reshape(rows.shape)
