import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

import httpx
import psutil
import psycopg
import pytest
import redis

from support import jobs, servers

PAIR = {"context": "We should build the park", "x": "It is good", "y": "It is bad"}
ROWS = 600
_JOBS = count()
_RUNNING = (
    "state = 'active' and wait_event_type is distinct from 'Client'"
    " and pg_blocking_pids(pid) = '{}'"
)
"""A session of Postgres that waits neither for its client nor for another session."""


def submit(http):
    """Each job's texts are new, so that no cache answers for a worker."""
    words = f"{next(_JOBS)} " + "road " * 100
    items = [PAIR | {"id": n, "y": f"{n} {words}"} for n in range(ROWS)]
    return jobs.submit(http, "dichotomy", items=items)


def assert_finished_once(http, location):
    rows = jobs.result(http, location).json()["results"]
    assert [row["id"] for row in rows if "score" in row] == list(range(ROWS))
    assert http.get(location).json()["progress"] == {"done": ROWS, "total": ROWS, "failed": 0}


def refusal(http, method, route, **options):
    """The detail of a 503. The fault lasts until it has come, so only a deadline can bring it."""
    response = http.request(method, route, **options)
    assert response.status_code == 503, response.text
    return response.json()["detail"]


@pytest.fixture
def fleet(tiny_models):
    """The settings that an API and its workers share, apart from the database."""
    with servers.redis_server() as url:
        yield {"checkpoints": tiny_models, "redis_url": url, "threads": 1}


def test_every_accepted_job_finishes_whole_whatever_dies(postgres, tiny_models):
    api_port, redis_port = servers.free_port(), servers.free_port()
    settings = {
        "checkpoints": tiny_models,
        "database_url": postgres.new_database(),
        "redis_url": f"redis://127.0.0.1:{redis_port}",
        "deadline_seconds": 20,
        "threads": 1,
    }
    statuses, stop, accepted = Counter(), threading.Event(), []

    def keep_asking():
        while not stop.wait(0.05):
            # Only the API's own death may break a connection, and nothing may time out.
            with suppress(httpx.NetworkError, httpx.RemoteProtocolError):
                statuses[caller.post("/dichotomy", json=PAIR).status_code] += 1

    def is_busy():
        """A job that has ended between two looks is followed by another."""
        if caller.get(accepted[-1]).json().get("finished_at"):
            accepted.append(submit(caller))
        with psycopg.connect(settings["database_url"]) as connection:
            query = "select count(*) from chunks where not finished and size > 0 and attempts = 1"
            return connection.execute(f"{query} and job = %s", [accepted[-1][6:]]).fetchone()[0]

    def busy():
        accepted.append(submit(caller))
        servers.wait_until(is_busy)

    def recovered():
        servers.wait_until(lambda: caller.post("/dichotomy", json=PAIR).is_success)

    with ExitStack() as stack:
        broker = stack.enter_context(ExitStack())
        broker.enter_context(servers.redis_server(redis_port))
        api = stack.enter_context(servers.api_server(port=api_port, **settings))
        caller = stack.enter_context(servers.http_client(api_port, shared=True))
        worker = stack.enter_context(servers.worker(caller, **settings))
        pool = stack.enter_context(ThreadPoolExecutor(3))
        stack.callback(stop.set)
        load = [pool.submit(keep_asking) for _ in range(3)]

        busy()
        worker.kill()
        with servers.worker(caller, **settings):
            busy()
            api.process.kill()
            api.process.wait()
            with servers.api_server(port=api_port, **settings):
                busy()
                broker.close()
                assert caller.post("/dichotomy", json=PAIR).status_code == 503
                broker.enter_context(servers.redis_server(redis_port))
                recovered()

                busy()
                postgres.stop()
                down = [
                    caller.post("/dichotomy", json=PAIR),
                    caller.get("/readyz"),
                    caller.get("/jobs"),
                ]
                postgres.start()
                assert [each.status_code for each in down] == [503] * 3
                recovered()

                for location in accepted:
                    assert_finished_once(caller, location)
                stop.set()
                assert [each.result() for each in load] == [None] * 3
    assert statuses[200]
    assert set(statuses) <= {200, 503, 504}


