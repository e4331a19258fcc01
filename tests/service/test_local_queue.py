import json
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from antilogy.analyses.registry import routes
from antilogy.core.errors import QueueFullError
from antilogy.core.settings import Settings
from antilogy.inference.loading import LoadedModels
from antilogy.jobs.runner import JobRunner
from antilogy.jobs.submission import CHUNK_ROWS, from_fields, submission
from antilogy.runtime import compiling
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.runtime.tokens import Tokenizer
from antilogy.store.store import Store
from antilogy.worker.batch_loop import BatchLoop
from antilogy.worker.local_queue import MOST_REQUESTS, LocalQueue
from antilogy.worker.messages import Call, DirectRequest, Dispatcher
from support.servers import wait_until

PATIENCE = 120


@pytest.fixture
def registry(checkpoints):
    with Store(Settings(checkpoints=checkpoints)) as store:
        yield store.registry


@pytest.fixture
def queue(registry):
    loop = BatchLoop(LoadedModels(registry.artifacts.get, Settings()), Settings())
    with closing(LocalQueue(loop, limit=2 * MOST_REQUESTS)) as made:
        yield made


@pytest.fixture
def tasks(registry):
    statements, document = '{"context": "a", "texts": ["good"]}', '{"text": "Build it."}'
    return (
        DirectRequest(kind="embeddings", model=registry.resolve("doge"), request=statements),
        DirectRequest(kind="argument-structure", model=registry.resolve("ecase"), request=document),
    )


def held(monkeypatch, owner, name, when=lambda *_: True):
    """Makes a function wait. Gives the events for its having started, and for letting it go on."""
    started, released, real = threading.Event(), threading.Event(), getattr(owner, name)

    def waiting(*arguments):
        if when(*arguments):
            started.set()
            released.wait(PATIENCE)
        return real(*arguments)

    monkeypatch.setattr(owner, name, waiting)
    return started, released


def test_a_loaded_model_answers_while_another_is_built(queue, tasks, monkeypatch):
    loaded, unbuilt = tasks
    first = queue.submit(loaded).result(PATIENCE)
    started, released = held(monkeypatch, compiling, "compile_into")
    waiting = [queue.submit(unbuilt) for _ in range(MOST_REQUESTS + 1)]
    assert started.wait(PATIENCE)
    assert queue.submit(loaded).result(PATIENCE).reply() == first.reply()
    assert not any(each.done() for each in waiting)
    released.set()
    assert {each.result(PATIENCE).error for each in waiting} == {None}


def test_a_text_that_is_being_tokenised_holds_up_no_other(queue, tasks, monkeypatch):
    started, released = held(monkeypatch, Tokenizer, "encode", lambda _, text: text == "Build it.")
    slow = queue.submit(tasks[1])
    assert started.wait(PATIENCE)
    assert queue.submit(tasks[0]).result(PATIENCE).error is None
    assert not slow.done()
    released.set()
    assert slow.result(PATIENCE).error is None


def test_small_requests_share_a_thread_and_a_large_one_holds_up_none(queue, tasks, monkeypatch):
    small, text = tasks[0], "good " * 999
    queue.submit(small).result(PATIENCE)
    started, released = held(monkeypatch, Tokenizer, "encode", lambda _, given: given == text)
    large = queue.submit(small.model_copy(update={"request": small.request.replace("good", text)}))
    assert started.wait(PATIENCE)
    before = threading.active_count()
    crowd = queue.submit_all([small] * 2 * MOST_REQUESTS)
    assert {future.result(PATIENCE).error for future in crowd} == {None}
    assert threading.active_count() < before + 8
    released.set()
    assert large.result(PATIENCE).error is None


def test_calls_that_come_together_each_get_their_own_answer_or_error(queue, registry):
    analysis, route = routes()["embeddings"]
    sent = [(None, 1), ("nobody", 1), (None, 2), ("ecase", 1), ("doge:1", 3)]
    requests = [route.request(model=model, context="a", texts=["b"] * n) for model, n in sent]
    futures = Dispatcher(registry, queue).submit_all([Call(analysis, route, r) for r in requests])
    outcomes = [future.result(PATIENCE) for future in futures]
    found = [o.error.code if o.error else len(json.loads(o.body)["embeddings"]) for o in outcomes]
    assert found == [1, "unknown_model", 2, "invalid_input", 3]


def test_those_that_wait_fill_the_queue_until_they_leave(queue, tasks, monkeypatch):
    _, released = held(monkeypatch, compiling, "compile_into")
    waiting = [queue.submit(tasks[1]) for _ in range(2 * MOST_REQUESTS)]
    with pytest.raises(QueueFullError):
        queue.submit(tasks[0]).result().reply()
    assert all(each.cancel() for each in waiting[1:])
    assert queue.depth() == 1
    released.set()
    assert waiting[0].result(PATIENCE).error is None


def test_a_bad_task_fails_alone_and_keeps_its_text_out_of_the_log(queue, tasks, caplog):
    good = tasks[0]
    changes = [
        {"request": '{"private": "remark"}'},
        {"kind": "prophecy"},
        {"model": good.model.model_copy(update={"digest": "other"})},
        {},
    ]
    futures = [queue.submit(good.model_copy(update=each)) for each in changes]
    errors = [future.result(PATIENCE).error for future in futures]
    codes = [error and error.code for error in errors]
    assert codes == ["inference_failed", "unavailable", "bad_checkpoint", None]
    assert "remark" not in caplog.text


def test_opening_the_store_again_reads_no_weights(registry, checkpoints, monkeypatch):
    monkeypatch.setattr(Checkpoint, "open", lambda _: pytest.fail("It hashed a checkpoint."))
    with Store(Settings(checkpoints=checkpoints)) as store:
        assert store.registry.resolve("doge").version == 1


def test_a_client_of_a_server_imports_no_runtime(http):
    program = (
        f"import sys, antilogy.client; antilogy.client.Client('{http.base_url}').dichotomy(*'abc');"
        "print({'tokenizers', 'onnxruntime', 'numpy', 'antilogy.runtime'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_a_job_whose_model_is_built_holds_up_no_other_job(checkpoints, monkeypatch):
    settings = Settings(checkpoints=checkpoints)
    with Store(settings) as store:
        models = LoadedModels(store.registry.artifacts.get, settings)
        models.get(store.registry.resolve("doge"))
        started, released = held(monkeypatch, compiling, "compile_into")

        def create(task, **fields):
            with submission(from_fields(task, fields), store.registry, settings) as ready:
                return store.jobs.create(ready, "").id

        cold = create("argument-structure", items=[{"text": "a"}] * 3 * CHUNK_ROWS)
        with (
            closing(BatchLoop(models, settings)) as loop,
            closing(JobRunner(loop, store.jobs, store.chunks, settings)),
        ):
            assert started.wait(PATIENCE)
            warm = create("embeddings", context="a", texts=["good"])
            wait_until(lambda: store.jobs.get(warm, "").status == "succeeded")
            assert store.jobs.get(cold, "").progress.done == 0
            released.set()
            wait_until(lambda: store.jobs.get(cold, "").status == "succeeded")
