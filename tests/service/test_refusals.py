import json
import socket
from contextlib import suppress

import pytest

from support import servers

PAIR = {"context": "Parks", "x": "Good", "y": "Bad"}
STRUCTURE = "/argument-structure"


def assert_problem(response, status, *phrases):
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    problem = response.json()
    assert (problem["status"], bool(problem["code"])) == (status, True)
    assert all(phrase in problem["detail"] for phrase in phrases), problem["detail"]


@pytest.mark.parametrize(
    ("route", "body", "status", "phrase"),
    [
        ("/dichotomy", {"context": "a", "x": "b"}, 422, "y is missing; add it"),
        ("/dichotomy", PAIR | {"x": " \n\u200b"}, 422, "x is blank"),
        ("/dichotomy", PAIR | {"x": 3}, 422, "x must be a valid string"),
        ("/dichotomy", PAIR | {"contxt": "a"}, 422, "contxt is not a known field"),
        ("/dichotomy", PAIR | {"X": "Twice"}, 422, "X is not a known field"),
        ("/dichotomy", [PAIR], 422, "must be an object"),
        ("/dichotomy", PAIR | {"model": "../doge"}, 404, "Use one of doge"),
        ("/dichotomy", PAIR | {"model": "doge:2"}, 404, "names no registered version"),
        ("/dichotomy", PAIR | {"model": "ecase"}, 422, "another task"),
        ("/dichotomy", PAIR | {"y": "a" * 10_001}, 413, "y has 10,001 characters"),
        ("/dichotomy/batch", {"items": []}, 422, "items has too few"),
        ("/dichotomy/batch", {"items": [PAIR, PAIR | {"y": ""}]}, 422, "items[1].y is blank"),
        ("/dichotomy/batch", {"items": [PAIR] * 1001}, 413, "ANTILOGY_MAX_PAIRS"),
        ("/dichotomy/batch", {"items": [PAIR | {"X": "a" * 10_001}]}, 413, "items[0].X"),
        ("/embeddings", {"context": "a", "texts": "b"}, 422, "texts must be a valid list"),
        ("/embeddings", {"context": "a", "texts": "b" * 2001}, 422, "texts must be a valid list"),
        ("/embeddings", {"context": "a", "texts": ["b"] * 2001}, 413, "2,001 statements"),
        (STRUCTURE, {}, 422, "exactly one of text and propositions"),
        (STRUCTURE, {"text": "a", "propositions": ["a"]}, 422, "exactly one"),
        (STRUCTURE, {"text": "a", "heads": [0]}, 422, "heads refer to propositions"),
        (STRUCTURE, {"propositions": ["a"], "heads": [1]}, 422, "heads[0] is 1"),
        (STRUCTURE, {"text": "a", "threshold": 2}, 422, "threshold must be less"),
        (STRUCTURE, {"text": "a" * 50_001}, 413, "text has 50,001"),
        (STRUCTURE, {"propositions": ["a" * 25_000] * 2}, 413, "50,001 characters when joined"),
        (f"{STRUCTURE}?format=xml", {"text": "a"}, 422, "format must be"),
        ("/dichotomies", PAIR, 404, "/docs"),
        ("/healthz", PAIR, 405, "another method"),
    ],
)
def test_a_refusal_names_the_field_and_the_remedy(http, route, body, status, phrase):
    assert_problem(http.post(route, json=body), status, phrase)


@pytest.mark.parametrize(
    ("body", "field", "cause", "action"),
    [
        (PAIR | {"x": " ", "y": ""}, "x", "is blank; send some text.", "fill"),
        (PAIR | {"y": 3}, "y", "must be a valid string.", None),
        (
            PAIR | {"y": "a" * 10_001},
            "y",
            "has 10,001 characters, and the limit is 10,000.",
            "shorten",
        ),
    ],
    ids=["blank", "mistyped", "long"],
)
def test_the_field_and_the_remedy_are_data_too(http, body, field, cause, action):
    problem = http.post("/dichotomy", json=body).json()
    assert (problem["field"], problem["cause"]) == (field, cause)
    assert (problem["remedy"] or {}).get("action") == action


