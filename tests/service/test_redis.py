import json
import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from types import SimpleNamespace

import psutil
import pytest
import redis
import rq

from antilogy.core.errors import QueueFullError, UnavailableError
from antilogy.core.replies import ModelInfo
from antilogy.worker.messages import DirectRequest
from antilogy.worker.redis_queue import FUNCTION, RedisQueue, open_queue
from antilogy.worker.rq_worker import BatchWorker
from support import servers
from support.replies import close_to

PAIR = {"context": "Parks", "x": "A private remark", "y": "Bad"}


@pytest.fixture
def service(tiny_models, tmp_path):
    """Redis, the API and one worker. Closing `redis_stack` stops Redis alone."""
    with ExitStack() as redis_stack, ExitStack() as stack:
        port = servers.free_port()
        url = redis_stack.enter_context(servers.redis_server(port))
        settings = {"checkpoints": tiny_models, "redis_url": url, "queue_limit": 70}
        settings["cache_bytes"] = 0  # Or a repeated request would never reach a batch.
        http = stack.enter_context(servers.api_server(shared=True, **settings))
        log = tmp_path / "worker.log"
        worker = servers.worker(http, log=stack.enter_context(log.open("w")), **settings)
        yield SimpleNamespace(
            http=http,
            worker=stack.enter_context(worker),
            queue=open_queue(url),
            log=log,
            port=port,
            redis_stack=redis_stack,
        )


def test_a_stop_does_not_wait_for_a_message_that_never_comes():
    with servers.redis_server() as url:
        worker = BatchWorker(open_queue(url), local=None, stopping=None)
        worker.subscribe()
        worker.pubsub.unsubscribe()  # Its reply is what RQ counts on to wake the reader.
        servers.wait_until(lambda: not worker.pubsub.subscribed)
        threading.Thread(target=worker.pubsub_thread.stop, daemon=True).start()  # It may block.
        worker.pubsub_thread.join(20)
        assert not worker.pubsub_thread.is_alive()


def request(number):
    if number % 4 == 0:
        return "/argument-structure", {"text": f"Build {number}. " + "It is good. " * number + "So"}
    return "/dichotomy", PAIR | {"y": f"{number} " + "cars " * number}


def test_64_callers_get_what_they_get_alone_from_shared_batches(service):
    def ask(number):
        route, body = request(number)
        return service.http.post(route, json=body).raise_for_status()

    alone = [ask(number) for number in range(64)]
    with ThreadPoolExecutor(64) as pool:
        together = list(pool.map(ask, range(64)))
    assert [each.json() for each in together] == close_to([each.json() for each in alone])
    assert all(each.headers["Server-Timing"].endswith("batch;desc=1") for each in alone)
    assert any(not each.headers["Server-Timing"].endswith("batch;desc=1") for each in together)
    log = service.log.read_text()
    assert max(map(int, re.findall(r"requests=(\d+)", log))) > 1
    assert "private" not in log
    assert service.queue.connection.keys("rq:job:*") == []


def test_a_full_queue_is_429_and_a_killed_worker_is_503(service):
    service.worker.send_signal(signal.SIGSTOP)
    servers.wait_until(lambda: psutil.Process(service.worker.pid).status() == "stopped")
    # A stopped worker sends no heartbeats. Its lease must not end before the queue has filled.
    for key in rq.Worker.all_keys(queue=service.queue):
        service.queue.connection.persist(key)
    with ThreadPoolExecutor(80) as pool:
        waiting = []
        while service.queue.count < 70:
            before = service.queue.connection.keys("rq:job:*")
            waiting.append(pool.submit(service.http.post, "/dichotomy", json=PAIR))
            servers.wait_until(lambda: service.queue.connection.keys("rq:job:*") != before)  # noqa: B023
        refused = service.http.post("/dichotomy", json=PAIR)
        service.worker.kill()
        for key in rq.Worker.all_keys(queue=service.queue):
            service.queue.connection.expire(key, 1)
        assert {each.result().status_code for each in waiting} == {503}
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "2")
    assert "antilogy worker" in service.http.get("/readyz").json()["detail"]
    servers.wait_until(lambda: service.queue.count == 0)


def test_the_service_outlasts_a_restart_of_redis(service):
    expected = service.http.post("/dichotomy", json=PAIR).json()
    service.redis_stack.close()
    refused = service.http.post("/dichotomy", json=PAIR)
    assert refused.status_code == 503
    assert "Redis cannot be reached" in refused.json()["detail"]
    assert service.http.get("/healthz").is_success
    service.redis_stack.enter_context(servers.redis_server(service.port))
    servers.wait_until(lambda: service.http.get("/readyz").is_success)
    assert service.http.post("/dichotomy", json=PAIR).json() == expected


def test_foreign_and_corrupt_jobs_are_discarded_and_a_signal_ends_cleanly(service, tmp_path):
    connection: redis.Redis = service.queue.connection
    service.queue.enqueue_call("os.mkdir", args=(str(tmp_path / "made"),))
    connection.hset("rq:job:corrupt", mapping={"data": json.dumps(1), "created_at": "never"})
    connection.rpush(service.queue.key, "corrupt", "absent")
    assert service.http.post("/dichotomy", json=PAIR).is_success
    assert not (tmp_path / "made").exists()
    assert connection.llen(service.queue.intermediate_queue_key) == 0
    service.worker.terminate()
    assert service.worker.wait() == 0
    assert service.http.get("/readyz").status_code == 503


def test_requests_are_jobs_that_rq_can_read_and_those_past_the_limit_are_refused():
    task = DirectRequest(
        kind="dichotomy", model=ModelInfo(name="doge", version=1, digest=""), request="private"
    )
    with (
        servers.redis_server() as url,
        closing(RedisQueue(url, limit=2, deadline_seconds=99)) as ours,
    ):
        ours.check_ready = ours._reconcile = lambda: None  # There is no worker.
        *taken, refused = ours.submit_all([task] * 3)
        assert refused.result().error.code == QueueFullError.code
        assert not any(future.done() for future in taken)
        first, _ = (queue := open_queue(url)).jobs
        assert (first.func_name, first.description) == (FUNCTION, "dichotomy")
        assert (first.get_status(), first.args[1]) == ("queued", task.model_dump_json())
        assert 0 < queue.connection.ttl(first.key) <= 100
        assert rq.Queue.all(queue.connection) == [queue]


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [("requirepass", "new", "refused the password"), ("maxmemory", 1, "is out of memory")],
)
def test_a_redis_that_refuses_is_not_called_unreachable(option, value, cause):
    task = DirectRequest(
        kind="dichotomy", model=ModelInfo(name="doge", version=1, digest=""), request="{}"
    )
    with servers.redis_server() as url, redis.from_url(url) as operator:
        operator.config_set(option, value)
        with closing(RedisQueue(url, limit=1, deadline_seconds=1)) as queue:
            queue.check_ready = lambda: None  # There is no worker.
            with pytest.raises(UnavailableError, match=cause):
                queue.submit_all([task])[0].result().reply()
