from dataclasses import replace

import numpy as np
import onnx
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from antilogy.client import AntilogyError, Client
from antilogy.core.replies import ModelInfo
from antilogy.core.settings import Settings
from antilogy.inference import loading
from antilogy.inference.comparison import compare_with_cpu
from antilogy.inference.loading import choose_precision, load
from antilogy.runtime import int8
from antilogy.runtime.attention import fuse_attention
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.runtime.compiling import simulate_fp16
from antilogy.runtime.graph import Graph
from antilogy.runtime.onnx_backend import OnnxBackend
from antilogy.runtime.sequences import TokenSequence, padded
from support.replies import answers, close_to

INFO = ModelInfo(name="tiny", version=1, digest="")
ON_TORCH = {"backend": "torch", "device": "cpu", "threads": 1}


def operators(home, precision):
    graphs = [
        onnx.load(path, load_external_data=False).graph
        for path in home.glob(f"built/*-{precision}/model.onnx")
    ]
    return [[node.op_type for node in graph.node] for graph in graphs]


@pytest.mark.parametrize("which", ["checkpoints", "adapters"])
def test_int8_replaces_every_linear_layer_and_stays_near_fp32(which, request, home, caplog):
    served = request.getfixturevalue(which)
    reduced = answers(served, device="cpu", precision="int8")
    assert all(each.count("MatMulIntegerToFloat") >= 12 for each in operators(home, "int8"))
    assert len(operators(home, "int8")) == 2
    assert "Using fp32" not in caplog.text
    exact = answers(served, device="cpu", precision="fp32")
    assert reduced == close_to(exact, 0.05)
    assert reduced != exact


def test_in_int8_a_batch_changes_nothing(checkpoints):
    texts = [f"It is {word} {'a ' * count}" for word in ("good", "bad") for count in range(6)]
    with Client(checkpoints=checkpoints, device="cpu", precision="int8", cache_bytes=0) as client:
        alone = [client.embeddings("Parks", [text]).embeddings[0] for text in texts]
        assert client.embeddings("Parks", texts).embeddings == close_to(alone, 1e-5)


@pytest.mark.parametrize("family", ["doge", "ecase"])
def test_fused_attention_changes_no_bit(adapters, family, tmp_path):
    graph = Graph(Checkpoint.open(adapters[family]))
    graph.save(tmp_path / "plain.onnx")
    fuse_attention(graph, heads=2)
    graph.save(tmp_path / "fused.onnx")
    assert len(graph.nodes("FusedMatMul")) == 2 * 4
    plain, fused = (
        OnnxBackend(tmp_path / f"{name}.onnx", device="cpu", threads=1)
        for name in ("plain", "fused")
    )
    for lengths in ([3], [9, 9, 9], [90, 7]):
        inputs = padded([TokenSequence(tuple(range(5, 5 + n)), ((0, 2), (2, 3))) for n in lengths])
        np.testing.assert_equal(fused.run(inputs), plain.run(inputs))


@given(arrays(np.float32, (3, 8), elements=st.floats(-1e4, 1e4, width=32)))
def test_no_two_neighbouring_weights_can_saturate_16_bits(weight):
    integers, scales = int8.rounded(weight)
    pairs = integers.astype(int).reshape(3, -1, 2)
    assert 255 * max(pairs.clip(0).sum(-1).max(), -pairs.clip(None, 0).sum(-1).min()) < 2**15
    assert (np.abs(integers * scales[:, None] - weight) <= 0.501 * scales[:, None]).all()


def test_the_fp16_graph_stays_near_fp32(checkpoints, home, monkeypatch, caplog):
    """A CPU can run it too, though it rounds only the weights."""
    monkeypatch.setitem(loading._REDUCED, "cpu", "fp16")
    halved = answers(checkpoints, device="cpu", precision="fp16")
    assert "Using fp32" not in caplog.text
    (model, _) = home.glob("built/*-fp16/model.onnx")
    weights = onnx.load(model, load_external_data=False).graph.initializer
    assert sum(each.data_type == onnx.TensorProto.FLOAT16 for each in weights) >= 12
    assert halved == close_to(answers(checkpoints, device="cpu", precision="fp32"), 0.01)


@pytest.mark.parametrize("family", ["doge", "ecase"])
def test_simulated_fp16_rounds_as_real_fp16_products_do(checkpoints, family, tmp_path, monkeypatch):
    monkeypatch.setitem(loading._REDUCED, "cpu", "fp16")
    checkpoint = Checkpoint.open(checkpoints[family])
    simulate_fp16(checkpoint, tmp_path / "model.onnx")
    exact, real = (
        load(checkpoint, INFO, Settings(**ON_TORCH, precision=each)).backend
        for each in ("fp32", "fp16")
    )
    simulated = OnnxBackend(tmp_path / "model.onnx", device="cpu", threads=1)
    inputs = padded([TokenSequence(tuple(range(n, n + 9)), ((0, 4), (4, 9))) for n in range(5, 45)])
    name = {"doge": "stance", "ecase": "relations"}[family]
    exact, real, simulated = (backend.run(inputs)[name] for backend in (exact, real, simulated))
    assert np.median(abs(simulated - real)) < np.median(abs(exact - real)) / 3


