"""Pairs and documents a second, against the papers' way, a peer and the bare backend."""

from contextlib import ExitStack
from functools import partial

from speed import peer
from speed.callers import crowd, whole_job
from speed.papers import Paper
from speed.services import embedded, through_rq
from speed.timing import interleaved, ratios, show

PAPER, BARE, PEER = "the paper's way", "the bare backend", "the peer, 64 clients"
BATCH, CROWD, JOB = "/dichotomy/batch", "/dichotomy, 64 clients", "a job, on a worker"


def pairs(bench):
    inputs = [bench.some_pairs(bench.pairs) for _ in range(bench.rounds)]
    bare = _bare(bench.doge, bench.pair_sequences, inputs)
    with ExitStack() as stack:
        contenders = {PEER: stack.enter_context(peer.fastest(bench))} if bench.peer else {}
        http, on_rq = stack.enter_context(embedded()), stack.enter_context(through_rq())
        contenders |= {
            PAPER: Paper("google-bert/bert-base-uncased").pairs,
            BATCH: partial(_batch, http),
            CROWD: partial(crowd, http, "/dichotomy", clients=64),
            BARE: bare,
            JOB: partial(whole_job, on_rq),
        }
        compared = [(BATCH, PAPER), (CROWD, PEER), (JOB, BARE), (BATCH, BARE), (CROWD, BARE)]
        if bench.doge.precision != bench.reduced:
            name = f"{BATCH} in {bench.reduced}"
            contenders[name] = partial(
                _batch, stack.enter_context(embedded(precision=bench.reduced))
            )
            compared += [(name, PAPER), (name, BATCH)]
        times = interleaved(contenders, inputs)
    _speeds(times, inputs, " pairs/s")
    for ours, theirs in compared:
        if theirs in times:
            show(f"{ours} against {theirs}", ratios(times[theirs], times[ours]), "×")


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
