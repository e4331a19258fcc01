"""A device that is out of memory is named as the cause, and nothing larger is tried on it."""

import onnx
import onnxruntime
import pytest
import torch

from antilogy.core.errors import OutOfMemoryError
from antilogy.core.replies import ModelInfo
from antilogy.core.settings import Settings
from antilogy.inference.loading import load
from antilogy.runtime import cuda
from antilogy.runtime.backend import run_sequences
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.runtime.onnx_backend import OnnxBackend
from antilogy.runtime.sequences import Batching, TokenSequence

INFO = ModelInfo(name="doge", version=1, digest="tiny")
FULL_CARD = "CUDA failure 2: out of memory ; GPU=0 ; expr=cudaMalloc((void**)&p, size);"


def test_the_runtime_really_runs_out(tmp_path):
    """Its one output would take more bytes than a process can address."""
    model = """
        <ir_version: 8, opset_import: ["": 18]>
        huge (int64[1, 1] input_ids) => (float[a] y) {
            shape = Constant <value_ints = [1]> ()
            size = Reshape(input_ids, shape)
            y = ConstantOfShape(size)
        }
    """
    onnx.save(onnx.parser.parse_model(model), tmp_path / "model.onnx")
    backend = OnnxBackend(tmp_path / "model.onnx", device="cpu", threads=1)
    (error,) = run_sequences(backend, [TokenSequence((2**56,), ((0, 1),))], Batching(8)).values()
    assert error.cause == "The machine is out of memory."


@pytest.mark.parametrize("step", ["opening", "running"])
def test_a_full_card_is_not_tried_in_fp32(checkpoints, home, monkeypatch, step):
    """The card is a stand-in: the CPU, failing in CUDA's words."""
    session, run = onnxruntime.InferenceSession, OnnxBackend.run

    def opening(model, options, *, providers, **others):
        if providers is cuda.PROVIDERS["cuda"] and step == "opening":
            raise RuntimeError(FULL_CARD)
        return session(model, options, providers=[cuda.CPU], **others)

    def running(backend, inputs):
        if backend.device == "cuda":
            raise RuntimeError(FULL_CARD)
        return run(backend, inputs)

    monkeypatch.setattr(onnxruntime, "InferenceSession", opening)
    monkeypatch.setattr(OnnxBackend, "run", running)
    monkeypatch.setattr(cuda, "choose_device", lambda _: "cuda")
    monkeypatch.setattr(cuda, "CUDA", cuda.CPU)
    with pytest.raises(OutOfMemoryError, match=r"^The GPU is out of memory.*nvidia-smi"):
        load(Checkpoint.open(checkpoints["doge"]), INFO, Settings(precision="fp16"))
    assert not list(home.glob("built/*fp32"))


def test_a_full_card_is_named_on_the_torch_backend(checkpoints, monkeypatch):
    def fail(*_):
        raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 376.00 MiB")

    monkeypatch.setattr("antilogy.inference.torch_loading.choose_device", lambda _: "cuda")
    monkeypatch.setattr("antilogy.runtime.encoder.Network.to", fail)
    with pytest.raises(OutOfMemoryError, match="The GPU is out of memory"):
        load(Checkpoint.open(checkpoints["doge"]), INFO, Settings(backend="torch"))


def test_a_card_too_full_to_start_on_is_not_blamed_on_its_driver(monkeypatch):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [cuda.CUDA])
    monkeypatch.setattr(cuda, "_probe", lambda: FULL_CARD)
    assert cuda.why_not.__wrapped__().startswith("the GPU is out of memory")
