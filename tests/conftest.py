import logging
import os
from pathlib import Path
from uuid import uuid4

import hypothesis
import pytest

from antilogy.client import Client
from antilogy.core.settings import Settings
from antilogy.store.store import Store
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


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """With several processes, a file stays in one, and so does all that needs trained models."""
    for item in items:
        own = f"{item.path.parent.name}.{item.path.stem}"
        group = "trained" if "adapters" in item.fixturenames else own
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session", autouse=True)
def _no_settings():
    """No test sees the developer's own."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("ANTILOGY_")]:
            patch.delenv(name)
        if "PYTEST_XDIST_WORKER" in os.environ:  # Threads that spin would slow the other process.
            patch.setenv("ANTILOGY_THREADS", "1")
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.getbasetemp() / "homes" / uuid4().hex
    monkeypatch.setenv("ANTILOGY_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def corpora():
    if not _CORPORA:
        pytest.skip("ANTILOGY_TEST_CORPORA does not name a folder with the public corpora")
    return Path(_CORPORA)


@pytest.fixture(autouse=True)
def log_levels():
    """A command that runs in this process sets them, and would silence later tests' logs."""
    yield
    for name in list(logging.root.manager.loggerDict):
        if name.startswith("antilogy"):
            logging.getLogger(name).setLevel(logging.NOTSET)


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
def adapters(tmp_path_factory, recipes, data, checkpoints):
    """Tiny checkpoints, trained now."""
    from antilogy.training.recipe import load_recipe
    from antilogy.training.run import train

    folders = {task: tmp_path_factory.mktemp(task) for task in recipes}
    for task, folder in folders.items():
        train(load_recipe(recipes[task]), data, folder)
    return checkpoints | folders


@pytest.fixture(scope="session")
def checkpoints():
    """Tiny checkpoints of the first format, which have learnt the rules of `tiny.write_data`.

    The encoder is untrained and ignores word order, so texts are alike as far as they share words.
    """
    fixtures = Path(__file__).parent / "fixtures"
    trained = {task: fixtures / "format-1" / task for task in ("doge", "ecase")}
    return trained | {task: fixtures / "format-2" / task for task in ("encoder", "verifier")}


@pytest.fixture(scope="session")
def tiny_models(checkpoints):
    """The value of ANTILOGY_CHECKPOINTS that serves the tiny models in place of the bundled."""
    return ",".join(f"{name}={folder}" for name, folder in checkpoints.items())


@pytest.fixture(scope="session")
def client(checkpoints, tmp_path_factory):
    """Without a cache, which would hide what a batch does to an answer."""
    home = tmp_path_factory.mktemp("client")
    with Client(checkpoints=checkpoints, home=home, cache_bytes=0) as made:
        yield made


@pytest.fixture(scope="session")
def http(tiny_models, tmp_path_factory):
    with servers.api_server(checkpoints=tiny_models, home=tmp_path_factory.mktemp("http")) as made:
        yield made


@pytest.fixture(scope="session")
def postgres():
    with servers.Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def settings(request, checkpoints):
    """With an empty database of each kind."""
    url = (
        request.getfixturevalue("postgres").new_database() if request.param == "postgres" else None
    )
    return Settings(checkpoints=checkpoints, database_url=url)


@pytest.fixture
def store(settings):
    with Store(settings) as opened:
        yield opened
