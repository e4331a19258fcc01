import json
import random

import pytest
import torch

from antilogy.client import Client
from antilogy.core.errors import DataError
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.training.corpora.examples import Group, Statement
from antilogy.training.doge.distillation import imitation_loss, moved
from antilogy.training.doge.trainee import DogeTrainee
from antilogy.training.pretrained import load_pretrained
from antilogy.training.recipe import Data, load_recipe
from antilogy.training.run import read_dataset, train
from support import tiny

WIDTHS = {"stance": 3, "pair": 3, "reason": 3, "same_point": 1, "embedding": 8, "point": 4}


def test_only_the_teachers_own_outputs_cost_nothing():
    torch.manual_seed(0)
    teacher = {name: torch.randn(5, width) for name, width in WIDTHS.items()}
    assert imitation_loss(teacher, teacher, 2).item() == pytest.approx(0, abs=1e-6)
    for name in WIDTHS:
        assert imitation_loss(teacher | {name: -teacher[name]}, teacher, 2) > 0.001


def test_moved_statements_lose_their_labels_and_find_a_near_context():
    group = Group("Close the street", (Statement("Buses would be slower", 1),))
    others = [group, Group("Plant more trees", ()), Group("Make buses free", ())]
    assert moved(group, others, random.Random(0)) == Group(
        "Make buses free", (Statement("Buses would be slower", None),)
    )


def test_a_student_learns_camps_from_text_without_labels(recipes, data, checkpoints, tmp_path):
    things = ["park", "road", "hall", "pool", "yard", "dock"]
    rows = [
        {"context": f"We should build the {thing}", "text": text}
        for thing in things
        for text in (f"The {thing} is good", "It is good", f"The {thing} is bad", "It is bad")
    ]
    tiny.write_lines(tmp_path / "unlabelled" / "train.jsonl", rows)
    teacher = f"distillation.teacher={json.dumps(str(checkpoints['doge']))}"
    changes = [teacher, "distillation.moved=0"]
    unlabelled = Data(corpus="unlabelled", path=str(tmp_path / "unlabelled"), repeat=3)
    recipe = load_recipe(recipes["doge"], changes)
    recipe = recipe.model_copy(update={"data": [unlabelled, Data(corpus="groups", repeat=0)]})
    train(recipe, data, tmp_path / "student")

    with Client(checkpoints=checkpoints | {"student": tmp_path / "student"}) as client:
        good, bad = client.polarization(
            "We should build the park", ["It is good", "It is bad"], model="student"
        ).statements
    assert good.stance > bad.stance + 0.3
    sources = Checkpoint.open(tmp_path / "student").manifest.sources
    assert "pairs" in [source.name for source in sources]  # Its teacher's.


def test_the_teacher_must_be_a_doge_model(recipes, data, checkpoints, tmp_path):
    teacher = f"distillation.teacher={json.dumps(str(checkpoints['ecase']))}"
    with pytest.raises(DataError, match="Name a doge model"):
        train(load_recipe(recipes["doge"], [teacher]), data, tmp_path)


def test_the_teacher_is_not_asked_about_a_skipped_corpus(recipes, data, checkpoints):
    teacher = f"distillation.teacher={json.dumps(str(checkpoints['doge']))}"
    recipe = load_recipe(recipes["doge"], [teacher, 'distillation.skip=["pairs"]'])
    datasets = [read_dataset(entry, data, recipe) for entry in recipe.data]
    trainee = DogeTrainee(recipe, load_pretrained(recipe.backbone, None), datasets)
    draws = [draw for step in trainee.steps(0) for draw in step]
    taught = [draw for draw in draws if draw.for_teacher]
    skipped = [draw for draw in draws if not draw.for_teacher]
    assert all(draw.direct for draw in skipped)
    assert not any(draw.direct for draw in taught)
    for step in ([taught[0], skipped[0]], skipped[:1]):
        assert trainee.objective(step) > 0
    with pytest.raises(DataError, match="skip names xstance"):
        load_recipe(recipes["doge"], [teacher, 'distillation.skip=["xstance"]'])
