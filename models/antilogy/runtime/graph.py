"""A checkpoint's ONNX graph with its weights at hand, to be rewritten and saved."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from onnx import NodeProto, TensorProto, helper, numpy_helper
from onnx.external_data_helper import uses_external_data

from antilogy.core.batching import grouped
from antilogy.core.errors import CheckpointError
from antilogy.runtime.checkpoint import GRAPH, Checkpoint
from antilogy.runtime.sequences import Array

_INLINE_BYTES = 1024  # Shapes and axes have to be in the graph itself.
_ALIGNMENT = 2**16  # Lets the runtime map the weights into memory on any system.


@dataclass(frozen=True)
class Linear:
    """One of the encoder's linear layers."""

    nodes: tuple[NodeProto, ...]
    """The product, and the addition of the bias if there is one."""
    weight: Array
    """(outputs, inputs)."""
    bias: Array

    @property
    def input(self) -> str:
        return str(self.nodes[0].input[0])


class Graph:
    def __init__(self, checkpoint: Checkpoint, *, exact: bool = True) -> None:
        """Unless it must be `exact`, embeddings are rounded to fp16."""
        path = checkpoint.folder / GRAPH
        try:
            self._model = onnx.load(path, load_external_data=False)
        except DecodeError as error:
            raise CheckpointError(f"{path} is not an ONNX graph.") from error
        tensors = {tensor.name: tensor for tensor in self._model.graph.initializer}
        self._weights = {name: weight for name, weight in checkpoint.weights() if name in tensors}
        for name in tensors.keys() - self._weights.keys():
            if uses_external_data(tensors[name]):
                raise CheckpointError(f"{checkpoint.folder} has no weight for {name}.")
            self._weights[name] = numpy_helper.to_array(tensors[name])
        self._nodes = list(self._model.graph.node)
        self._added: list[NodeProto] = []
        self._names = (f"built_{number}" for number in count())
        for field in ("initializer", "node", "value_info"):
            self._model.graph.ClearField(field)
        self._halve_tables(exact=exact)

    def linear_layers(self) -> list[Linear]:
        readers = self._readers()
        weights = {
            node.output[0]: self._weights[node.input[0]]
            for node in self._nodes
            if node.op_type == "Transpose"
            and node.input[0].startswith("encoder.")
            and node.input[0] in self._weights
        }
        layers = []
        for node in self._nodes:
            if node.op_type == "MatMul" and (weight := weights.get(node.input[1])) is not None:
                after, *others = readers[node.output[0]]
                bias = self._weights.get(after.input[-1])
                if after.op_type == "Add" and bias is not None and not others:
                    layers.append(Linear((node, after), weight, bias))
                else:
                    layers.append(Linear((node,), weight, np.zeros(len(weight), np.float32)))
        return layers

    def nodes(self, operator: str) -> list[NodeProto]:
        return [node for node in self._nodes if node.op_type == operator]

    def source(self, value: str) -> NodeProto | None:
        """The node that gives this value."""
        return next((node for node in self._nodes if value in node.output), None)

    def readers(self, value: str) -> list[NodeProto]:
        return [node for node in self._nodes if value in node.input]

    def add(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        """A new node's output. It enters the graph with the next `replace`."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self._added.append(helper.make_node(operator, names, [next(self._names)], **attributes))
        return str(self._added[-1].output[0])

    def replace(self, nodes: Sequence[NodeProto], value: str) -> None:
        """The added nodes take the place of these, and `value` that of their last output."""
        self._added.append(helper.make_node("Identity", [value], [nodes[-1].output[0]]))
        places = [place for place, node in enumerate(self._nodes) if any(node is n for n in nodes)]
        for place in reversed(places):
            del self._nodes[place]
        self._nodes[places[0] : places[0]], self._added = self._added, []

    def change(self, value: str, step: Callable[[str], str]) -> None:
        """Its readers get what `step` makes of it."""
        node = self.source(value)
        assert node, "An input or a weight cannot be changed."
        node.output[0] = next(self._names)
        changed = step(node.output[0])
        self._added.append(helper.make_node("Identity", [changed], [value]))
        place = next(place for place, other in enumerate(self._nodes, 1) if other is node)
        self._nodes[place:place], self._added = self._added, []

    def save(self, path: Path, *, showing: Sequence[str] = ()) -> None:
        """With the weights in a file beside it. `showing` names inner values to output too."""
        model = onnx.ModelProto()
        model.CopyFrom(self._model)
        model.opset_import.add(domain="com.microsoft", version=1)
        model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in showing)
        needed, kept = {output.name for output in model.graph.output}, []
        for node in reversed(self._nodes):
            if not needed.isdisjoint(node.output):
                needed.update(node.input)
                kept.append(node)
        model.graph.node.extend(reversed(kept))
        weights = {name: weight for name, weight in self._weights.items() if name in needed}
        model.graph.initializer.extend(_written(weights, path.with_suffix(".data")))
        path.write_bytes(model.SerializeToString())

    def _constant(self, value: Array) -> str:
        self._weights[name := next(self._names)] = value
        return name

    def _readers(self) -> dict[str, list[NodeProto]]:
        return grouped((name, node) for node in self._nodes for name in node.input)

    def _halve_tables(self, *, exact: bool) -> None:
        """Embeddings are most of a model. Many are published in fp16, and lose nothing by it."""
        for name, nodes in self._readers().items():
            table = self._weights.get(name)
            if table is None or table.dtype != np.float32 or table.ndim != 2:
                continue
            if any(node.op_type != "Gather" for node in nodes):
                continue
            half = table.astype(np.float16)
            if not exact or np.array_equal(half, table):
                self._weights[name] = half
                for node in nodes:
                    axis = {attribute.name: attribute.i for attribute in node.attribute}
                    rows = self.add("Gather", *node.input, **axis)
                    self.replace([node], self.add("Cast", rows, to=TensorProto.FLOAT))


def _written(weights: Mapping[str, Array], path: Path) -> Iterator[TensorProto]:
    with path.open("wb") as data:
        for name, weight in weights.items():
            if weight.nbytes < _INLINE_BYTES:
                yield numpy_helper.from_array(weight, name)
                continue
            kind = helper.np_dtype_to_tensor_dtype(weight.dtype)
            tensor = TensorProto(
                name=name, data_type=kind, dims=weight.shape, data_location=TensorProto.EXTERNAL
            )
            offset = data.seek(-data.tell() % _ALIGNMENT, 1)
            length = data.write(np.ascontiguousarray(weight).data)
            for key, value in {"location": path.name, "offset": offset, "length": length}.items():
                tensor.external_data.add(key=key, value=str(value))
            yield tensor
