"""Rewrites an encoder's linear layers to multiply 8-bit integers.

ONNX Runtime's own quantiser takes one scale for a whole batch, so an answer would depend on other
callers' text. Here a scale is fixed, or is a token's own. Two more steps deal with the few channels
that dwarf the rest:

- They share their size with the weights that they meet (SmoothQuant).
- A Hadamard rotation then spreads what is left of each over a block of channels (QuaRot).

A `careful` build is slower. Every scale is a token's own, and the very largest channels are
multiplied in fp32, on the side.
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
    smoothing: Array
    """What each channel was multiplied by. For one that stays in fp32 it is 0."""
    largest: str | float
    """The magnitude that became 127: each token's own, or one for all."""
    exact: str | None
    """The channels that stay in fp32, if any, and a column of ones for the bias."""


def quantise(
    graph: Graph, layers: Sequence[Linear], seen: Mapping[str, Array], careful: bool
) -> None:
    """`seen` holds each layer's input on some text, as (tokens, channels)."""
    for name, sample in seen.items():
        sharing = [layer for layer in layers if layer.input == name]
        weight = np.vstack([layer.weight for layer in sharing])
        ready = _prepare(graph, name, sample, weight, careful=careful)
        for layer in sharing:
            graph.replace(layer.nodes, _multiply(graph, ready, layer, sample.mean(0)))


def _prepare(graph: Graph, name: str, sample: Array, weight: Array, *, careful: bool) -> _Input:
    size = np.sqrt(np.square(sample).mean(0))
    size = size.clip(0.3 * np.median(size) + 1e-4)  # On other text, a quiet channel may be large.
    smoothing = np.sqrt(np.sqrt(np.square(weight).mean(0)).clip(1e-5) / size).astype(np.float32)
    exact = None
    if careful:
        channels = np.argsort(np.abs(sample).max(0) * np.abs(weight).max(0))[-_EXACT_CHANNELS:]
        smoothing[channels] = 0
        picked = graph.add("Gather", name, np.sort(channels), axis=-1)
        exact = graph.add("Pad", picked, np.array([0, 1]), np.array(1, np.float32), _LAST)
    blocks = graph.add("Reshape", graph.add("Mul", name, smoothing), np.array([-1, BLOCK]))
    rotated = graph.add("Reshape", graph.add("MatMul", blocks, _ROTATION), graph.add("Shape", name))

    largest: str | float
    if (source := graph.source(name)) and source.op_type == "LayerNormalization" and not careful:
        # Every token is of much the same size here. One scale spares three passes over the widest
        # arrays, since the product can then apply it and add the bias.
        largest = max(float(np.abs(_rotated(sample * smoothing)).max()), 1e-12)
        scaled, step = rotated, largest / _LARGEST
    else:
        lowest, highest = (graph.add(op, rotated, _LAST) for op in ("ReduceMin", "ReduceMax"))
        largest = graph.add("Max", graph.add("Neg", lowest), highest, np.array(1e-12, np.float32))
        scaled, step = graph.add("Mul", rotated, graph.add("Reciprocal", largest)), 1 / _LARGEST
    integers = graph.add("QuantizeLinear", scaled, np.array(step, np.float32), _ZERO)
    return _Input(integers, smoothing, largest, exact)


def _multiply(graph: Graph, ready: _Input, layer: Linear, mean: Array) -> str:
    is_exact = ready.smoothing == 0
    undoing = np.divide(1, ready.smoothing, where=~is_exact, out=np.zeros_like(mean))
    weight = _rotated(layer.weight * undoing)
    integers, scales = rounded(weight)
    # Correct the bias for the mean error that rounding the weights adds.
    bias = layer.bias + (weight - integers * scales[:, None]) @ _rotated(mean * ready.smoothing)

    def product(largest: float, *added: str | Array) -> str:
        step = np.array(largest / _LARGEST, np.float32)
        inputs = (ready.integers, integers.T, step, scales, _ZERO, *added)
        return graph.add("MatMulIntegerToFloat", *inputs, domain="com.microsoft")

    if not isinstance(ready.largest, str):
        return product(ready.largest, "", bias)  # The weights have no zero point.
    side = np.vstack([layer.weight[:, is_exact].T, bias])
    rest = graph.add("MatMul", ready.exact, side) if ready.exact else bias
    return graph.add("Add", graph.add("Mul", product(1), ready.largest), rest)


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
