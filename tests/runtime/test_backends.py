import threading

import numpy as np
import pytest
import torch
from transformers import AutoModel

from antilogy.core.errors import InferenceError
from antilogy.runtime.backend import run_sequences
from antilogy.runtime.cores import usable_cores
from antilogy.runtime.deberta import TrimmedAttention, trim_attention
from antilogy.runtime.sequences import Batching, TokenSequence
from antilogy.training.recipe import load_recipe
from antilogy.training.run import train
from support import tiny
from support.replies import answers, close_to


def test_onnx_and_torch_agree(adapters):
    on_torch = answers(adapters, backend="torch", device="cpu")
    assert answers(adapters, device="cpu") == close_to(on_torch)


@pytest.mark.parametrize("architecture", ["bert", "roberta", "modernbert"])
def test_other_encoders_train_and_serve(architecture, checkpoints, recipes, data, tmp_path):
    backbone = tiny.write_backbone(tmp_path / "backbone", architecture)
    recipe = load_recipe(recipes["doge"], [f"backbone={backbone}", "optimiser.epochs=1"])
    train(recipe, data, tmp_path / "doge")
    served = checkpoints | {"doge": tmp_path / "doge"}
    assert answers(served) == close_to(answers(served, backend="torch"))


def test_an_answer_does_not_depend_on_its_batch(client):
    texts = ["It is good " + "a " * count for count in range(12)]
    alone = [client.embeddings("Parks", [text]).embeddings[0] for text in texts]
    assert client.embeddings("Parks", texts).embeddings == close_to(alone, 1e-4)


@pytest.mark.parametrize("tokens", [2, 9, 31, 33, 300])
def test_trimmed_attention_matches_the_stock_layer(backbone, tokens):
    encoder = AutoModel.from_pretrained(backbone).eval()
    ids = torch.randint(5, 90, (2, tokens), generator=torch.Generator().manual_seed(0))
    mask = torch.ones_like(ids)
    mask[1, tokens // 2 :] = 0
    stock = encoder(ids, mask).last_hidden_state[mask.bool()]
    trim_attention(encoder)
    assert any(isinstance(module, TrimmedAttention) for module in encoder.modules())
    trimmed = encoder(ids, mask).last_hidden_state[mask.bool()]
    torch.testing.assert_close(trimmed, stock, atol=1e-4, rtol=0)


class Fragile:
    """Has room for two rows, fails on token 13, and gives NaN for token 0."""

    device = "cpu"

    def run(self, inputs):
        ids = inputs["input_ids"]
        if len(ids) > 2 or (ids == 13).any():
            raise MemoryError
        return {"value": np.where(ids == 0, np.nan, ids)}


@pytest.mark.parametrize("lanes", [1, 3])
def test_one_bad_row_never_fails_its_batch(lanes):
    sequences = [TokenSequence((token,), ((0, 1),)) for token in (1, 2, 13, 3, 0, 4, 5)]
    results = run_sequences(Fragile(), sequences, Batching(100, lanes=lanes))
    failed = {s.ids[0] for s, result in results.items() if isinstance(result, InferenceError)}
    assert failed == {13, 0}
    assert all(results[s]["value"] == s.ids for s in sequences if s.ids[0] not in failed)


def test_one_lane_does_it_all_if_no_thread_can_start(monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    sequences = [TokenSequence((token,), ((0, 1),)) for token in range(1, 6)]
    assert set(run_sequences(Fragile(), sequences, Batching(1, lanes=3))) == set(sequences)


def test_lanes_run_side_by_side_and_stop_when_interrupted():
    together = threading.Barrier(2, timeout=30)

    class Meeting:
        def run(self, inputs):
            together.wait()
            return {"value": inputs["input_ids"]}

    sequences = [TokenSequence((token,), ((0, 1),)) for token in range(6)]
    results = run_sequences(Meeting(), sequences, Batching(1, lanes=2), interrupted=lambda: True)
    assert {s.ids[0]: result["value"] for s, result in results.items()} == {0: [0], 1: [1]}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"cpu.max": "250000 100000"}, 3),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, 1),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
    ],
)
def test_threads_follow_the_quota(files, expected, tmp_path, monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(8), raising=False)
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert usable_cores(tmp_path) == expected
