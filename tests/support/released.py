"""What the first release answered, as `surface.py` described it at that commit."""

import json
from pathlib import Path

import pytest

RELEASE = Path(__file__).parents[1] / "fixtures/release-1"


def stored(name):
    return json.loads((RELEASE / f"{name}.json").read_text())


def assert_kept(released, now, tolerance=0.001, path=""):
    """Objects may have gained keys, and nothing else may differ."""
    if isinstance(released, dict):
        assert isinstance(now, dict), path
        for key, value in released.items():
            assert key in now, f"{path}/{key} is gone"
            assert_kept(value, now[key], tolerance, f"{path}/{key}")
    elif isinstance(released, list):
        assert isinstance(now, list), path
        assert len(now) == len(released), path
        for index, pair in enumerate(zip(released, now, strict=True)):
            assert_kept(*pair, tolerance, f"{path}/{index}")
    else:
        is_float = isinstance(released, float)
        assert now == (pytest.approx(released, abs=tolerance) if is_float else released), path
