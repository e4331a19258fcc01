"""`antilogy worker`, with a meter on its backend, and perhaps a stand-in for that backend."""

import argparse
import threading
import time

import numpy as np

from antilogy.cli.serving import worker
from antilogy.inference import loading
from antilogy.runtime.onnx_backend import OnnxBackend

_REAL_ROWS = 200
_really_run, _batching_for = OnnxBackend.run, loading.batching_for


class Meter:
    """The seconds in which a batch was in hand, and the batches. Another process reads them."""

    def __init__(self, path):
        self._totals, self._lock = np.memmap(path, np.float64, "w+", shape=2), threading.Lock()
        self._in_hand, self._since, self._free_at = 0, 0.0, 0.0

    def __enter__(self):
        with self._lock:
            self._since = self._since if self._in_hand else time.monotonic()
            self._in_hand += 1

    def __exit__(self, *_):
        with self._lock:
            self._in_hand -= 1
            self._totals += (0 if self._in_hand else time.monotonic() - self._since, 1)

    def occupy(self, seconds):
        """Like a card, it begins a waiting batch the moment that the one before it ends."""
        with self._lock:
            self._free_at = end = max(self._free_at, time.monotonic()) + seconds
            self._totals += (seconds, 1)
        time.sleep(max(end - time.monotonic(), 0))


def metered(meter):
    def run(backend, inputs):
        with meter:
            return _really_run(backend, inputs)

    return run


def stand_in(meter, batch_seconds, pair_seconds):
    """It answers with the outputs of its first rows, so that the answers still vary."""
    known = {}

    def run(backend, inputs):
        ids, rows = inputs["input_ids"], known.get(backend, {})
        if seconds := batch_seconds + pair_seconds * len(ids) / 3:
            meter.occupy(seconds)
        if (count := len(next(iter(rows.values()), ()))) < _REAL_ROWS:
            found = _really_run(backend, inputs)
            known[backend] = {n: np.vstack([rows.get(n, a[:0]), a]) for n, a in found.items()}
            return found
        chosen = ids.sum(1) % count
        return {name: array.take(chosen, 0) for name, array in rows.items()}

    return run


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("meter", help="the file for the meter's readings")
    parser.add_argument("--stand-in", nargs=2, type=float, metavar=("BATCH_S", "PAIR_S"))
    parser.add_argument("--as-card", action="store_true", help="batch as on a CUDA card")
    options = parser.parse_args()
    meter = Meter(options.meter)
    OnnxBackend.run = stand_in(meter, *options.stand_in) if options.stand_in else metered(meter)
    if options.as_card:
        loading.batching_for = lambda family, _, settings: _batching_for(family, "cuda", settings)
    worker()


main()
