"""Pairs and documents a second, against the papers' way and the bare backend."""

from contextlib import ExitStack
from functools import partial

from speed.bench import FAST, ONLY_FAST
from speed.callers import crowd, whole_job
from speed.papers import Paper
from speed.services import embedded, through_rq
from speed.timing import interleaved, ratios, seconds, show

PAPER, BARE = "the paper's way", "the bare backend"
BATCH, CROWD, JOB = "/dichotomy/batch", "/dichotomy, 64 clients", "a job, on a worker"


def pairs(bench):
    inputs = [bench.some_pairs(bench.pairs) for _ in range(bench.rounds)]
    bare = _bare(bench.doge, bench.pair_sequences, inputs)
    with ExitStack() as stack:
        http, on_rq = stack.enter_context(embedded()), stack.enter_context(through_rq())
        contenders = {
            PAPER: Paper("google-bert/bert-base-uncased").pairs,
            BATCH: partial(_batch, http),
            CROWD: partial(crowd, http, "/dichotomy", clients=64),
            BARE: bare,
            JOB: partial(whole_job, on_rq),
        }
        compared = [(BATCH, PAPER), (JOB, BARE), (BATCH, BARE), (CROWD, BARE)]
        if bench.doge.precision != bench.reduced:
            name = f"{BATCH} in {bench.reduced}"
            contenders[name] = partial(
                _batch, stack.enter_context(embedded(precision=bench.reduced))
            )
            compared += [(name, PAPER), (name, BATCH)]
        times = interleaved(contenders, inputs)
    _speeds(times, inputs, " pairs/s")
    for ours, theirs in compared:
        show(f"{ours} against {theirs}", ratios(times[theirs], times[ours]), "×")


def long_job(bench):
    """From sending its rows to having its result. The bare backend runs before it and after it."""
    fast = bench.loaded(FAST)

    def bare(pairs):
        return len(pairs) / seconds(fast.run, bench.pair_sequences(pairs, fast))

    rows = bench.many_pairs(int(bench.job_seconds * max(bare(bench.some_pairs(64)) for _ in "12")))
    with through_rq(**ONLY_FAST) as http:
        whole_job(http, bench.some_pairs(16))
        before, took, after = bare(rows[::7]), seconds(whole_job, http, rows), bare(rows[3::7])
    show(BARE, [before, after], " pairs/s")
    show(f"a job of {took:.0f} s", [rate := len(rows) / took], " pairs/s")
    show(f"the job against {BARE}", [100 * rate / before, 100 * rate / after], "%")


def documents(bench):
    paper, route = Paper("FacebookAI/roberta-base"), "/argument-structure"
    for corpus, count in (("cdcp", 8), ("abstrct", 4)):
        chosen = [each.propositions for each in bench.some_documents(corpus, count * bench.rounds)]
        inputs = [chosen[start :: bench.rounds] for start in range(bench.rounds)]
        bare = _bare(bench.ecase, bench.document_sequences, inputs)
        with embedded() as http:

            def ours(given, http=http):
                crowd(http, route, [{"propositions": each} for each in given], clients=len(given))

            times = interleaved({PAPER: paper.documents, route: ours, BARE: bare}, inputs)
        _speeds(times, inputs, f" {corpus} documents/s")
        show(f"{route} against {PAPER}", ratios(times[PAPER], times[route]), "×")


def _batch(http, items):
    http.post(BATCH, json={"items": items}).raise_for_status()


def _bare(loaded, sequences_of, inputs):
    """Runs sequences that were made beforehand."""
    ready = {id(given): sequences_of(given) for given in inputs}
    return lambda given: loaded.run(ready.get(id(given)) or sequences_of(given))


def _speeds(times, inputs, unit):
    for name, found in times.items():
        show(name, ratios(list(map(len, inputs)), found), unit)
