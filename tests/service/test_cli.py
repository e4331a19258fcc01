import json
import subprocess
import sys

import pytest

from support import servers
from support.replies import close_to

TEXT = "We should build the café.\r\nIt is good."


def test_dichotomy_here_and_on_a_server(client, http, tiny_models):
    expected = close_to(client.dichotomy("Parks", "Good", "Bad").model_dump())
    for where in ([], ["--url", http.base_url]):
        arguments = ("dichotomy", "--context", "Parks", "Good", "Bad", *where)
        assert json.loads(servers.antilogy(*arguments, checkpoints=tiny_models).stdout) == expected


def test_structure_from_a_file_and_from_standard_input(client, http, tmp_path):
    (tmp_path / "essay.txt").write_bytes(TEXT.encode("utf-16"))
    expected = close_to(client.argument_structure(TEXT).model_dump())
    for source in (tmp_path / "essay.txt", "-"):
        result = servers.antilogy("structure", source, "--url", http.base_url, stdin=TEXT)
        assert json.loads(result.stdout) == expected


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (["structure", "absent.txt"], "absent.txt: no such file"),
        (["dichotomy", "--context", "a", " ", "b"], "x is blank"),
        (["worker"], "ANTILOGY_REDIS_URL"),
        (["train", "absent", "--data", "."], "one of doge"),
        (["corpora", "fetch", "essays"], "forbids redistribution"),
        (["serve", "--host", "0.0.0.0"], "ANTILOGY_ALLOW_OPEN"),
    ],
)
def test_a_mistake_gets_one_line(arguments, phrase, tiny_models):
    result = servers.antilogy(*arguments, checkpoints=tiny_models)
    assert (result.returncode, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    assert phrase in line


def test_a_port_in_use_is_named(http):
    result = servers.antilogy("serve", "--port", http.base_url.port)
    assert f"Cannot listen on 127.0.0.1:{http.base_url.port}" in result.stderr


def test_answering_imports_no_torch(tiny_models):
    program = (
        "import sys, antilogy.api.app, antilogy.cli.app, antilogy.client;"
        "client = antilogy.client.Client();"
        "client.dichotomy('a', 'b', 'c'); client.argument_structure('One. Two.');"
        "print(sorted({'torch', 'transformers'} & set(sys.modules)))"
    )
    env = servers.environment(checkpoints=tiny_models)
    assert subprocess.check_output([sys.executable, "-c", program], env=env, text=True) == "[]\n"


def test_sigterm_cancels_the_job_of_a_command(tiny_models, tmp_path):
    (tmp_path / "a.csv").write_text("Comment\nIt is good\n")
    no_workers = f"redis://127.0.0.1:{servers.free_port()}"
    with servers.api_server(checkpoints=tiny_models, redis_url=no_workers) as http:
        command = ("polarization", "a.csv", "--context", "a", "--output", "b.csv")
        with servers.running(
            servers.ANTILOGY, *command, "--url", http.base_url, cwd=tmp_path
        ) as run:
            polled = 'antilogy_requests_total{route="/jobs/{id}"'
            servers.wait_until(lambda: polled in http.get("/metrics").text, process=run)
        assert run.returncode == 143
        assert [job["status"] for job in http.get("/jobs").json()["items"]] == ["cancelled"]
    assert [each.name for each in tmp_path.iterdir()] == ["a.csv"]
