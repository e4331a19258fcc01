import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from antilogy.core.errors import CheckpointError, ConflictError, InvalidInputError
from antilogy.core.settings import Settings
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.store.store import BUNDLED, Store
from support.variants import recalibrated


@pytest.fixture
def variant(checkpoints, tmp_path):
    return lambda n: recalibrated(checkpoints["doge"], tmp_path / str(n), neutral_bias=n)


def test_versions_are_numbered_and_the_same_weights_keep_theirs(store, variant):
    second, third = variant(2), variant(3)
    made = [store.registry.register("doge", each, "trained", 1) for each in (second, third, second)]
    assert [each.version for each in made] == [2, 3, 2]
    assert store.registry.resolve("doge").version == 1
    assert store.registry.resolve("doge:3") == made[1]
    shown = store.registry.describe("doge").versions[2]
    assert (shown.parent, shown.files) == (1, third.manifest.files)
    assert (shown.metrics, shown.sources) == (third.manifest.metrics, third.manifest.sources)


def test_rollbacks_walk_back_through_the_promotions(store, variant):
    registry = store.registry
    for number in (2, 3):
        registry.promote(
            "doge", registry.register("doge", variant(number), "trained").version, by="a"
        )
    assert [registry.rollback("doge", by="b") for _ in range(2)] == [2, 1]
    with pytest.raises(ConflictError, match="no earlier version"):
        registry.rollback("doge", by="b")
    assert [change.version for change in registry.describe("doge").history] == [1, 2, 3, 2, 1]


def test_a_promotion_over_a_version_that_has_moved_is_refused(store, variant):
    store.registry.register("doge", variant(2), "trained")
    with pytest.raises(ConflictError):
        store.registry.promote("doge", 2, by="a", over=7)


def test_a_newer_release_displaces_only_a_champion_that_nobody_chose(settings, variant):
    def champion_after_upgrade_to(folder):
        upgraded = settings.model_copy(
            update={"checkpoints": settings.checkpoints | {"doge": folder}}
        )
        with Store(upgraded) as store:
            return store.registry.resolve("doge").version

    first, second, third = (variant(number).folder for number in (1, 2, 3))
    assert [champion_after_upgrade_to(each) for each in (first, second, first)] == [1, 2, 2]
    with Store(
        settings.model_copy(update={"checkpoints": settings.checkpoints | {"doge": first}})
    ) as store:
        store.registry.rollback("doge", by="user")
        shutil.rmtree(first)
        assert store.registry.artifacts.get(store.registry.resolve("doge").digest)
    assert champion_after_upgrade_to(third) == 1


def test_a_damaged_version_is_not_promoted_until_it_is_registered_again(store, variant, home):
    info = store.registry.register("doge", checkpoint := variant(2), "trained")
    (home / "checkpoints" / info.digest / "weights.safetensors").write_bytes(b"torn")
    with pytest.raises(CheckpointError, match="damaged"):
        store.registry.promote("doge", 2, by="a")
    assert store.registry.resolve("doge").version == 1
    store.registry.register("doge", checkpoint, "registered")
    store.registry.promote("doge", 2, by="a")
    assert store.registry.resolve("doge") == info


@pytest.mark.parametrize("name", ["../up", "a:1", "", "ecase"])
def test_a_name_must_be_plain_and_for_one_task(store, checkpoints, name):
    with pytest.raises(InvalidInputError):
        store.registry.register(name, Checkpoint.open(checkpoints["doge"]), "trained")


def test_processes_that_start_together_register_once(settings):
    def start(_):
        with Store(settings) as store:
            return store.registry.describe("doge")

    with ThreadPoolExecutor(4) as pool:
        assert {(m.latest, len(m.history)) for m in pool.map(start, range(4))} == {(1, 1)}


def test_the_bundled_models_follow_a_move_of_the_checkpoint_store(store, settings, tmp_path):
    with Store(settings.model_copy(update={"artifacts": str(tmp_path)})) as moved:
        assert (tmp_path / moved.registry.resolve("doge").digest / "manifest.json").exists()


def test_the_multilingual_encoder_of_the_last_release_gives_way_to_one_of_128_tokens(tmp_path):
    name = "encoder-multilingual"
    released = shutil.copytree(BUNDLED / name, tmp_path / name)
    manifest = released / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"max_tokens": 128', '"max_tokens": 256'))
    with Store(Settings(checkpoints={name: released})) as store:
        old = store.registry.resolve(name)
    with Store(Settings()) as store:
        model = store.registry.describe(name)
        assert (model.aliases, model.window) == ({"champion": 2}, 128)
        assert store.registry.artifacts.get(old.digest)  # For the jobs that began with it.
