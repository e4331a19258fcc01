"""Many jobs, long documents and large uploads, on real Redis and Postgres."""

import json
import os
import select
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx
import psycopg
import pytest

from support import jobs, servers
from support.replies import close_to

UPLOAD_MIB = int(os.environ.get("ANTILOGY_TEST_UPLOAD_MIB", 16))
JSON = {"Content-Type": "application/json"}
SMALL = {"task": "embeddings", "input": {"context": "a", "texts": ["b"]}}


@pytest.fixture(scope="module")
def fleet(postgres, tiny_models, tmp_path_factory):
    with servers.redis_server() as url:
        yield {
            "checkpoints": tiny_models,
            "database_url": postgres.new_database(),
            "redis_url": url,
            "home": tmp_path_factory.mktemp("crowds"),
            "api_keys": "alice:a,bob:b",
            "threads": 1,
            "max_job_rows": 5000 * UPLOAD_MIB,
            "max_document_characters": 10**6,
        }


@pytest.fixture(scope="module")
def api(fleet):
    with servers.api_server(**fleet) as http:
        yield http


@pytest.fixture
def owners(api):
    with ExitStack() as stack:
        clients = [
            stack.enter_context(
                httpx.Client(
                    base_url=api.base_url, headers={"Authorization": f"Bearer {key}"}, timeout=600
                )
            )
            for key in "ab"
        ]
        yield clients
        for client in clients:
            for job in client.get("/jobs").json()["items"]:
                client.delete(f"/jobs/{job['id']}")


@pytest.fixture
def query(fleet):
    with psycopg.connect(fleet["database_url"], autocommit=True) as connection:
        yield lambda text: connection.execute(text).fetchall()


def test_twenty_jobs_get_no_more_rows_than_one(fleet, owners, query):
    alice, bob = owners
    for job, (owner, rows) in enumerate([(bob, 256)] * 20 + [(alice, 5000)]):
        texts = [f"{job:02} {row:04} " + "road " * 8 for row in range(rows)]
        jobs.submit(owner, "embeddings", context="Parks", texts=texts)

    def rows_done():
        done = dict(query("select owner, sum(done) from jobs group by owner"))
        return done if sum(done.values()) >= 4000 else None

    with servers.worker(alice, **fleet):
        done = servers.wait_until(rows_done)
    print(f"Rows done: {done}")
    assert min(done.values()) >= 0.4 * sum(done.values())


def test_long_documents_are_split_and_hold_up_no_small_job(fleet, owners, query):
    alice, _ = owners
    points = (
        f"We should build park {n} because it is good. But it costs {n}." for n in range(1500)
    )
    text = "\n\n".join(points)
    long = [jobs.submit(alice, "argument-structure", items=[{"text": text + end}]) for end in " ."]
    with servers.worker(alice, **fleet):
        servers.wait_until(lambda: query("select 1 from chunks where part_of = 0")[2:])
        assert jobs.result(alice, jobs.submit(alice, "embeddings", context="a", texts=[*"bcd"]))
        (first,) = jobs.result(alice, long[0]).json()["results"]
        ended = query("select task from jobs where status = 'succeeded' order by finished_at")
        alice.delete(long[1])
        direct = alice.post("/argument-structure", json={"text": text + " "}).json()
    assert ended[0] == ("embeddings",)
    assert query("select count(*) from chunks") == [(0,)]
    for name in ("propositions", "relations", "theses"):
        assert first[name] == close_to(direct[name])


@pytest.fixture
def added_megabytes(api):
    """The most that the API's memory has grown by since the test began."""
    folder = Path(f"/proc/{api.process.pid}")
    if not folder.is_dir():
        pytest.skip("memory is read from /proc")

    def peak():
        return int((folder / "status").read_text().partition("VmHWM:")[2].split()[0]) / 1000

    (folder / "clear_refs").write_text("5")
    before = peak()
    return lambda: peak() - before


def test_large_uploads_at_once_leave_memory_flat(owners, added_megabytes):
    alice, row = owners[0], json.dumps("The road is good. " * 14 + "Ü!").encode()
    rows = 2**20 // (len(row) + 1)

    def body():
        yield b'{"input": {"statements": ['
        yield from [(row + b",") * rows] * UPLOAD_MIB
        yield b'"last"], "context": "Parks"}, "task": "polarization"}'

    with ThreadPoolExecutor(4) as pool:
        made = list(pool.map(lambda _: alice.post("/jobs", content=body(), headers=JSON), range(4)))
    print(f"Four uploads of {UPLOAD_MIB} MiB added {added_megabytes():.0f} MB")
    assert [each.json()["progress"]["total"] for each in made] == [rows * UPLOAD_MIB + 1] * 4
    assert added_megabytes() < 50


def test_many_files_leave_memory_flat(owners, added_megabytes):
    files = [("file", (f"{number}.txt", bytes(900_000))) for number in range(100)]
    response = owners[0].post("/jobs", data={"task": "unknown"}, files=files)
    assert "task must be" in response.json()["detail"]
    assert added_megabytes() < 30


@pytest.mark.parametrize(
    ("start", "phrase"),
    [(b'"items": [', "rows or more"), (b'"items": [[', "too large"), (b'"other": [', "too large")],
)
def test_millions_of_empty_objects_are_refused_in_flat_memory(
    owners, added_megabytes, start, phrase
):
    body = b'{"task": "dichotomy", "input": {' + start + b"{}," * (49 * 2**20 // 3)
    response = owners[0].post("/jobs", content=body, headers=JSON)
    assert (response.status_code, phrase in response.json()["detail"]) == (413, True)
    assert added_megabytes() < 100


def begin_upload(http, route, sent):
    connection = socket.create_connection((http.base_url.host, http.base_url.port), timeout=200)
    head = f"POST {route} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    connection.sendall(f"{head}Content-Length: {2**23}\r\n\r\n".encode() + b" " * sent)
    return connection


def test_a_crowd_of_uploads_is_turned_away(tiny_models):
    with (
        servers.api_server(checkpoints=tiny_models, max_uploads=1, stall_seconds=600) as http,
        begin_upload(http, "/jobs", 2**20 + 1) as one,
        begin_upload(http, "/jobs", 2**20 + 1) as other,
    ):
        assert http.post("/jobs", json=SMALL).status_code == 202
        (refused,), _, _ = select.select([one, other], [], [], 200)
        assert refused.recv(12).endswith(b"429")


def test_a_stalled_body_is_closed_and_gives_up_its_turn(tiny_models):
    with servers.api_server(checkpoints=tiny_models, max_uploads=1, stall_seconds=4) as http:
        with (
            begin_upload(http, "/jobs", 2**21) as upload,
            begin_upload(http, "/dichotomy", 10) as direct,
        ):
            for each in (upload, direct):
                reply = each.makefile("rb").read()  # To its closing.
                assert (reply[9:12], b"ANTILOGY_STALL_SECONDS" in reply) == (b"408", True)
        large = json.dumps(SMALL) + " " * 2**21
        assert http.post("/jobs", content=large, headers=JSON).status_code == 202
