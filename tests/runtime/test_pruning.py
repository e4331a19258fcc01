import os
from contextlib import closing

from antilogy.core.settings import Settings
from antilogy.jobs.engine import Engine
from antilogy.runtime.pruning import prune
from antilogy.store.store import Store
from support.servers import wait_until


def make_builds(home, *names, is_old=True):
    """Oldest first."""
    for second, name in enumerate(names):
        (home / "built" / name / "model.onnx").mkdir(parents=True)
        os.utime(home / "built" / name, (second, second) if is_old else None)


def test_the_wanted_the_latest_and_the_unfinished_builds_stay(home):
    make_builds(
        home, "a-1-int8", "a-1-fp16", "b-1-int8", "c-1-int8.partial", "d-1-int8", "e-1-int8"
    )
    prune(home, {"a"})
    assert sorted(each.name[0] for each in (home / "built").iterdir()) == [*"aacde"]
    make_builds(home, "x-1-int8", "y-1-int8", "z-1-int8", is_old=False)
    prune(home, set())
    assert sorted(each.name[0] for each in (home / "built").iterdir()) == [*"cxyz"]


def test_a_worker_prunes_what_no_alias_stands_for(home, checkpoints):
    settings = Settings(checkpoints=checkpoints)
    with Store(settings) as store:
        aliased = f"{store.registry.resolve('doge').digest}-1-fp16"
        make_builds(home, aliased, "b-1-int8", "c-1-int8", "d-1-int8")
        with closing(Engine(store, settings, limit=1)):
            wait_until(lambda: not (home / "built/b-1-int8").exists())
    assert (home / "built" / aliased).exists()
