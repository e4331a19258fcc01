"""An API and workers whose backends are metered, and what a piece of work costs each of them."""

import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import psutil
import redis

from speed.callers import answer_all, crowd
from speed.services import distributed
from speed.timing import cpu_seconds, seconds
from support import servers

_FIXTURES = Path(servers.__file__).parents[1] / "fixtures"
TINY = {name: _FIXTURES / "format-1" / name for name in ("doge", "ecase")}
TINY |= {name: _FIXTURES / "format-2" / name for name in ("encoder", "verifier")}
_STORES = {"redis-server": "Redis", "postgres": "Postgres"}


class Cost(NamedTuple):
    seconds: float
    busy: float
    """The share of those in which the first worker's backend had a batch in hand."""
    batches: float
    cpu: dict[str, float]
    """The CPU seconds of the `API`, the first `worker`, `Redis` and `Postgres`."""


class Fleet:
    def __init__(self, stack, flags, settings):
        self._stack, self._flags = stack, flags
        self._folder = Path(stack.enter_context(TemporaryDirectory()))
        before = set(psutil.Process().children())
        self.http, self._joining = stack.enter_context(distributed(**settings))
        started = set(psutil.Process().children()) - before
        self._stores = {_STORES[each.name()]: each for each in started if each.name() in _STORES}
        self.workers = []

    def grow_to(self, count):
        options = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
        options["env"] = servers.environment(**self._joining)
        options["env"]["PYTHONPATH"] = os.pathsep.join(sys.path)
        for number in range(len(self.workers), count):
            command = sys.executable, "-m", "speed.worker", self._folder / str(number), *self._flags
            self.workers.append(self._stack.enter_context(servers.running(*command, **options)))
        with redis.from_url(self._joining["redis_url"]) as connection:
            servers.wait_until(
                lambda: connection.scard("rq:workers") >= count, process=self.workers[-1]
            )

    def cost(self, action, *arguments, **options):
        """That of `action(http, *arguments, **options)`."""
        parts = {"API": self.http.process, "worker": self.workers[0]}
        parts |= self._stores

        def readings():
            return np.array([*np.fromfile(self._folder / "0"), *map(cpu_seconds, parts.values())])

        before = readings()
        took = seconds(lambda: action(self.http, *arguments, **options))
        busy, batches, *cpu = readings() - before
        return Cost(took, busy / took, batches, dict(zip(parts, cpu, strict=True)))

    def feeding(self, rows, requests):
        """Says how busy a worker keeps its backend, under a job of pairs and under a crowd."""
        crowd(self.http, "/dichotomy", rows[: len(requests) // 10], clients=64)  # To warm up.
        for name, count, cost in (
            ("A job", len(rows), self.cost(answer_all, rows)),
            ("64 clients", len(requests), self.cost(crowd, "/dichotomy", requests, clients=64)),
        ):
            yield (
                f"{name} kept the backend busy for {cost.busy:.0%} of the time, at "
                f"{count / cost.seconds:,.0f} pairs a second and {count / cost.batches:.1f} "
                f"a batch. The worker used {cost.cpu['worker'] / cost.seconds:.2f} cores."
            )


@contextmanager
def fleet(*flags, **settings):
    """It starts with one worker. `flags` are those of `speed.worker`."""
    with ExitStack() as stack:
        made = Fleet(stack, flags, settings)
        made.grow_to(1)
        yield made
        for process in made.workers:  # All at once, or each would be waited for in turn.
            process.terminate()


@contextmanager
def simulated(pair_seconds=0):
    """With tiny checkpoints, and backends that only sleep."""
    tiny = ",".join(f"{name}={folder}" for name, folder in TINY.items())
    with TemporaryDirectory() as home:
        settings = {"checkpoints": tiny, "home": home, "threads": 1, "precision": "fp32"}
        with fleet("--stand-in", 0, pair_seconds, **settings) as made:
            yield made
