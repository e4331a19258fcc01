import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import psycopg
import pytest

from support import jobs, servers

PAIR = {"context": "We should build the park", "x": "It is good", "y": "It is bad"}
ROWS = 1000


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

    def chunks_in_hand():
        with psycopg.connect(settings["database_url"]) as connection:
            query = "select count(*) from chunks where not finished and size > 0 and attempts = 1"
            return connection.execute(f"{query} and job = %s", [accepted[-1][6:]]).fetchone()[0]

    def busy():
        items = [PAIR | {"id": n, "y": f"{n} " + "road " * 100} for n in range(ROWS)]
        accepted.append(jobs.submit(caller, "dichotomy", items=items))
        servers.wait_until(chunks_in_hand)

    def recovered():
        servers.wait_until(lambda: caller.post("/dichotomy", json=PAIR).is_success)

    with ExitStack() as stack:
        redis = stack.enter_context(ExitStack())
        redis.enter_context(servers.redis_server(redis_port))
        api = stack.enter_context(servers.api_server(port=api_port, **settings))
        caller = stack.enter_context(httpx.Client(base_url=api.base_url, timeout=40))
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
                redis.close()
                assert caller.post("/dichotomy", json=PAIR).status_code == 503
                redis.enter_context(servers.redis_server(redis_port))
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
                    rows = jobs.result(caller, location).json()["results"]
                    assert [row["id"] for row in rows if "score" in row] == list(range(ROWS))
                stop.set()
                assert [each.result() for each in load] == [None] * 3
    assert statuses[200]
    assert set(statuses) <= {200, 503, 504}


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
        with servers.api_server(**settings) as http, servers.worker(http, **settings):
            statuses, memory = Counter(), []
            for _ in range(4):
                statuses.update(pool.map(ask, range(200)))
                memory.append(resident_bytes(http.process))
    assert set(statuses) == {200, 429}
    assert memory[-1] - memory[0] < 15e6
