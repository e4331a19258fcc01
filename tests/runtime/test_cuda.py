"""With a card, the real thing. Without one, how a card is chosen, sized and done without."""

import onnxruntime
import pytest
import torch

from antilogy.client import AntilogyError
from antilogy.core.settings import Settings
from antilogy.inference.loading import batching_for
from antilogy.runtime import cuda
from support.replies import answers, close_to

GIB = 2**30

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA card")
lacks_cuda = pytest.mark.skipif(torch.cuda.is_available(), reason="there is a CUDA card")


@pytest.mark.gpu
@needs_cuda
@pytest.mark.parametrize(
    ("backend", "precision", "within"),
    [("onnx", "fp32", 1e-3), ("onnx", "fp16", 1e-2), ("torch", "fp32", 1e-3)],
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


@lacks_cuda
@pytest.mark.filterwarnings("ignore:Specified provider")
@pytest.mark.parametrize(
    ("installed", "reason"),
    [
        ({"onnxruntime-gpu"}, "did not start"),
        ({"onnxruntime-gpu", "onnxruntime"}, "both installed"),
    ],
)
def test_a_runtime_that_offers_cuda_and_falls_back_is_caught(
    installed, reason, monkeypatch, caplog
):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [cuda.CUDA, cuda.CPU])
    monkeypatch.setattr(cuda, "_is_installed", installed.__contains__)
    assert cuda.choose_device("auto") == "cpu"
    assert reason in caplog.text
    with pytest.raises(AntilogyError, match=reason):
        cuda.choose_device("cuda")


@lacks_cuda
def test_a_runtime_that_starts_cuda_is_used_unless_the_cpu_is_asked_for(monkeypatch):
    monkeypatch.setattr(cuda, "CUDA", cuda.CPU)  # Stands in for a provider that works.
    monkeypatch.setitem(cuda.PROVIDERS, "cuda", [cuda.CPU])
    assert list(map(cuda.choose_device, ["auto", "cuda", "cpu"])) == ["cuda", "cuda", "cpu"]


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
