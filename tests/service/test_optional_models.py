"""Models that are fetched only when asked for, and what a manifest says of languages."""

import json
import shutil
import threading

import pytest
from fastapi.testclient import TestClient

from antilogy.api import app
from antilogy.client import Client
from antilogy.core.errors import SetupError
from antilogy.core.settings import Settings
from antilogy.jobs.engine import Engine
from antilogy.runtime import compiling
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.store import store as stores
from antilogy.store.store import Store
from support import jobs
from support.servers import wait_until

GERMAN = "Die Stadt sollte endlich mehr sichere Radwege für unsere Kinder bauen."
POLISH = "Miasto powinno wreszcie zbudować więcej bezpiecznych ścieżek rowerowych dla dzieci."
PAIR = {"context": "Parks", "x": "It is good", "y": "It is bad"}


def changed(folder, to, **fields):
    shutil.copytree(folder, to)
    manifest = json.loads((to / "manifest.json").read_text())
    (to / "manifest.json").write_text(json.dumps(manifest | fields))
    return to


@pytest.fixture
def served(checkpoints, tmp_path):
    """With a doge for German, which has an encoder of its own."""
    encoder = changed(checkpoints["encoder"], tmp_path / "encoder", settings={"max_tokens": 64})
    fields = {"languages": ["en", "de"], "encoder": "wide-encoder", "adapter_scale": 2.01}
    wide = changed(checkpoints["doge"], tmp_path / "doge", **fields)
    verifier = changed(checkpoints["verifier"], tmp_path / "verifier", adapter_scale=2)
    return checkpoints | {"wide": wide, "wide-encoder": encoder, "verifier-multilingual": verifier}


def built(home, served):
    digests = {path.name.partition("-")[0] for path in home.glob("built/*") if path.is_dir()}
    return {name for name, at in served.items() if Checkpoint.open(at).manifest.digest in digests}


def test_only_the_preloaded_are_built_at_the_start(served, home):
    settings = Settings(checkpoints=served, preload="wide")
    with Store(settings) as store:
        Engine(store, settings, limit=1).close()
        assert built(home, served) == {"wide", "wide-encoder", "verifier-multilingual"}
        with pytest.raises(SetupError, match="ANTILOGY_PRELOAD holds wid: "):
            Engine(store, Settings(preload="wid"), limit=1)


def test_a_users_model_keeps_a_name_that_a_later_release_bundles(checkpoints, monkeypatch, caplog):
    Store(Settings(checkpoints=checkpoints | {"later": checkpoints["ecase"]})).database.close()
    monkeypatch.setattr(stores, "bundled", lambda: {"later": checkpoints["doge"]})
    with Store(Settings()) as store:
        assert store.registry.describe("later").task == "ecase"
    assert "another model has its name" in caplog.text


def test_a_request_that_outwaits_a_build_is_told_to_come_back(served, monkeypatch):
    released, real = threading.Event(), compiling.compile_into
    settings = Settings(checkpoints=served, preload="doge", deadline_seconds=4)
    with app._components(settings) as components:
        http = TestClient(app.create_app(components), base_url="http://localhost")
        monkeypatch.setattr(compiling, "compile_into", lambda *a: released.wait(120) and real(*a))
        job = jobs.submit(http, "dichotomy", items=[PAIR], model="wide")
        response = http.post("/dichotomy", json=PAIR | {"model": "wide"})
        assert (response.status_code, response.headers["Retry-After"]) == (503, "5")
        assert "wide is still being fetched and built" in response.json()["detail"]
        released.set()
        wait_until(lambda: http.post("/dichotomy", json=PAIR | {"model": "wide"}).is_success)
        assert jobs.result(http, job).json()["model"]["name"] == "wide"


def test_jobs_that_wait_for_a_model_say_why_and_hold_up_no_other(served, monkeypatch):
    released, real, failures = threading.Event(), compiling.compile_into, ["The hub is away."]

    def slowly(*arguments):
        released.wait(120)
        if failures:
            raise SetupError(failures[0])
        return real(*arguments)

    def waiting():
        return {http.get(job).json()["waiting"] for job in stalled}

    monkeypatch.setattr("antilogy.jobs.waiting._RETRY_SECONDS", 0.2)
    with app._components(Settings(checkpoints=served, preload="doge")) as components:
        http = TestClient(app.create_app(components), base_url="http://localhost")
        monkeypatch.setattr(compiling, "compile_into", slowly)
        stalled = [jobs.submit(http, "dichotomy", items=[PAIR], model="wide") for _ in range(3)]
        wait_until(lambda: waiting() == {"The model wide is being downloaded and built."})
        assert jobs.result(http, jobs.submit(http, "dichotomy", items=[PAIR])).is_success
        assert "antilogy_jobs_waiting_for_models 3.0" in http.get("/metrics").text
        released.set()
        wait_until(lambda: waiting() == {"The model wide cannot be loaded. The hub is away."})
        failures.clear()
        assert all(jobs.result(http, job).is_success for job in stalled)
        assert waiting() == {None}


def test_warnings_and_the_encoder_follow_the_models_languages(served, home):
    with Client(checkpoints=served, precision="fp32") as client:
        english = client.polarization("Parks", [GERMAN])
        assert "doge reads only English. Use the model doge-multilingual." in english.warnings[-1]
        assert english.model.precision == "fp32"
        assert not client.dichotomy("Parks", GERMAN, "It is bad", model="wide").warnings
        (warning,) = client.dichotomy("Parks", POLISH, GERMAN, model="wide").warnings
        assert "not English or German is in the first statement (x). wide has not" in warning
        assert client.argument_structure(GERMAN).warnings[0].endswith("ecase reads only English.")
        assert "wide-encoder" not in built(home, served)
        client.themes([GERMAN, "It is good"], model="wide")
        assert "wide-encoder" in built(home, served)
        client.evidence(["It is good"], [{"id": 1, "text": "It is good"}], model="wide")
        assert {"verifier", "verifier-multilingual"} & built(home, served) == {
            "verifier-multilingual"
        }


def test_a_bare_pull_leaves_out_the_bundled_models_that_are_optional():
    with Store(Settings()) as store:
        usual = {model.name for model in store.usual_models()}
        assert usual == {"doge", "ecase", "encoder", "verifier"}
        assert store.registry.describe("doge-fast").task == "doge"
        wide = store.registry.resolve("doge-multilingual", "doge")
        assert store.registry.companion(wide, "encoder").name == "encoder-multilingual"
        assert store.registry.companion(wide, "verifier").name == "verifier-multilingual"
