"""Clients that take as little as they can of the cores that the servers need."""

import json
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection


class Caller:
    def __init__(self, http):
        self._connection = HTTPConnection(http.base_url.host, http.base_url.port, timeout=600)
        self.close = self._connection.close

    def post(self, path, body):
        """The reply's headers."""
        headers = {"Content-Type": "application/json"}
        self._connection.request("POST", path, json.dumps(body).encode(), headers)
        response = self._connection.getresponse()
        content = response.read()
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}: {content[:300]}")
        return response.headers


def crowd(http, path, bodies, *, clients):
    """Each client sends its next request once its last is answered."""
    waiting = deque(bodies)

    def call(_):
        with closing(Caller(http)) as caller, suppress(IndexError):
            while True:
                caller.post(path, waiting.popleft())

    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(call, range(clients)))


@contextmanager
def job(http, pairs):
    """Its path."""
    started = http.post("/jobs", json={"task": "dichotomy", "input": {"items": pairs}})
    path = started.raise_for_status().headers["Location"]
    yield path
    http.delete(path)


def answer_all(http, pairs):
    """A job, up to its last row's answer. Storing the result needs no backend."""
    with job(http, pairs) as path:
        while http.get(path).json()["progress"]["done"] < len(pairs):
            time.sleep(0.1)


def whole_job(http, pairs):
    """From sending the rows to having every result."""
    with job(http, pairs) as path:
        _collect(http, path, len(pairs))


def whole_camps(http, context, statements):
    body = {"task": "polarization", "input": {"context": context, "statements": statements}}
    path = http.post("/jobs", json=body).raise_for_status().headers["Location"]
    _collect(http, path, len(statements), b'"model_camp"')


def whole_upload(http, lines):
    started = http.post("/jobs", files={"file": ("a.jsonl", lines)}, data={"task": "dichotomy"})
    _collect(http, started.raise_for_status().headers["Location"], lines.count(b"\n"))


def _collect(http, path, rows, field=b'"score"'):
    while not http.get(path).json()["finished_at"]:
        time.sleep(0.2)
    if http.get(f"{path}/result").raise_for_status().content.count(field) != rows:
        raise RuntimeError("Some of the job's rows failed")
