import json
import subprocess
import sys
from pathlib import Path

import pytest

from antilogy.client import Client
from antilogy.core.errors import DataError
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.training import loop
from antilogy.training.recipe import Optimiser, load_recipe
from antilogy.training.run import train
from support import servers


def manifest(folder):
    return Checkpoint.open(folder).manifest


def test_adapters_learn_the_rule_of_their_data(adapters):
    assert manifest(adapters["doge"]).metrics["groups"]["opposition_auc"] > 80
    assert manifest(adapters["ecase"]).metrics["documents"]["link_f1"] == 100


@pytest.mark.parametrize("task", ["doge", "ecase"])
def test_a_resumed_run_matches_an_unbroken_one(task, recipes, data, adapters, tmp_path):
    recipe, save = load_recipe(recipes[task]), loop.Loop._save
    saves = []

    def save_and_die(self):
        saves.append(save(self))
        if len(saves) == 8:
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loop, "SAVE_SECONDS", -1)
        patch.setattr(loop.Loop, "_save", save_and_die)
        with pytest.raises(KeyboardInterrupt):
            train(recipe, data, tmp_path)
    with pytest.raises(DataError, match="unfinished run of another recipe"):
        train(load_recipe(recipes[task], ["seed=1"]), data, tmp_path)
    train(recipe, data, tmp_path)
    assert manifest(tmp_path) == manifest(adapters[task])


def test_the_same_command_runs_on_two_processes_and_registers(recipes, data, tiny_models, tmp_path):
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--no-python"]
    launch += ["--master-addr=127.0.0.1", f"--master-port={servers.free_port()}"]
    command = [servers.ANTILOGY, "train", recipes["ecase"], "--data", data, "--output", tmp_path]
    env = servers.environment(checkpoints=tiny_models) | {
        "ACCELERATE_USE_CPU": "true",
        "OMP_NUM_THREADS": "1",
    }
    result = subprocess.run([*launch, *command], env=env, capture_output=True, text=True)
    assert result.stdout.count("Registered ecase:2.") == 1, result.stderr
    assert manifest(tmp_path).metrics["documents"]["link_f1"] > 50


def test_a_full_fine_tune_needs_no_backbone(recipes, data, checkpoints, tmp_path):
    train(load_recipe(recipes["ecase"], ["adapter.rank=0", "optimiser.epochs=1"]), data, tmp_path)
    assert manifest(tmp_path).backbone.files == {}
    with Client(checkpoints=checkpoints | {"ecase": tmp_path}) as client:
        assert client.argument_structure("One. Two.", threshold=0).relations


def test_a_recipe_repeats_over_folds(recipes, data, tmp_path):
    overrides = ["repeat_over=folds", "folds=2", "optimiser.epochs=1"]
    train(load_recipe(recipes["ecase"], overrides), data, tmp_path)
    runs = [manifest(tmp_path / f"fold-{fold}") for fold in (0, 1)]
    assert [run.sources[0].examples for run in runs] == [4, 4]
    assert runs[0].data_fingerprint != runs[1].data_fingerprint


def test_a_finished_checkpoint_is_never_overwritten(recipes, data, checkpoints):
    with pytest.raises(DataError, match="already holds a checkpoint"):
        train(load_recipe(recipes["doge"]), data, checkpoints["doge"])


def test_the_card_comes_from_the_run(adapters):
    card = (adapters["ecase"] / "README.md").read_text()
    for phrase in (
        manifest(adapters["ecase"]).digest,
        "| documents |",
        "English",
        "not a person",
    ):
        assert phrase in card


def test_the_rate_rises_and_falls():
    shares = [loop.rate_share(step, 10, Optimiser(warmup=0.2)) for step in (0, 1, 2, 6, 9)]
    assert shares == [0.5, 1, 1, 0.5, 0.125]


def test_stages_that_lead_back_to_themselves_are_refused(recipes, data, tmp_path):
    path = tmp_path / "circle.toml"
    path.write_text(f"after = {json.dumps(str(path))}\n{Path(recipes['doge']).read_text()}")
    with pytest.raises(DataError, match="leads back to it"):
        train(load_recipe(str(path)), data, tmp_path / "run")


def test_a_second_stage_adds_heads_to_a_first_that_it_keeps(recipes, data, tmp_path):
    (first := tmp_path / "first.toml").write_text(
        Path(recipes["doge"])
        .read_text()
        .replace("relevance = true", "")
        .replace("epochs = 10", "epochs = 1")
    )
    changes = [f"after={json.dumps(str(first))}", "optimiser.epochs=1", "optimiser.most_steps=1"]
    train(load_recipe(recipes["doge"], changes), data, tmp_path / "run")
    before, after = (dict(Checkpoint.open(tmp_path / n).weights()) for n in ("run.first", "run"))
    assert {name.partition(".")[0] for name in after.keys() - before.keys()} == {
        "reason",
        "same_point",
    }
    (tmp_path / "run.first").rename(tmp_path / "other.first")
    with pytest.raises(DataError, match="another backbone, network, seed"):
        train(load_recipe(recipes["doge"], [*changes, "seed=1"]), data, tmp_path / "other")