@pytest.mark.parametrize(
    ("content", "options", "remedy"),
    [
        (b"1,It is good.\n2,It is bad.\n3,It is late.\n", {}, ("set", "header_row", [0, 1])),
        (b"Comment\nIt is good.\n", {"sheet": "2"}, ("unset", "sheet", [])),
        (b"Comment\nCaf\xe9\n", {"encoding": "utf-8"}, ("set", "encoding", [])),
    ],
    ids=["header", "sheet", "encoding"],
)
def test_a_file_that_an_option_would_mend_names_it(http, content, options, remedy):
    form = {"files": {"file": ("a.csv", content)}, "data": {"options": json.dumps(options)}}
    problem = http.post("/tables/preview", **form).json()
    assert tuple(problem["remedy"][key] for key in ("action", "option", "choices")) == remedy
    assert "--" not in problem["cause"]
    assert problem["detail"] == f"{problem['cause']} {problem['remedy']['text']}"


@pytest.mark.parametrize(
    ("content", "kind", "status", "phrase"),
    [
        pytest.param(b'{"x": ', "application/json", 422, "not valid JSON", id="cut short"),
        pytest.param(b"", "application/json", 422, "Send a JSON object", id="empty"),
        pytest.param(b"{}", "text/plain", 422, "Content-Type", id="wrong type"),
        pytest.param(b'{"x": "\xe9"}', "application/json", 400, "UTF-8", id="Latin-1"),
        pytest.param(b"[" * 100_000, "application/json", 400, "cannot be read", id="deep"),
        pytest.param(b'{"\\ud800": 1}', "application/json", 422, "", id="surrogate name"),
        pytest.param(
            b" " * (10 * 2**20 + 1), "application/json", 413, "ANTILOGY_MAX_BODY_BYTES", id="big"
        ),
    ],
)
def test_a_body_that_cannot_be_read(http, content, kind, status, phrase):
    response = http.post("/dichotomy", content=content, headers={"Content-Type": kind})
    assert_problem(response, status, phrase)


def test_a_body_of_no_stated_length_is_limited_too(http):
    assert_problem(http.post("/dichotomy", content=iter([b" " * 2**20] * 11)), 413)


def test_headers_are_limited_too(http):
    with socket.create_connection((http.base_url.host, http.base_url.port)) as connection:
        with suppress(ConnectionError):  # The server hangs up as soon as it has had enough.
            connection.sendall(b"GET /healthz HTTP/1.1\r\nCookie: " + b"a" * 2**21 + b"\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 400")


def test_keys_guard_all_but_health_and_the_docs(tiny_models):
    with servers.api_server(checkpoints=tiny_models, api_keys="desk:one", admin_keys="two") as http:

        def ask(header):
            return http.post("/dichotomy", json=PAIR, headers={"Authorization": header})

        assert_problem(http.post("/dichotomy", json=PAIR), 401, "Authorization: Bearer")
        assert {ask(each).status_code for each in ("Bearer on", "Basic one", b"Bearer \xe9")} == {
            401
        }
        assert {ask(each).status_code for each in ("Bearer one", "bearer two")} == {200}
        assert all(http.get(route).is_success for route in ("/healthz", "/readyz", "/docs"))


def test_a_request_past_its_deadline_is_dropped(tiny_models):
    with servers.api_server(checkpoints=tiny_models, deadline_seconds=0.01) as http:
        texts = [f"{number} " + "road " * 400 for number in range(2000)]
        response = http.post("/embeddings", json={"context": "a", "texts": texts})
        assert_problem(response, 504, "/jobs")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://elsewhere.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:3000"}, 403),
        ({"Host": "rebound.example", "Origin": "http://rebound.example"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "api:8000"}, 200),
    ],
)
def test_a_page_on_another_origin_cannot_drive_an_open_server(http, headers, status):
    assert http.post("/dichotomy", json=PAIR, headers=headers).status_code == status
