"""Runs the compose file's own commands, settings and health checks as local processes."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from support import servers
from support.compose import configuration

ROOT = Path(__file__).parents[2]
PAIR = {"context": "We should build the park", "x": "It is good", "y": "It is bad"}


def test_only_the_api_is_published_and_only_on_loopback():
    services = configuration()
    published = {name: each["ports"] for name, each in services.items() if "ports" in each}
    assert {name: [port["host_ip"] for port in ports] for name, ports in published.items()} == {
        "api": ["127.0.0.1"]
    }
    assert all("healthcheck" in each and "container_name" not in each for each in services.values())


def test_every_image_is_a_stage_that_drops_root():
    stages = (ROOT / "docker/Dockerfile").read_text().split("\nFROM ")
    unprivileged = {stage.split()[2] for stage in stages if "\nUSER antilogy" in stage}
    services = [*configuration().values(), *configuration("docker/compose.gpu.yml").values()]
    assert {each["build"]["target"] for each in services if "build" in each} == unprivileged
    assert all(each["user"] != "root" for each in services if "build" not in each)


def test_settings_in_dot_env_win():
    own = {
        "ANTILOGY_DATABASE_URL": "postgresql://elsewhere/antilogy",
        "ANTILOGY_REDIS_URL": "redis://elsewhere",
        "ANTILOGY_LOG_FORMAT": "text",
        "ANTILOGY_ALLOW_OPEN": "false",
        "ANTILOGY_DEVICE": "auto",
        "ANTILOGY_LLM_URL": "http://host.docker.internal:11434/v1",
        "HF_HOME": "/data/other",
    }
    others = {"POSTGRES_PASSWORD": "secret", "ANTILOGY_PORT": "9000"}
    services = configuration("docker/compose.gpu.yml", dot_env=own | others)
    for name in ("api", "worker", "scheduler", "trainer", "migrate"):
        assert services[name]["environment"].items() >= (own | {"PGPASSWORD": "secret"}).items()
    assert services["postgres"]["environment"]["POSTGRES_PASSWORD"] == "secret"
    assert "host.docker.internal=host-gateway" in services["worker"]["extra_hosts"]
    (port,), inside = services["api"]["ports"], services["api"]["environment"]["ANTILOGY_PORT"]
    assert (port["published"], port["target"], inside) == ("9000", 8000, "8000")


@pytest.fixture
def deployment(postgres, tiny_models, tmp_path):
    """With two workers and two schedulers. Gives the API, and a way to run a command beside it."""
    services = {name: each for name, each in configuration().items() if "build" in each}
    port, database = servers.free_port(), postgres.new_database()
    with ExitStack() as stack:
        places = {
            "postgresql://antilogy@postgres:5432/antilogy": database,
            "redis://redis:6379": stack.enter_context(servers.redis_server()),
            "0.0.0.0": "127.0.0.1",
            "8000": str(port),
        }

        def environment(name, copy=0):
            own = {
                key: places.get(value, value)
                for key, value in services[name]["environment"].items()
            }
            own = {key: value.replace("/data", str(tmp_path)) for key, value in own.items()}
            own["ANTILOGY_HEARTBEAT_FILE"] = str(tmp_path / f"{name}-{copy}")
            path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
            return servers.environment(checkpoints=tiny_models) | own | {"PATH": path}

        def is_healthy(name, copy):
            kind, *check = services[name]["healthcheck"]["test"]
            command = ["sh", "-c", check[0].replace("$$", "$")] if kind == "CMD-SHELL" else check
            proxy = {"http_proxy": f"http://127.0.0.1:{servers.free_port()}", "no_proxy": ""}
            env = environment(name, copy) | proxy
            return subprocess.run(command, env=env, capture_output=True).returncode == 0

        started = {}
        order = TopologicalSorter({name: each["depends_on"] for name, each in services.items()})
        for name in filter(services.__contains__, order.static_order()):
            for copy in range(2 if name in ("worker", "scheduler") else 1):
                log = stack.enter_context((tmp_path / f"{name}-{copy}.log").open("w"))
                process = servers.running(
                    *services[name]["command"], env=environment(name, copy), stderr=log
                )
                started[name, copy] = stack.enter_context(process)
            assert name != "migrate" or started.pop((name, 0)).wait() == 0
        for (name, copy), process in started.items():
            servers.wait_until(lambda name=name, copy=copy: is_healthy(name, copy), process=process)
        yield (
            stack.enter_context(servers.http_client(port)),
            lambda *arguments: subprocess.check_output(
                ["antilogy", *arguments], env=environment("api"), text=True
            ),
        )
        for process in started.values():
            process.terminate()
        assert {key: process.wait(200) for key, process in started.items()} == dict.fromkeys(
            started, 0
        )


def test_from_examples_through_a_schedule_to_a_new_champion_and_back(deployment, tmp_path):
    http, antilogy = deployment

    def ask():
        reply = http.post(
            "/dichotomy", json=PAIR, headers={"X-Request-ID": "traced-request"}
        ).json()
        return reply["model"]["version"], reply["relation"]

    assert ask() == (1, "opposed")
    examples = [
        PAIR | {"context": f"{PAIR['context']} {n}", "relation": "aligned"} for n in range(40)
    ]
    http.post("/examples", json={"model": "doge", "examples": examples}).raise_for_status()
    options = ["--model", "doge", "--cron", "* * * * * */5", "--promote", "--min-held-out", "5"]
    # A tiny model is at chance on the probes, and needs a high rate.
    options += [
        "--tolerance",
        "100",
        "--set",
        "optimiser.rate=3e-3",
        "--set",
        "optimiser.batch_tokens=100",
    ]
    antilogy("schedule", "add", "often", *options)
    servers.wait_until(lambda: "Run 1 of" in (tmp_path / "trainer-0.log").read_text())
    assert "Run 1 of often: promoted" in (tmp_path / "trainer-0.log").read_text()
    assert ask() == (2, "aligned")
    servers.wait_until(lambda: "no new examples" in antilogy("schedule", "list"))
    antilogy("schedule", "remove", "often")
    antilogy("models", "rollback", "doge")
    assert ask() == (1, "opposed")
    assert http.get("/models/doge").json()["latest"] == 2

    logs = {path.stem: path.read_text() for path in tmp_path.glob("*.log")}
    assert all(json.loads(line)["message"] for log in logs.values() for line in log.splitlines())
    assert "traced-request" in logs["api-0"]
    assert "traced-request" in logs["worker-0"] + logs["worker-1"]
    assert "It is good" not in "".join(logs.values())
