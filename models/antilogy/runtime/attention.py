"""Rewrites DeBERTa-v3's attention so that its products read their operands where they lie.

With hidden states of (tokens, batch, width), ONNX Runtime's `FusedMatMul` takes each head's rows by
their stride. That spares a layer six copies, and changes no bit of the result. Its
`MultiHeadAttention` is no faster than the plain graph, since the position terms need those copies.
"""

from typing import NamedTuple

import numpy as np
from onnx import NodeProto

from antilogy.runtime.graph import Graph


class _Attention(NamedTuple):
    """Some nodes of one layer, as `deberta.TrimmedAttention` exports it."""

    scores: NodeProto
    to_position: NodeProto
    from_position: NodeProto
    mixed: NodeProto
    joined: NodeProto


def fuse_attention(graph: Graph, *, heads: int) -> None:
    """Any other kind of encoder is left alone."""
    layers = [found for softmax in graph.nodes("Softmax") if (found := _attention(graph, softmax))]
    if not layers or graph.nodes("Conv"):  # All else between two attentions goes token by token.
        return
    first = _before(graph, layers[0].scores.input[0], "MatMul").input[0]
    last = _after(graph, layers[-1].joined, "LayerNormalization", "LayerNormalization").output[0]
    for layer in layers:
        _fuse(graph, layer, heads)
    for states in (first, last):
        graph.change(states, lambda value: graph.add("Transpose", value, perm=[1, 0, 2]))


def _attention(graph: Graph, softmax: NodeProto) -> _Attention | None:
    chain = [softmax]
    for operator in ("Add", "Mul", "Add", "Add", "MatMul"):
        if not (node := graph.source(chain[-1].input[0])) or node.op_type != operator:
            return None
        chain.append(node)
    *_, with_both, with_one, scores = chain
    positions = (_before(graph, term.input[1], "MatMul") for term in (with_one, with_both))
    mixed = _after(graph, softmax, "MatMul")
    return _Attention(
        scores, next(positions), next(positions), mixed, _after(graph, mixed, "Reshape")
    )


def _fuse(graph: Graph, layer: _Attention, heads: int) -> None:
    def by_head(value: str, is_table: bool = False) -> str:
        """(tokens, batch, heads, head width), or for a table (distances, 1, ...)."""
        whole = _before(graph, value, "Reshape").input[0]
        if is_table:
            whole = graph.add("Unsqueeze", _before(graph, whole, "Gather").output[0], np.array([1]))
        return graph.add("Reshape", whole, np.array([0, 0, heads, -1]))

    def multiply(node: NodeProto, left: str, right: str, **flags: int) -> None:
        product = graph.add("FusedMatMul", left, right, domain="com.microsoft", **flags)
        graph.replace([node], product)

    for node in (layer.scores, layer.to_position, layer.from_position):
        left, right = by_head(node.input[0]), by_head(node.input[1], node is not layer.scores)
        multiply(node, left, right, transBatchA=1, transBatchB=1, transB=1)
    multiply(layer.mixed, layer.mixed.input[0], by_head(layer.mixed.input[1]), transBatchB=1)
    tokens_first = graph.add("Transpose", layer.mixed.output[0], perm=[2, 0, 1, 3])
    graph.replace([layer.joined], graph.add("Reshape", tokens_first, np.array([0, 0, -1])))


def _before(graph: Graph, value: str, operator: str) -> NodeProto:
    """The nearest such node that the value comes from, by way of first inputs."""
    node = graph.source(value)
    assert node, f"No {operator} leads to {value}."
    return node if node.op_type == operator else _before(graph, node.input[0], operator)


def _after(graph: Graph, node: NodeProto, *operators: str) -> NodeProto:
    """The nearest node of each kind in turn, by way of first readers."""
    for operator in operators:
        node = graph.readers(node.output[0])[0]
        while node.op_type != operator:
            node = graph.readers(node.output[0])[0]
    return node
