"""The bundled doge models side by side: pairs and comments a second, and memory."""

from functools import partial

import psutil

from antilogy.store.store import bundled
from speed.bench import PROPOSAL
from speed.papers import Paper
from speed.services import embedded
from speed.throughput import PAPER
from speed.timing import interleaved, ratios, show

MODELS = [name for name in bundled() if name.startswith("doge")]


def speeds(bench):
    pairs = [bench.some_pairs(bench.pairs) for _ in range(bench.rounds)]
    parts = [bench.some_comments(bench.pairs) for _ in range(bench.rounds)]
    with embedded(preload=",".join(MODELS), max_loaded_models=6) as http:

        def post(route, field, fields, rows):
            http.post(route, json=fields | {field: rows}).raise_for_status()

        contenders = {m: partial(post, "/dichotomy/batch", "items", {"model": m}) for m in MODELS}
        contenders[PAPER] = Paper("google-bert/bert-base-uncased").pairs
        times = interleaved(contenders, pairs)
        sorters = {
            m: partial(post, "/polarization", "statements", {"model": m, "context": PROPOSAL})
            for m in MODELS
        }
        sorting = interleaved(sorters, parts)
    for name, found in times.items():
        show(name, ratios(list(map(len, pairs)), found), " pairs/s")
    for name in MODELS:
        show(f"{name} against {PAPER}", ratios(times[PAPER], times[name]), "×")
        show(name, ratios(list(map(len, parts)), sorting[name]), " comments/s")


def memory(bench):
    for preload in ("doge,ecase,encoder,verifier", "doge,ecase", "doge-fast"):
        with embedded(preload=preload) as http:
            body = {"items": bench.some_pairs(16), "model": preload.partition(",")[0]}
            http.post("/dichotomy/batch", json=body).raise_for_status()
            resident = psutil.Process(http.process.pid).memory_info().rss / 1e6
        show(f"resident with {preload}, after 16 pairs", [resident], " MB")
