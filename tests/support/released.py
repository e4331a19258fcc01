"""What the first release answered, as `surface.py` described it at that commit."""

import json
from pathlib import Path

import pytest

RELEASE = Path(__file__).parents[1] / "fixtures/release-1"


def stored(name):
    return json.loads((RELEASE / f"{name}.json").read_text())


def unranked(node):
    """Counter-arguments in the order sent. Their strength now comes from the sentence encoder."""
    if isinstance(node, dict):
        return {key: unranked(own) for key, own in node.items() if key not in ("strength", "rank")}
    if not isinstance(node, list) or not node:
        return node
    if all(isinstance(own, dict) for own in node):
        ranks = [place for place, name in node[0].items() if name in ("strength", "rank")]
        if ranks:  # It is a table, and this is its header.
            node = [node[0], *sorted(node[1:], key=lambda row: row["0"])]
            node = [row | dict.fromkeys(ranks) for row in node]
        elif all("strength" in own for own in node):
            node = sorted(node, key=lambda own: own["index"])
    return [*map(unranked, node)]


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
