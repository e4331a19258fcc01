"""A worker whose backend only sleeps: python -m speed.sleeper SECONDS_FOR_A_PAIR."""

import sys
import time

from antilogy.cli.serving import worker
from antilogy.runtime.onnx_backend import OnnxBackend

pair_seconds, really_run, first_rows = float(sys.argv[1]), OnnxBackend.run, {}


def run(backend, inputs):
    if backend not in first_rows:
        first_rows[backend] = {name: rows[:1] for name, rows in really_run(backend, inputs).items()}
    sequences = len(inputs["input_ids"])
    time.sleep(pair_seconds * sequences / 3)
    return {name: row.repeat(sequences, 0) for name, row in first_rows[backend].items()}


OnnxBackend.run = run
worker()
