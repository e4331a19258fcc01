"""Start-up, memory, and how time and memory grow with the input."""

import json
import time
from contextlib import closing
from tempfile import TemporaryDirectory

from speed.callers import Caller, crowd, whole_job, whole_upload
from speed.metered import simulated
from speed.services import QUIET, embedded
from speed.timing import megabytes, peak_memory, seconds, show
from support import servers


def start_and_memory(bench):
    _ = bench.doge, bench.ecase
    starts = []
    with TemporaryDirectory() as scratch:
        store = {"database_url": f"sqlite:///{scratch}/db", "artifacts": scratch}
        for _ in range(1 + bench.rounds):
            started = time.perf_counter()
            with servers.api_server(**QUIET, **store) as http:
                http.get("/readyz").raise_for_status()
                starts.append(time.perf_counter() - started)
    show("a warm start, to ready", starts[1:], " s")
    with embedded() as http:
        show("resident memory with both models loaded", [megabytes(http.process)], " MB")
        with peak_memory(http.process) as peaks:
            crowd(http, "/dichotomy", bench.some_pairs(bench.pairs), clients=64)
            documents = [{"text": each.text} for each in bench.some_documents("abstrct", 16)]
            crowd(http, "/argument-structure", documents, clients=16)
        show("its peak under pairs and documents", peaks, " MB")


def length(bench):
    """The whole is timed between two halves of its tenths, so that a drift in speed cancels."""
    text = "\n\n".join(each.text for each in bench.some_documents("cdcp", 150))[:50_000]
    tenths, found = [text[start : start + 5000] for start in range(0, 50_000, 5000)], []
    with embedded() as http, closing(Caller(http)) as caller:

        def took(*texts):
            return sum(seconds(caller.post, "/argument-structure", {"text": t}) for t in texts)

        for _ in range(bench.rounds):
            before, whole, after = took(*tenths[:5]), took(text), took(*tenths[5:])
            found.append(whole / ((before + after) / 10))
    show("50,000 characters against 5,000", found, "× the time")


def rows(bench):
    pairs = bench.some_pairs(1000)
    with embedded() as http:
        before, many, after = (
            seconds(whole_job, http, given) for given in (pairs[:100], pairs, pairs[-100:])
        )
    show("1,000 rows against 100", [many / before, many / after], "× the time")
    _many_rows(bench)


def _many_rows(bench):
    """More rows than a CPU would finish in an hour, so this backend does no work."""
    pairs, times = bench.some_pairs(1000), []
    with simulated() as fleet:
        http, (worker,) = fleet.http, fleet.workers
        for count in (5_000, 50_000):
            rows = (pairs[n % len(pairs)] | {"context": str(n)} for n in range(count))
            table = "".join(f"{json.dumps(row)}\n" for row in rows).encode()
            with peak_memory(http.process, worker) as peaks:
                times.append(seconds(whole_upload, http, table))
            for name, peak in zip(("API", "worker"), peaks, strict=True):
                show(f"simulated, a file of {count:,} rows: the {name}'s peak", [peak], " MB")
    show("simulated, 50,000 rows against 5,000", [times[1] / times[0]], "× the time")
