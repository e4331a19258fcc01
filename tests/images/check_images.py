"""`make images`: builds the images, and runs the compose file's services in them.

Its name keeps it out of `make test`. Redis and Postgres run on the host, and the models are tiny.
"""

import subprocess
import tempfile
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import httpx
import pytest

from support import jobs, servers
from support.compose import configuration
from support.containers import find_engine

PAIR = {"context": "We should build the park", "x": "It is good", "y": "It is bad"}
FIXTURES = Path(__file__).parents[1] / "fixtures"


class Deployment(ExitStack):
    def __init__(self, postgres, checkpoints):
        super().__init__()
        self._engine, self._services = find_engine(), configuration()
        self.port = servers.free_port()
        self._image = cache(self._engine.build)  # Tests chosen with -k may need only one.
        self._postgres = postgres
        self._tiny = ",".join(
            f"{name}=/fixtures/{folder.relative_to(FIXTURES)}"
            for name, folder in checkpoints.items()
        )

    def __enter__(self):
        # The containers' user may leave files that this one cannot delete.
        data = Path(self.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        data.chmod(0o777)
        self._volumes = {"/data": data, "/fixtures:ro": FIXTURES}
        self._settings = {
            "ANTILOGY_DATABASE_URL": self._postgres.new_database(),
            "ANTILOGY_REDIS_URL": self.enter_context(servers.redis_server()),
            "ANTILOGY_HOST": "127.0.0.1",
            "ANTILOGY_PORT": self.port,
            "ANTILOGY_CHECKPOINTS": self._tiny,
            "HF_HUB_OFFLINE": 1,
        }
        return self

    def start(self, name):
        return self.enter_context(self._container(name, self._services[name]["command"]))

    def run(self, name, *command):
        with self._container(name, command, stdout=subprocess.PIPE, text=True) as process:
            output, _ = process.communicate()
        assert process.returncode == 0, output
        return output

    def check_health(self, name):
        self.run(name, *self._services[name]["healthcheck"]["test"][1:])

    def _container(self, name, command, **streams):
        service = self._services[name]
        image = self._image(service["build"]["target"])
        settings = service["environment"] | self._settings
        return self._engine.container(image, command, settings, self._volumes, **streams)


@pytest.fixture(scope="module")
def deployment(postgres, checkpoints):
    with Deployment(postgres, checkpoints) as made:
        assert made.start("migrate").wait() == 0
        yield made


@pytest.fixture(scope="module")
def api(deployment):
    deployment.start("api")
    worker = deployment.start("worker")
    with httpx.Client(base_url=f"http://127.0.0.1:{deployment.port}", timeout=120) as http:
        servers.wait_until(lambda: http.get("/readyz").is_success, process=worker)
        yield http


@pytest.mark.parametrize("service", ["api", "trainer"])
def test_it_runs_as_its_own_user_in_a_folder_that_it_can_write_to(deployment, service):
    assert deployment.run(service, "sh", "-c", "touch ./file && id -un") == "antilogy\n"


def test_the_bundled_models_are_whole(deployment):
    alone = [
        "env",
        "-u",
        "ANTILOGY_CHECKPOINTS",
        "-u",
        "ANTILOGY_DATABASE_URL",
        "ANTILOGY_HOME=/tmp",
    ]
    assert "ecase" in deployment.run("api", *alone, "antilogy", "models", "list")


def test_both_main_routes_answer(api, deployment):
    assert api.post("/dichotomy", json=PAIR).json()["relation"] == "opposed"
    document = {"text": "We should build the park because it is good.", "threshold": 0}
    assert len(api.post("/argument-structure", json=document).json()["relations"]) == 1
    for route in ("/", "/docs", "/static/docs/swagger-ui-bundle.js"):
        assert api.get(route).is_success
    deployment.check_health("api")
    assert "All is well" in deployment.run("worker", "antilogy", "doctor")


def test_a_job_finishes(api):
    form = {"task": "polarization", "options": '{"context": "We should build the park"}'}
    made = api.post("/jobs", data=form, files={"file": ("a.csv", "Comment\nIt is good\nIt is bad")})
    rows = jobs.result(api, made.headers["Location"]).json()["statements"]
    assert [row["camp"] for row in rows] == ["for", "against"]


def test_a_scheduled_retraining_gives_a_new_champion(api, deployment):
    examples = [
        PAIR | {"context": f"{PAIR['context']} {n}", "relation": "aligned"} for n in range(40)
    ]
    api.post("/examples", json={"model": "doge", "examples": examples}).raise_for_status()
    options = ["--model", "doge", "--cron", "* * * * * */5", "--promote", "--min-held-out", "5"]
    # A tiny model is at chance on the probes, and needs a high rate.
    options += ["--tolerance=100", "--set=optimiser.rate=3e-3", "--set=optimiser.batch_tokens=100"]
    deployment.run("api", "antilogy", "schedule", "add", "often", *options)
    deployment.start("scheduler")
    trainer = deployment.start("trainer")

    def has_ended():
        lines = api.get("/metrics").text.splitlines()
        return [x for x in lines if x.startswith("antilogy_retrainings") and x[-4:] != " 0.0"]

    ended = servers.wait_until(has_ended, process=trainer)
    assert 'antilogy_retrainings_total{verdict="promoted"} 1.0' in ended
    reply = api.post("/dichotomy", json=PAIR).json()
    assert (reply["model"]["version"], reply["relation"]) == (2, "aligned")
