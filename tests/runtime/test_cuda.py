"""With a card, the real thing. Without one, how a card is chosen, sized and done without."""

import onnxruntime
import pytest
import torch

from antilogy.client import AntilogyError
from antilogy.core.settings import Settings
from antilogy.inference.loading import batching_for
from antilogy.runtime import cuda, cuda_probe, torch_backend
from support.replies import answers, close_to

GIB = 2**30

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA card")
lacks_cuda = pytest.mark.skipif(torch.cuda.is_available(), reason="there is a CUDA card")


@pytest.mark.gpu
@needs_cuda
@pytest.mark.parametrize(
    ("backend", "precision", "within"),
    [
        ("onnx", "fp32", 1e-3),
        ("onnx", "fp16", 1e-2),
        ("torch", "fp32", 1e-3),
        ("torch", "fp16", 1e-2),
    ],
)
def test_cuda_agrees_with_the_cpu(checkpoints, backend, precision, within, caplog):
    on_cuda = answers(checkpoints, backend=backend, device="cuda", precision=precision)
    assert "Using fp32" not in caplog.text
    assert on_cuda == close_to(answers(checkpoints, device="cpu"), within)


@pytest.mark.gpu
@needs_cuda
def test_the_driver_describes_the_card_as_pytorch_does():
    known = torch.cuda.get_device_properties(0)
    assert cuda.first_card() == (known.name, pytest.approx(known.total_memory, rel=0.05))


@lacks_cuda
@pytest.mark.parametrize("backend", ["onnx", "torch"])
def test_cuda_that_is_asked_for_and_absent_is_an_error(checkpoints, backend):
    with pytest.raises(AntilogyError, match="ANTILOGY_DEVICE is cuda, but"):
        answers(checkpoints, backend=backend, device="cuda")


@pytest.fixture
def gpu_build(monkeypatch):
    """ONNX Runtime claims to have CUDA, as onnxruntime-gpu does on any machine."""
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [cuda.CUDA, cuda.CPU])
    monkeypatch.setattr(cuda, "_is_installed", {"onnxruntime-gpu"}.__contains__)
    cuda.why_not.cache_clear()
    yield
    cuda.why_not.cache_clear()


@lacks_cuda
def test_a_runtime_that_falls_back_is_caught_with_what_it_wrote(gpu_build, caplog):
    assert cuda.choose_device("auto") == "cpu"
    assert "fell back to the CPU" in caplog.text
    with pytest.raises(AntilogyError, match=f"ONNX Runtime said: .*{cuda.CUDA}"):
        cuda.choose_device("cuda")


def test_a_clash_of_the_two_runtimes_is_named(gpu_build, monkeypatch):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [cuda.CPU])
    monkeypatch.setattr(cuda, "_is_installed", lambda _: True)
    with pytest.raises(AntilogyError, match="both installed"):
        cuda.choose_device("cuda")


def test_a_runtime_that_starts_cuda_is_used_unless_the_cpu_is_asked_for(gpu_build, monkeypatch):
    monkeypatch.setattr(cuda, "CUDA", cuda.CPU)  # Stands in for a provider that works.
    assert list(map(cuda.choose_device, ["auto", "cuda", "cpu"])) == ["cuda", "cuda", "cpu"]


def test_a_card_that_opens_a_session_and_cannot_run_it_fails_the_probe(monkeypatch):
    def fail(*_):
        raise RuntimeError("no kernel image is available")

    assert cuda_probe.failure(cuda.CPU, {}) is None
    monkeypatch.setattr(onnxruntime.InferenceSession, "run", fail)
    assert cuda_probe.failure(cuda.CPU, {}) == "no kernel image is available"


@lacks_cuda
def test_a_card_that_pytorch_finds_and_cannot_use_is_caught(monkeypatch, caplog):
    def fail(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available\nFor debugging")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", fail)
    assert torch_backend.choose_device("auto") == "cpu"
    assert "no kernel image" in caplog.text
    with pytest.raises(AntilogyError, match="no kernel image"):
        torch_backend.choose_device("cuda")


@pytest.mark.parametrize(("memory", "tokens"), [(0, 2048), (8 * GIB, 8192), (80 * GIB, 32768)])
def test_the_token_budget_follows_the_card(memory, tokens, monkeypatch):
    monkeypatch.setattr("antilogy.inference.loading.first_card", lambda: cuda.Card("Any", memory))
    assert batching_for("doge", "cuda", Settings())[0].token_budget == tokens
    assert batching_for("doge", "cuda", Settings(token_budget=7))[0].token_budget == 7


def test_a_missing_driver_is_no_error(monkeypatch):
    monkeypatch.setattr(cuda, "DRIVER", "no-such-driver")
    assert cuda.first_card().memory == 0


@pytest.mark.parametrize("threads", [1, 2, 3, 16])
def test_lanes_and_helpers_add_up_to_the_threads(threads):
    batching, for_a_batch = batching_for("doge", "cpu", Settings(threads=threads))
    assert batching.lanes + for_a_batch - 1 == threads
    assert batching_for("ecase", "cpu", Settings(threads=threads))[1] == threads
