import logging

import pytest

from antilogy.core.requests import EmbeddingsRequest
from antilogy.core.settings import Settings
from antilogy.inference.library import Library
from antilogy.worker.batcher import Batcher
from antilogy.worker.messages import Task


@pytest.fixture
def batcher(checkpoints):
    return Batcher(Library(checkpoints), Settings(token_budget=64))


@pytest.fixture
def task(checkpoints):
    def make(*texts):
        request = EmbeddingsRequest(context="a", texts=list(texts)).model_dump_json()
        return Task(kind="embeddings", model=Library(checkpoints).models["doge"], request=request)

    return make


def test_identical_sequences_are_encoded_once_across_requests(batcher, task, caplog):
    batcher.add(1, task("good", "bad", "good"))
    batcher.add(2, task("bad", "road"))
    with caplog.at_level(logging.INFO, "antilogy"):
        outcomes = batcher.run_round()
    assert [outcome.batch for outcome in outcomes.values()] == [2, 2]
    assert "requests=2 sequences=3 " in caplog.text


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
        "other weights": "unavailable",
        "good": None,
    }
    assert "remark" not in caplog.text
