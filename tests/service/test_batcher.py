import logging
import time
from types import SimpleNamespace

import pytest

from antilogy.core.errors import UnavailableError
from antilogy.core.requests import EmbeddingsRequest
from antilogy.core.settings import Settings
from antilogy.inference.loaded_models import LoadedModels
from antilogy.runtime.cache import Cache
from antilogy.store.store import Store
from antilogy.worker.batcher import Batcher
from antilogy.worker.messages import Task


@pytest.fixture
def registry(checkpoints):
    with Store(Settings(checkpoints=checkpoints)) as store:
        yield store.registry


@pytest.fixture
def batcher(registry):
    models = LoadedModels(registry.artifacts.get, Settings(token_budget=16, threads=1))
    return Batcher(models, Cache(size=2**20), deadline_seconds=60)


@pytest.fixture
def task(registry):
    def make(*texts, **fields):
        request = EmbeddingsRequest(context="a", texts=list(texts)).model_dump_json()
        return Task(kind="embeddings", model=registry.resolve("doge"), request=request, **fields)

    return make


def test_identical_sequences_are_encoded_once_across_requests(batcher, task, caplog):
    batcher.add(1, task("good", "bad", "good"))
    batcher.add(2, task("bad", "road"))
    with caplog.at_level(logging.INFO, "antilogy"):
        outcomes = batcher.run_round()
    assert [outcome.batch for outcome in outcomes.values()] == [2, 2]
    assert caplog.records[-1].fields["sequences"] == 3


def test_a_small_task_does_not_wait_for_a_large_one(batcher, task):
    batcher.add("large", task(*map(str, range(500))))
    assert not batcher.run_round()
    batcher.add("small", task("good"))
    assert list(batcher.run_round()) == ["small"]


def test_a_bad_task_fails_alone_and_keeps_its_text_out_of_the_log(batcher, task, caplog):
    good = task("good")
    batcher.add("garbled", good.model_copy(update={"request": '{"private": "remark"}'}))
    batcher.add("newer", good.model_copy(update={"kind": "prophecy"}))
    other = good.model.model_copy(update={"digest": "other"})
    batcher.add("other weights", good.model_copy(update={"model": other}))
    batcher.add("good", good)
    assert {key: outcome.error for key, outcome in batcher.run_round().items()} == {
        "garbled": "inference_failed",
        "newer": "unavailable",
        "other weights": "bad_checkpoint",
        "good": None,
    }
    assert "remark" not in caplog.text


def test_direct_requests_go_ahead_of_jobs_without_starving_them(batcher, task, monkeypatch):
    monkeypatch.setattr("antilogy.worker.batcher._STARVING_SECONDS", 3600)
    batcher.add("chunk", task("road", background=True))
    batcher.add("direct", task(*map(str, range(500))))
    assert not any(batcher.run_round() for _ in range(5))
    monkeypatch.setattr("antilogy.worker.batcher._STARVING_SECONDS", 0)
    assert list(batcher.run_round()) == ["chunk"]


def test_a_slow_round_of_a_job_does_not_earn_it_the_next(batcher, task, monkeypatch):
    clock = [time.monotonic() + 60]
    monkeypatch.setattr("antilogy.worker.batcher.time", SimpleNamespace(monotonic=lambda: clock[0]))

    def slowly():
        clock[0] += 60
        return True

    batcher.add("chunk", task(*"abcdefghijkl", background=True))
    batcher.run_round(is_wanted=slowly)
    batcher.add("direct", task("good"))
    assert list(batcher.run_round()) == ["direct"]


def test_a_job_gives_way_within_its_round(batcher, task):
    batcher.add("chunk", task(*"abcdefghijkl", background=True))
    assert not batcher.run_round(is_wanted=lambda: True)
    assert list(batcher.run_round()) == ["chunk"]


def test_a_text_that_was_seen_needs_no_backend(batcher, task, monkeypatch):
    batcher.add("first", task("good", "bad"))
    first = batcher.run_round()["first"]
    monkeypatch.setattr("antilogy.runtime.onnx_backend.OnnxBackend.run", lambda *_: 1 / 0)
    batcher.add("again", task("good", "bad"))
    assert batcher.run_round()["again"].reply() == first.reply()


def test_a_dead_backend_is_unready_and_blames_no_task(batcher, task, monkeypatch):
    monkeypatch.setattr("antilogy.runtime.onnx_backend.OnnxBackend.run", lambda *_: 1 / 0)
    batcher.add("chunk", task("good", background=True))
    assert batcher.run_round()["chunk"].error == "unavailable"
    with pytest.raises(UnavailableError, match="fails on any input"):
        batcher.check_ready()
