import logging
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from antilogy.core.errors import UnavailableError
from antilogy.core.replies import ModelInfo
from antilogy.core.settings import Settings
from antilogy.inference.loading import load
from antilogy.runtime.cache import Cache
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.runtime.onnx_backend import OnnxBackend
from antilogy.runtime.sequences import Batching
from antilogy.worker.batcher import Batcher, Work


@pytest.fixture
def batcher():
    return Batcher(Cache(size=2**20), deadline_seconds=60)


@pytest.fixture(scope="module")
def work(checkpoints, tmp_path_factory):
    settings = Settings(token_budget=16, threads=1, home=tmp_path_factory.mktemp("batcher"))
    info = ModelInfo(name="doge", version=1, digest="tiny")
    loaded = load(Checkpoint.open(checkpoints["doge"]), info, settings)
    encode = loaded.model.tokenizer.encode

    def make(*texts, **fields):
        sequences = [loaded.model.in_context(encode(text), encode("a")) for text in texts]
        return Work(loaded, sequences, **fields)

    return make


def test_identical_sequences_are_encoded_once_across_requests(batcher, work, caplog):
    batcher.add(1, work("good", "bad", "good"))
    batcher.add(2, work("bad", "road"))
    with caplog.at_level(logging.INFO, "antilogy"):
        outcomes = batcher.run_cycle()
    assert [outcome.batch for outcome in outcomes.values()] == [2, 2]
    assert caplog.records[-1].fields["sequences"] == 3


def test_a_small_task_does_not_wait_for_a_large_one(batcher, work):
    batcher.add("large", work(*map(str, range(500))))
    assert not batcher.run_cycle()
    batcher.add("small", work("good"))
    assert list(batcher.run_cycle()) == ["small"]


def test_direct_requests_go_ahead_of_jobs_without_starving_them(batcher, work, monkeypatch):
    monkeypatch.setattr("antilogy.worker.batcher._STARVING_SECONDS", 3600)
    batcher.add("chunk", work("road", background=True))
    batcher.add("direct", work(*map(str, range(500))))
    assert not any(batcher.run_cycle() for _ in range(5))
    monkeypatch.setattr("antilogy.worker.batcher._STARVING_SECONDS", 0)
    assert list(batcher.run_cycle()) == ["chunk"]


def test_a_slow_cycle_of_a_job_does_not_earn_it_the_next(batcher, work, monkeypatch):
    clock = [time.monotonic() + 60]
    monkeypatch.setattr("antilogy.worker.batcher.time", SimpleNamespace(monotonic=lambda: clock[0]))

    def slowly():
        clock[0] += 60
        return True

    batcher.add("chunk", work(*"abcdefghijkl", background=True))
    batcher.run_cycle(should_pause=slowly)
    batcher.add("direct", work("good"))
    assert list(batcher.run_cycle()) == ["direct"]


def test_a_job_gives_way_within_its_cycle(batcher, work):
    batcher.add("chunk", work(*"abcdefghijkl", background=True))
    assert not batcher.run_cycle(should_pause=lambda: True)
    assert list(batcher.run_cycle()) == ["chunk"]


def test_a_lone_request_takes_a_whole_cycle_until_another_comes(batcher, work):
    many = work(*"abcdefghijklmnopqrstuvwxyz")
    batcher.add("first", many)
    assert not batcher.run_cycle(should_pause=lambda: True)
    assert list(batcher.run_cycle()) == ["first"]


def test_a_text_that_was_seen_needs_no_backend(batcher, work, monkeypatch):
    batcher.add("first", work("good", "bad"))
    first = batcher.run_cycle()["first"]
    monkeypatch.setattr("antilogy.runtime.onnx_backend.OnnxBackend.run", lambda *_: 1 / 0)
    batcher.add("again", work("good", "bad"))
    assert batcher.run_cycle()["again"].results.keys() == first.results.keys()
    batcher.check_ready()


@pytest.fixture
def encoded(monkeypatch):
    """How many sequences each batch has held."""
    sizes, run = [], OnnxBackend.run

    def counted(backend, inputs):
        sizes.append(len(inputs["input_ids"]))
        return run(backend, inputs)

    monkeypatch.setattr(OnnxBackend, "run", counted)
    return sizes


def test_a_job_has_small_batches_only_while_direct_requests_come(batcher, work, encoded):
    def chunk():
        made = work(*"abcdefgh", background=True)  # Each has five tokens.
        return made._replace(loaded=replace(made.loaded, batching=Batching(40, hurried_budget=10)))

    batcher.add("first", chunk())
    assert list(batcher.run_cycle()) == ["first"]
    batcher.add("second", chunk())
    batcher.add("direct", work("good"))
    assert [*batcher.run_cycle(), *batcher.run_cycle()] == ["direct", "second"]
    assert encoded == [8, 1, 2, 2, 2, 2]


def test_an_owner_gains_nothing_from_what_another_has_sent(batcher, work, encoded):
    totals = []
    for owner in ("one", "two", "one"):
        batcher.add(owner, work("good", owner=owner))
        batcher.run_cycle()
        totals.append(sum(encoded))
    assert totals == [1, 2, 2]


def test_the_size_of_a_batch_does_not_show_what_a_waiting_job_holds(batcher, work, monkeypatch):
    monkeypatch.setattr("antilogy.worker.batcher._STARVING_SECONDS", 3600)
    batcher.add("chunk", work("good", background=True))
    batcher.add("guess", work("good", owner="two"))
    assert {key: done.batch for key, done in batcher.run_cycle().items()} == {"guess": 1}


def test_a_job_leaves_nothing_in_the_cache(work):
    cache = Cache(size=2**20)
    batcher = Batcher(cache, deadline_seconds=60)
    batcher.add("chunk", work("good", background=True))
    assert list(batcher.run_cycle()) == ["chunk"]
    assert not cache._entries


def test_a_full_device_is_named(batcher, work, monkeypatch):
    def fail(*_):
        raise RuntimeError("Failed to allocate memory for requested buffer of size 9437184")

    monkeypatch.setattr(OnnxBackend, "run", fail)
    batcher.add("chunk", work("good", background=True))
    assert "out of memory" in batcher.run_cycle()["chunk"].cause
    with pytest.raises(UnavailableError, match="out of memory"):
        batcher.check_ready()


def test_a_dead_backend_is_unready_and_blames_no_work(batcher, work, monkeypatch):
    monkeypatch.setattr("antilogy.runtime.onnx_backend.OnnxBackend.run", lambda *_: 1 / 0)
    batcher.add("chunk", work("good", background=True))
    assert isinstance(batcher.run_cycle()["chunk"], UnavailableError)
    with pytest.raises(UnavailableError, match="fails on any input"):
        batcher.check_ready()
