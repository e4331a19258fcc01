"""What one caller waits: on an idle service, beside a job, and with the cache on."""

import random
import re
import time
from contextlib import closing

import numpy as np

from speed.callers import Caller, job
from speed.services import embedded, through_rq
from speed.timing import ratios, seconds, show

_REQUESTS = 40


def direct(bench):
    _ = bench.doge
    for name, service in (("in one process", embedded), ("through RQ", through_rq)):
        with service() as http:
            added = [_added(bench, http) for _ in range(bench.rounds)]
            for what, values in zip(_ADDED, np.transpose(added), strict=True):
                show(f"{name}: {what}", values, " ms")
            if service is through_rq:
                _beside_a_job(bench, http)


_ADDED = ("a pair, median", "added to the bare backend's time", "spent outside the batch loop")


def _added(bench, http):
    rows = []
    with closing(Caller(http)) as caller:
        for pair in bench.some_pairs(_REQUESTS):
            bare = 1000 * seconds(bench.doge.run, bench.pair_sequences([pair]))
            started = time.perf_counter()
            timing = caller.post("/dichotomy", pair)["Server-Timing"]
            whole = 1000 * (time.perf_counter() - started)
            inside = float(re.search(r"inference;dur=([\d.]+)", timing)[1])
            rows.append((whole, whole - bare, whole - inside))
    return np.median(rows, 0)


def _beside_a_job(bench, http):
    idle, busy = [], []
    for _ in range(bench.rounds):
        pairs = bench.some_pairs(_REQUESTS)
        idle.append(_percentile(http, pairs))
        rows = [pair for _ in range(20) for pair in bench.some_pairs(1000)][: 10 * bench.pairs]
        with job(http, rows) as path:
            time.sleep(1)
            busy.append(_percentile(http, pairs))
            if http.get(path).json()["status"] != "running":
                raise RuntimeError("The job did not last. Raise --pairs.")
        time.sleep(4)  # For its worker to learn that it was cancelled.
    show("95th percentile, idle", idle, " ms")
    show("95th percentile, while a job runs", busy, " ms")
    show("the one against the other", ratios(busy, idle), "×")


def _percentile(http, pairs):
    rng, waits = random.Random(0), []
    with closing(Caller(http)) as caller:
        for pair in pairs:
            time.sleep(rng.uniform(0.02, 0.2))  # Or each would arrive at the start of a batch.
            waits.append(1000 * seconds(caller.post, "/dichotomy", pair))
    return np.percentile(waits, 95)


def cache(bench):
    again, another = [], []
    pairs = bench.some_pairs(40 * bench.rounds)
    with embedded(cache_bytes=2**26) as http, closing(Caller(http)) as caller:
        for start in range(bench.rounds):
            first, *others = pairs[start :: bench.rounds]
            shared = {"context": first["context"], "candidates": [each["x"] for each in others]}
            fresh, same, second = (
                seconds(caller.post, "/counterarguments", shared | {"statement": first[side]})
                for side in "xxy"
            )
            again.append(fresh / same)
            another.append(fresh / second)
    show("the same request again", again, "×")
    show("another statement against the same candidates", another, "×")