def test_pytorch_runs_in_fp16_unless_that_overflows(checkpoints, monkeypatch, caplog):
    monkeypatch.setitem(loading._REDUCED, "cpu", "fp16")
    exact = answers(checkpoints, **ON_TORCH, precision="fp32")
    halved = answers(checkpoints, **ON_TORCH, precision="fp16")
    assert halved == close_to(exact, 0.01)
    assert halved != exact

    monkeypatch.setattr(torch.Tensor, "half", lambda rows: (rows * 1e6).to(torch.float16))
    assert answers(checkpoints, **ON_TORCH, precision="fp16") == exact
    assert caplog.text.count("because in fp16 it failed on a sample") == 2


def test_pytorch_leaves_int8_to_onnx_runtime(checkpoints):
    checkpoint = Checkpoint.open(checkpoints["doge"])
    manifest = checkpoint.manifest.model_copy(update={"harmless_precisions": ["int8"]})
    settings = Settings(**ON_TORCH)
    assert load(replace(checkpoint, manifest=manifest), INFO, settings).precision == "fp32"


@pytest.mark.parametrize("family", ["doge", "ecase"])
def test_a_comparison_with_the_cpu_shows_the_error_and_the_speed(checkpoints, family, home):
    checkpoint = Checkpoint.open(checkpoints[family])
    settings = Settings(device="cpu", precision="int8", threads=1)
    loaded = load(checkpoint, INFO, settings)
    found = compare_with_cpu(checkpoint, loaded, settings)
    assert found.agrees
    assert 0 < found.difference.mean <= found.difference.worst
    assert min(found.tokens_a_second, found.cpu_tokens_a_second) > 0
    assert "on cpu in int8" in str(found)
    assert not list(home.glob("built/*-fp32"))

    class Faulty:
        device = "cuda"

        def run(self, inputs):
            return {name: -rows for name, rows in loaded.backend.run(inputs).items()}

    assert not compare_with_cpu(checkpoint, replace(loaded, backend=Faulty()), settings).agrees


@pytest.mark.parametrize(("factor", "reason"), [(-1, "differ from fp32"), (np.nan, "not a number")])
def test_a_folder_that_passed_elsewhere_falls_back_where_it_goes_wrong(
    checkpoints, factor, reason, monkeypatch, caplog
):
    answers(checkpoints, device="cpu", precision="int8")

    class Faulty(OnnxBackend):
        def __init__(self, model, **options):
            super().__init__(model, **options)
            self.factor = factor if model.parent.name.endswith("int8") else 1

        def run(self, inputs):
            return {name: self.factor * rows for name, rows in super().run(inputs).items()}

    monkeypatch.setattr(loading, "OnnxBackend", Faulty)
    monkeypatch.setattr(loading, "cpu_kind", lambda: "another")
    found = answers(checkpoints, device="cpu", precision="int8")
    assert caplog.text.count(reason) == 2
    assert found == answers(checkpoints, device="cpu", precision="fp32")


def test_a_model_that_cannot_be_reduced_falls_back(checkpoints, monkeypatch, caplog):
    monkeypatch.setattr(int8, "quantise", lambda *_: 1 / 0)
    found = answers(checkpoints, device="cpu", precision="int8")
    assert "in int8 it cannot be built" in caplog.text
    assert found == answers(checkpoints, device="cpu", precision="fp32")


def test_auto_reduces_only_where_that_was_measured_to_be_harmless(checkpoints):
    unknown = Checkpoint.open(checkpoints["doge"]).manifest
    measured = unknown.model_copy(update={"harmless_precisions": ["int8"]})
    chosen = [
        choose_precision(m, on, "auto") for m in (measured, unknown) for on in ("cpu", "cuda")
    ]
    assert chosen == ["int8", "fp32", "fp32", "fp32"]
    assert choose_precision(measured, "cpu", "fp32") == "fp32"
    assert choose_precision(unknown, "cuda", "fp16") == "fp16"


@pytest.mark.parametrize(
    "settings", [{"precision": "fp16"}, {"precision": "int8", "backend": "torch"}]
)
def test_a_precision_that_does_not_suit_is_refused(checkpoints, settings):
    with pytest.raises(AntilogyError, match="ANTILOGY_PRECISION"):
        answers(checkpoints, device="cpu", **settings)
