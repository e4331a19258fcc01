"""A checkpoint of format 2, with the gist head that no network has."""

from pathlib import Path

import pytest

from antilogy.client import Client
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.training.retraining.recipes import retraining_recipe
from antilogy.training.run import fit, read_dataset

STORED = Path(__file__).parents[1] / "fixtures/format-2/doge"
SCORE = 0.7776768790755384
"""From the release that trained it."""


def score(folder, home, backend):
    with Client(checkpoints={"doge": folder}, home=home, backend=backend) as client:
        return client.dichotomy("We should build the park", "It is good", "It costs").score


@pytest.mark.parametrize("backend", ["onnx", "torch"])
def test_it_gives_the_score_that_it_gave(backend, tmp_path):
    assert score(STORED, tmp_path, backend) == pytest.approx(SCORE, abs=1e-4)


def test_it_can_be_retrained(data, tmp_path):
    parent = Checkpoint.open(STORED)
    recipe = retraining_recipe(parent.manifest, ["optimiser.most_steps=1"])
    datasets = [read_dataset(entry, data, recipe) for entry in recipe.data]
    fit(recipe, datasets, [], tmp_path / "run", parent, is_retraining=True)
    assert score(tmp_path / "run", tmp_path, "onnx") == pytest.approx(SCORE, abs=0.1)
