import os
from pathlib import Path

import hypothesis
import pytest

from antilogy.client import Client
from antilogy.training.recipe import load_recipe
from antilogy.training.run import train
from support import servers, tiny

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("seeded")

_CORPORA = os.environ.get("ANTILOGY_TEST_CORPORA")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """No test sees the developer's own settings, or writes to their home."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("ANTILOGY_")]:
            patch.delenv(name)
        patch.setenv("ANTILOGY_HOME", str(folder))
        yield folder


@pytest.fixture(scope="session")
def corpora():
    if not _CORPORA:
        pytest.skip("ANTILOGY_TEST_CORPORA does not name a folder with the public corpora")
    return Path(_CORPORA)


@pytest.fixture(scope="session")
def cases():
    return Path(__file__).parent / "cases"


@pytest.fixture(scope="session")
def backbone(tmp_path_factory):
    return tiny.write_backbone(tmp_path_factory.mktemp("backbone"), "deberta-v2")


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    return tiny.write_data(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def recipes(tmp_path_factory, backbone):
    folder = tmp_path_factory.mktemp("recipes")
    return {task: str(tiny.write_recipe(folder, task, backbone)) for task in ("doge", "ecase")}


@pytest.fixture(scope="session")
def checkpoints(tmp_path_factory, recipes, data):
    folders = {task: tmp_path_factory.mktemp(task) for task in recipes}
    for task, folder in folders.items():
        train(load_recipe(recipes[task]), data, folder)
    return folders


@pytest.fixture(scope="session")
def tiny_models(checkpoints):
    """The value of ANTILOGY_CHECKPOINTS that serves the tiny models in place of the bundled."""
    return ",".join(f"{name}={folder}" for name, folder in checkpoints.items())


@pytest.fixture(scope="session")
def client(checkpoints):
    with Client(checkpoints=checkpoints) as made:
        yield made


@pytest.fixture(scope="session")
def http(tiny_models):
    with servers.api_server(checkpoints=tiny_models) as made:
        yield made
