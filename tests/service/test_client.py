import json

import httpx
import numpy as np
import pytest

from antilogy.client import AntilogyError, Client
from support import servers
from support.replies import close_to


@pytest.fixture
def remote(http):
    with Client(str(http.base_url)) as made:
        yield made


CALLS = [
    lambda c: c.dichotomy("Parks", "Good \ud800", "Bad"),
    lambda c: c.dichotomy_batch({"context": "a", "x": "b", "y": y, "id": y} for y in "cd"),
    lambda c: c.embeddings("Parks", np.array(["Good", "Bad"])),
    lambda c: c.argument_structure("Build it because it is good.", threshold=0),
    lambda c: c.argument_structure(propositions=("a", "b"), heads=range(1)),
    lambda c: c.polarization("Parks", ["It is good", "It is bad"]),
    lambda c: c.counterarguments("Parks", "It is good", ["It is good", "It is bad"]),
    # Each of these is too large for its route, and goes as a job.
    lambda c: c.dichotomy("Parks", "road " * 2001, "Bad"),
    lambda c: c.embeddings("Parks", ["a"] * 2001),
    lambda c: c.argument_structure("It is good. " + " " * 50_000 + "Build it."),
]
MISTAKES = [
    lambda c: c.dichotomy("Parks", "", "Bad"),
    lambda c: c.dichotomy("Parks", "a" * 100_001, "Bad"),
    lambda c: c.dichotomy("Parks", "Good", "Bad", model="absent"),
    lambda c: c.embeddings("Parks", "one string"),
    lambda c: c.argument_structure(),
    lambda c: c.polarization("Parks", ["a"] * 2000 + [" "]),
]


@pytest.mark.parametrize("call", CALLS)
def test_in_process_and_over_http_give_the_same_reply(client, remote, call):
    assert call(client).model_dump() == close_to(call(remote).model_dump())


@pytest.mark.parametrize("call", MISTAKES)
def test_in_process_and_over_http_give_the_same_error(client, remote, call):
    errors = set()
    for each in (client, remote):
        with pytest.raises(AntilogyError) as caught:
            call(each)
        errors.add((caught.value.status, caught.value.code, caught.value.detail))
    assert len(errors) == 1


def test_a_server_that_is_absent_or_something_else(tmp_path):
    with (
        servers.file_server(tmp_path) as url,
        pytest.raises(AntilogyError, match="not as Antilogy"),
    ):
        CALLS[0](Client(url))
    with pytest.raises(AntilogyError, match="Cannot reach"):
        CALLS[0](Client(url))


@pytest.mark.parametrize("reply", [{"status": "ok"}, [1], None])
@pytest.mark.parametrize("call", [CALLS[0], lambda c: list(c.jobs()), lambda c: c.open_job("a")])
def test_json_of_another_shape_is_named_as_not_ours(monkeypatch, reply, call):
    answer = httpx.Response(200, content=json.dumps(reply))
    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", lambda *_: answer)
    with pytest.raises(AntilogyError, match="not as Antilogy"):
        call(Client("http://proxy.test"))


def test_a_closed_client_says_so(checkpoints):
    with Client(checkpoints=checkpoints) as client:
        pass
    with pytest.raises(AntilogyError, match="stopped"):
        CALLS[0](client)


def test_a_misspelt_setting_is_refused():
    with pytest.raises(AntilogyError, match="BACKEN is not a known field"):
        Client(backen="torch")
