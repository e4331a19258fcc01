"""How throughput grows with workers, and what one API process and one Redis can carry."""

import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import redis

from speed.bench import QUIET, distributed, through_rq
from speed.callers import crowd, whole_job
from speed.timing import interleaved, ratios, seconds, show
from support import servers

_TINY = Path(servers.__file__).parents[1] / "fixtures/format-1"
_PAIR_SECONDS = 0.3


def real_workers(bench):
    inputs = [bench.some_pairs(bench.pairs) for _ in range(bench.rounds)]
    with ExitStack() as stack:
        one = stack.enter_context(through_rq(threads=1))
        two, joining = stack.enter_context(distributed(threads=1))
        for _ in range(2):
            stack.enter_context(servers.worker(two, **QUIET, **joining))
        _await_workers(joining, 2)
        contenders = {
            name: lambda pairs, http=http: crowd(http, "/dichotomy", pairs, clients=16)
            for name, http in (("one", one), ("two", two))
        }
        times = interleaved(contenders, inputs)
    show("two one-thread workers against one", ratios(times["one"], times["two"]), "×")


def simulation(bench):
    """Each worker could do 1 / _PAIR_SECONDS pairs a second if nothing else took time."""
    with simulated(workers=0, pair_seconds=_PAIR_SECONDS) as (http, add, workers):
        for count in (1, 2, 4, 8, 16, 32):
            add(count - len(workers))
            pairs = bench.some_pairs(32 * count)
            took = seconds(lambda: crowd(http, "/dichotomy", pairs, clients=4 * count))  # noqa: B023
            show(f"{count} sleeping workers", [len(pairs) / took], " requests/s")
            show("  of what they could do", [100 * len(pairs) * _PAIR_SECONDS / count / took], "%")


def ceiling(bench):
    """The processes share these cores, so each one's limit is taken from its own CPU time."""
    with simulated(workers=1, pair_seconds=0) as (http, _, (worker,)):
        children = psutil.Process().children()
        (queue,), (database,) = (
            [each for each in children if each.name().startswith(name)]
            for name in ("redis", "postgres")
        )
        parts = {"one API process": http.process, "one Redis": queue, "one worker": worker}
        parts["one core of Postgres"] = database
        found = {name: [] for name in ("all on this machine", *parts)}
        for _ in range(bench.rounds):
            pairs, before = bench.some_pairs(1000), list(map(_cpu_seconds, parts.values()))
            took = seconds(lambda: crowd(http, "/dichotomy", pairs, clients=64))  # noqa: B023
            used = [_cpu_seconds(p) - b for p, b in zip(parts.values(), before, strict=True)]
            for values, spent in zip(found.values(), (took, *used), strict=True):
                values.append(len(pairs) / spent)
        for name, values in found.items():
            show(name, values, " requests/s")
        rows = [each | {"context": str(n)} for n in range(5) for each in bench.some_pairs(1000)]
        show("a job, on one worker", [len(rows) / seconds(whole_job, http, rows)], " pairs/s")


@contextmanager
def simulated(*, workers, pair_seconds):
    """An API, a function that adds sleeping workers to it, and their processes."""
    with ExitStack() as stack:
        tiny = ",".join(f"{task}={_TINY / task}" for task in ("doge", "ecase"))
        home = stack.enter_context(TemporaryDirectory())
        settings = {"checkpoints": tiny, "home": home, "threads": 1, "precision": "fp32"}
        http, joining = stack.enter_context(distributed(**settings))
        options = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
        options["env"] = servers.environment(**joining)
        processes = []

        def add(count):
            for _ in range(count):
                command = (sys.executable, "-m", "speed.sleeper", pair_seconds)
                processes.append(stack.enter_context(servers.running(*command, **options)))
            _await_workers(joining, len(processes))

        add(workers)
        yield http, add, processes
        for process in processes:  # All at once, or each would be waited for in turn.
            process.terminate()


def _await_workers(settings, count):
    with redis.from_url(settings["redis_url"]) as connection:
        servers.wait_until(lambda: connection.scard("rq:workers") >= count)


def _cpu_seconds(process):
    family = [parent := psutil.Process(process.pid), *parent.children()]
    return sum(sum(each.cpu_times()[:4]) for each in family)
