"""What the service itself costs, with backends that do no work: all that a card would wait for."""

import sys
import time
from contextlib import contextmanager
from functools import partial

import tokenizers

from antilogy.runtime.checkpoint import Checkpoint
from speed.bench import FAST, ONLY_FAST, PROPOSAL
from speed.callers import crowd, whole_camps, whole_job
from speed.metered import TINY, fleet, simulated
from speed.timing import cpu_seconds, ratios, show
from support import servers

_ROWS, _REQUESTS, _WARMING = 3000, 1500, 256
_CARD = {"token_budget": 24_576, "precision": "int8", "preload": "doge,encoder"}
"""A card of 24 GiB. The precision is only that of the few batches that really run."""
_BATCH_SECONDS = 0.03
_ask = partial(crowd, path="/dichotomy", clients=64)


def jobs(bench):
    """Tiny checkpoints read letter by letter, so a CPU's batch holds about one sequence."""
    with simulated() as instant:
        _jobs(bench, instant, TINY["doge"])


def requests(bench):
    with simulated() as instant, _bare_route() as bare:
        rounds = [bench.many_pairs(_REQUESTS) for _ in range(bench.rounds)]
        for http in (instant.http, bare):
            _ask(http, bodies=bench.some_pairs(_WARMING))
        yardstick, costs = [], []
        for pairs in rounds:
            before = cpu_seconds(bare.process)
            _ask(bare, bodies=pairs)
            yardstick.append(cpu_seconds(bare.process) - before)
            costs.append(instant.cost(_ask, bodies=pairs).cpu)
    _rate("a bare FastAPI route: requests", _REQUESTS, yardstick)
    for part in costs[0]:
        spent = [max(cost[part], 0.01) for cost in costs]  # The clock's tick.
        _rate(f"{part}: requests", _REQUESTS, spent, yardstick * (part in ("API", "worker")))


def card(bench):
    """With `doge-fast`'s tokenizer and outputs, which are like `doge`'s, in a card's batches."""
    with _as_card(batch_seconds=0) as instant:
        _jobs(bench, instant, bench.checkpoint(FAST).folder)
        costs = [
            instant.cost(_ask, bodies=bench.many_pairs(_REQUESTS)) for _ in range(bench.rounds)
        ]
        _rate("direct requests", _REQUESTS, [cost.cpu["worker"] for cost in costs])


def feeding(bench):
    print(f"  With a stand-in that takes {1000 * _BATCH_SECONDS:.0f} ms for any batch:")
    with _as_card(_BATCH_SECONDS) as paced:
        for line in paced.feeding(bench.many_pairs(2 * _ROWS), bench.many_pairs(_REQUESTS)):
            print(f"  {line}", flush=True)


def _as_card(batch_seconds):
    return fleet("--as-card", "--stand-in", batch_seconds, 0, **(ONLY_FAST | _CARD))


def _jobs(bench, instant, folder):
    tokenizer = tokenizers.Tokenizer.from_file(str(Checkpoint.open(folder).tokenizer_file()))

    def tokenising(texts):
        started = time.thread_time()
        for text in texts:
            _ = tokenizer.encode(text, add_special_tokens=False).ids
        return time.thread_time() - started

    whole_job(instant.http, bench.some_pairs(_WARMING))
    whole_camps(instant.http, PROPOSAL, bench.some_comments(_WARMING))
    pairs, comments = [], []
    for _ in range(bench.rounds):
        rows, texts = bench.many_pairs(_ROWS), bench.many_comments(2 * _ROWS)
        yardstick = tokenising([text for row in rows for text in row.values()])
        pairs.append((instant.cost(whole_job, rows).cpu["worker"], yardstick))
        comments.append(
            (instant.cost(whole_camps, PROPOSAL, texts).cpu["worker"], tokenising(texts))
        )
    _rate("a job's pairs", len(rows), *zip(*pairs, strict=True))
    _rate("a job's comments, in camps", len(texts), *zip(*comments, strict=True))


def _rate(name, count, spent, yardstick=()):
    show(f"{name}, for each CPU second", [count / seconds for seconds in spent])
    if yardstick:
        show("  against the yardstick", [100 * share for share in ratios(yardstick, spent)], "%")


@contextmanager
def _bare_route():
    port = servers.free_port()
    with (
        servers.running(sys.executable, "-m", "speed.bare_route", port) as process,
        servers.http_client(port) as http,
    ):
        servers.wait_until(lambda: http.get("/docs").is_success, process=process)
        http.process = process
        yield http