def test_every_accepted_job_finishes_once_whatever_freezes(postgres, fleet):
    fleet["database_url"] = postgres.new_database()

    def sessions(condition):
        others = "select pid from pg_stat_activity where datname = %s and pid != pg_backend_pid()"
        return set(watcher.execute(f"{others} and {condition}", [watcher.info.dbname]))

    def freeze_with_the_lock(worker):
        """Its wait for the lock may run out just before it freezes. Then it gets another go."""
        while True:
            with ExitStack() as attempt:
                servers.wait_until(lambda: sessions("wait_event_type = 'Lock'"))
                attempt.enter_context(servers.frozen(worker))
                rival.rollback()  # The frozen worker's transaction gets the lock.
                servers.wait_until(lambda: not sessions(_RUNNING))
                if not rival.execute("select 1 from jobs for update skip locked").fetchall():
                    rival.rollback()
                    return attempt.pop_all()

    with ExitStack() as stack:
        http = stack.enter_context(servers.api_server(shared=True, **fleet))
        watcher, rival = (
            stack.enter_context(psycopg.connect(fleet["database_url"], autocommit=each))
            for each in (True, False)
        )
        held = submit(http)
        rival.execute("select from jobs for update")
        first = stack.enter_context(servers.worker(http, **fleet))
        with ExitStack() as second, freeze_with_the_lock(first):
            deleting = stack.enter_context(ThreadPoolExecutor()).submit(
                refusal, http, "DELETE", held
            )
            second.enter_context(servers.worker(http, **fleet))
            assert "holding a lock" in deleting.result()
            assert_finished_once(http, held)

        interrupted = submit(http)  # For the first worker, which has thawed.
        servers.wait_until(lambda: http.get(interrupted).json()["status"] != "queued")
        with postgres.frozen(), ThreadPoolExecutor(90) as crowd:
            routes = ["/readyz", "/jobs", interrupted] * 30
            details = crowd.map(lambda route: refusal(http, "GET", route), routes)
            assert all("not answering" in detail for detail in details)
            assert http.get("/healthz").is_success
        servers.wait_until(lambda: http.get("/readyz").is_success)
        with redis.from_url(fleet["redis_url"]) as connection:
            server = psutil.Process(connection.info()["process_id"])
        with servers.frozen(server), ThreadPoolExecutor(90) as crowd:
            details = crowd.map(lambda _: refusal(http, "POST", "/dichotomy", json=PAIR), range(90))
            assert all("Redis" in detail for detail in details)
        servers.wait_until(lambda: http.post("/dichotomy", json=PAIR).is_success)
        for location in (held, interrupted):
            assert_finished_once(http, location)


def test_every_accepted_job_finishes_once_after_a_full_disk(fleet, tmp_path, monkeypatch):
    with ExitStack() as stack:
        disk = stack.enter_context(servers.small_disk(40))
        for name in ("postgres", "temporary"):
            (disk / name).mkdir()
        postgres = stack.enter_context(servers.Postgres())
        fleet["database_url"] = postgres.new_database(disk / "postgres")
        with monkeypatch.context() as patch:
            patch.setenv("TMPDIR", str(disk / "temporary"))
            http = stack.enter_context(servers.api_server(**fleet))
        accepted, log = submit(http), tmp_path / "worker.log"
        with pytest.raises(OSError, match="No space"):
            (disk / "filler").write_bytes(bytes(40 * 2**20))

        body = {"task": "dichotomy", "input": {"items": [PAIR]}}
        upload = {"data": {"task": "argument-structure"}, "files": {"file": ("a.txt", b"Go.")}}
        assert "TMPDIR" in refusal(http, "POST", "/jobs", json=body)
        assert "TMPDIR" in refusal(http, "POST", "/jobs", **upload)
        assert "TMPDIR" in refusal(http, "GET", "/readyz")
        examples = {"model": "doge", "examples": [PAIR | {"relation": "opposed"}]}
        assert "Postgres server is full" in refusal(http, "POST", "/examples", json=examples)

        options = {
            "env": servers.environment(**fleet),
            "stderr": stack.enter_context(log.open("w")),
        }
        worker = stack.enter_context(servers.running(servers.ANTILOGY, "worker", **options))
        servers.wait_until(lambda: "Postgres server is full" in log.read_text(), process=worker)
        (disk / "filler").unlink()
        assert_finished_once(http, accepted)
        assert len(http.get("/jobs").json()["items"]) == 1
        servers.wait_until(lambda: http.get("/readyz").is_success)


_FAULTY_WORKER = """
import pathlib, time
from antilogy.cli.app import main
from antilogy.runtime.onnx_backend import OnnxBackend
run = OnnxBackend.run
OnnxBackend.run = lambda *given: {fault} if pathlib.Path({trigger!r}).exists() else run(*given)
main()
"""


def test_a_worker_whose_model_breaks_or_hangs_exits(fleet, tmp_path):
    fleet["deadline_seconds"], trigger = 3, tmp_path / "trigger"
    with servers.api_server(**fleet) as http, ExitStack() as stack:
        workers = []
        for fault in ("1 / 0", "time.sleep(600)"):
            program = (
                sys.executable,
                "-c",
                _FAULTY_WORKER.format(fault=fault, trigger=str(trigger)),
            )
            workers.append(stack.enter_context(servers.worker(http, program=program, **fleet)))
        servers.wait_until(lambda: "antilogy_workers 2.0" in http.get("/metrics").text)
        trigger.touch()
        accepted = submit(http)
        assert [worker.wait(200) for worker in workers] == [1, 1]
        assert http.get(accepted).json()["progress"]["failed"] == 0
        servers.wait_until(lambda: "antilogy_workers 0.0" in http.get("/metrics").text)


def resident_bytes(process):
    return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * 4096


@pytest.mark.skipif(not Path("/proc").is_dir(), reason="memory is read from /proc")
def test_bursts_past_the_limit_get_429_and_leave_memory_flat(postgres, tiny_models):
    def ask(number):
        texts = [f"{number} {n} " + "road " * 150 for n in range(2)]
        return http.post("/embeddings", json={"context": "a", "texts": texts}).status_code

    with servers.redis_server() as url, ThreadPoolExecutor(90) as pool:
        settings = {"checkpoints": tiny_models, "redis_url": url, "queue_limit": 4}
        settings["database_url"] = postgres.new_database()
        with servers.api_server(shared=True, **settings) as http, servers.worker(http, **settings):
            statuses, memory = Counter(), []
            for _ in range(4):
                statuses.update(pool.map(ask, range(200)))
                memory.append(resident_bytes(http.process))
    assert set(statuses) == {200, 429}
    assert memory[-1] - memory[0] < 15e6
