"""How throughput grows with workers."""

from contextlib import ExitStack

from speed.callers import crowd
from speed.metered import fleet, simulated
from speed.timing import interleaved, ratios, show

_PAIR_SECONDS = 0.3


def real_workers(bench):
    inputs = [bench.some_pairs(bench.pairs) for _ in range(bench.rounds)]
    with ExitStack() as stack:
        one, two = (stack.enter_context(fleet(threads=1)) for _ in range(2))
        two.grow_to(2)
        contenders = {
            name: lambda pairs, http=made.http: crowd(http, "/dichotomy", pairs, clients=16)
            for name, made in (("one", one), ("two", two))
        }
        times = interleaved(contenders, inputs)
    show("two one-thread workers against one", ratios(times["one"], times["two"]), "×")


def simulation(bench):
    """Each worker could do 1 / _PAIR_SECONDS pairs a second if nothing else took time."""
    with simulated(_PAIR_SECONDS) as sleepers:
        for count in (1, 2, 4, 8, 16, 32):
            sleepers.grow_to(count)
            pairs = bench.some_pairs(32 * count)
            took = sleepers.cost(crowd, "/dichotomy", pairs, clients=4 * count).seconds
            show(f"{count} sleeping workers", [len(pairs) / took], " requests/s")
            show("  of what they could do", [100 * len(pairs) * _PAIR_SECONDS / count / took], "%")
