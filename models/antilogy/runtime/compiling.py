"""The steps of a build: merge the weights, reduce their precision, and fold what is constant."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime
from onnx import TensorProto

from antilogy.runtime import int8
from antilogy.runtime.attention import fuse_attention
from antilogy.runtime.checkpoint import ENCODER_CONFIG, Checkpoint
from antilogy.runtime.cores import usable_cores
from antilogy.runtime.graph import Graph, Linear
from antilogy.runtime.onnx_backend import MODEL, OnnxBackend, open_session
from antilogy.runtime.precision import Precision, Trial, record_expected
from antilogy.runtime.sequences import Array, padded


def compile_into(
    folder: Path,
    checkpoint: Checkpoint,
    precision: Precision,
    trial: Callable[[], Trial],
    careful: bool,
) -> None:
    graph = Graph(checkpoint, exact=precision == "fp32")
    with TemporaryDirectory(dir=folder) as scratch:
        draft = Path(scratch) / MODEL
        if precision == "fp16":
            _watch(graph, draft, trial(), [], folder)
            for layer in graph.linear_layers():
                _halve(graph, layer)
            graph.save(folder / MODEL)  # Folding is done on the CPU, and would bring fp32 back.
            return
        if precision == "int8":
            layers = [
                layer for layer in graph.linear_layers() if not layer.weight.shape[1] % int8.BLOCK
            ]
            inputs = list(dict.fromkeys(layer.input for layer in layers))
            seen = _watch(graph, draft, trial(), inputs, folder)
            config = json.loads((checkpoint.folder / ENCODER_CONFIG).read_bytes())
            fuse_attention(graph, heads=config.get("num_attention_heads", 0))
            int8.quantise(graph, layers, seen, careful)
        graph.save(draft)
        del graph
        _fold(draft, folder / MODEL)


def _watch(
    graph: Graph, draft: Path, trial: Trial, values: Sequence[str], folder: Path
) -> dict[str, Array]:
    """Record the trial's answers in fp32, and give the named values as (tokens, channels).

    Those come from half of its sequences, so that the other half is new to the reduced model.
    """
    graph.save(draft, showing=values)
    backend = OnnxBackend(draft, device="cpu", threads=usable_cores())
    outputs, seen = [], []
    for number, sequence in enumerate(trial.sequences):
        row = backend.run(padded([sequence]))
        inner = [row.pop(name) for name in values]
        outputs.append({name: batch[0] for name, batch in row.items()})
        seen += [[value.reshape(-1, value.shape[-1]) for value in inner]] * (number % 2)
    record_expected(folder, trial.finish(outputs))
    return dict(zip(values, map(np.vstack, zip(*seen, strict=True)), strict=True))


def _halve(graph: Graph, layer: Linear) -> None:
    """Only the products, as PyTorch's autocast does. Sums and norms overflow in fp16."""
    rows = graph.add("Cast", layer.input, to=TensorProto.FLOAT16)
    product = graph.add("MatMul", rows, layer.weight.T.astype(np.float16))
    graph.replace(layer.nodes[:1], graph.add("Cast", product, to=TensorProto.FLOAT))


def simulate_fp16(checkpoint: Checkpoint, model: Path) -> None:
    """A graph in which a CPU rounds as a card does: a product's inputs, and its result.

    The fp16 graph itself would flatter fp16 there. ONNX Runtime has no such product for most CPUs,
    so it drops the casts, and only the weights stay rounded.
    """
    graph = Graph(checkpoint)

    def rounded(value: str) -> str:
        half = graph.add("Cast", value, to=TensorProto.FLOAT16)
        return graph.add("Cast", half, to=TensorProto.FLOAT)

    for layer in graph.linear_layers():
        weight = layer.weight.T.astype(np.float16).astype(np.float32)
        graph.replace(layer.nodes[:1], rounded(graph.add("MatMul", rounded(layer.input), weight)))
    graph.save(model)


def _fold(draft: Path, model: Path) -> None:
    """What every start would otherwise do again. The basic level suits any device."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(model)
    options.add_session_config_entry("session.disable_prepacking", "1")
    options.add_session_config_entry(
        "session.optimized_model_external_initializers_file_name", model.with_suffix(".data").name
    )
    open_session(draft, options, device="cpu")
