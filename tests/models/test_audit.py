"""The intervals, on people's labels and a bundled model's stored answers to those rows."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from antilogy.analyses.audit import estimate, wilson

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/audit.py"))


@pytest.mark.parametrize("size", BENCHMARK["SIZES"])
def test_intervals_hold_the_share_and_are_narrower_than_the_samples_own(size):
    tables = (table for table in BENCHMARK["tables"]() if len(table.labels) > size)
    outcomes = [each for table in tables for each in BENCHMARK["simulate"](table, size, 100)]
    small = [each for each in outcomes if each.share == BENCHMARK["SMALL"]]
    for some in (outcomes, small):
        _, coverage, width, plain_width = np.mean(some, axis=0)
        assert coverage >= 0.93
        assert width <= plain_width


def test_a_model_that_is_always_wrong_leaves_the_samples_own_interval():
    found = np.arange(100) < 30
    ours = estimate(found, np.ones(100, bool), 1.0 - found, expected=0.2, rows=10_000)
    assert ours == pytest.approx(wilson(0.3, 100, unread=0.99))
