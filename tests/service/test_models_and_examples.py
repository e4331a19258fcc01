import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from antilogy.runtime.backbone import sha256
from antilogy.store.store import bundled
from support import jobs, servers
from support.variants import recalibrated

PAIR = {"context": "We should build the park", "x": "It is good", "y": "It is bad"}
DOCUMENT = {"propositions": ["a", "b"], "relations": [{"source": 1, "target": 0, "type": "none"}]}


def test_a_promotion_fails_no_request_and_splits_no_job(tiny_models, checkpoints, tmp_path, home):
    second = recalibrated(checkpoints["doge"], tmp_path / "second", neutral_bias=30)
    registered = servers.antilogy("models", "register", second.folder, checkpoints=tiny_models)
    assert "Registered doge:2" in registered.stdout
    with (
        servers.api_server(checkpoints=tiny_models, shared=True) as http,
        ThreadPoolExecutor(4) as pool,
    ):
        items = [PAIR | {"x": "It is good" + " " * n} for n in range(2000)]
        job, answering = jobs.submit(http, "dichotomy", items=items), threading.Event()

        def ask_until_it_changes(_):
            seen = {}
            while 2 not in seen:
                reply = http.post("/dichotomy", json=PAIR).raise_for_status().json()
                seen[reply["model"]["version"]] = reply["stance"]["x"] > 0.5
                answering.set()
            return seen

        asking = pool.map(ask_until_it_changes, range(4))
        answering.wait()
        assert http.put("/models/doge/aliases/champion", json={"version": 2}).is_success
        assert {pair for seen in asking for pair in seen.items()} == {(1, True), (2, False)}
        assert all(row["stance"]["x"] > 0.5 for row in jobs.result(http, job).json()["results"])

        first = http.get("/models/doge").json()["versions"][0]
        (home / "checkpoints" / first["digest"] / "graph.onnx").write_bytes(b"torn")
        assert http.put("/models/doge/aliases/champion", json={"version": 1}).status_code == 409
        assert http.post("/dichotomy", json=PAIR).json()["model"]["version"] == 2


def test_a_checkpoint_that_cannot_answer_is_not_registered(tiny_models, checkpoints, tmp_path):
    broken = recalibrated(checkpoints["doge"], tmp_path / "broken")
    (broken.folder / "graph.onnx").write_bytes(b"not a graph")
    broken.manifest.files["graph.onnx"] = sha256(broken.folder / "graph.onnx")
    (broken.folder / "manifest.json").write_text(broken.manifest.model_dump_json())
    result = servers.antilogy("models", "register", broken.folder, checkpoints=tiny_models)
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    shown = servers.antilogy("models", "show", "doge", "--json", checkpoints=tiny_models)
    assert json.loads(shown.stdout)["latest"] == 1


def test_models_are_listed_in_pages(http):
    first = http.get("/models?limit=2").json()
    second = http.get("/models", params={"cursor": first["next_cursor"]}).json()
    names = [each["name"] for each in first["items"] + second["items"]]
    assert names == sorted(bundled())
    assert second["next_cursor"] is None


def test_only_an_admin_moves_an_alias_or_sees_others_examples(tiny_models):
    with servers.api_server(
        checkpoints=tiny_models, api_keys="one,two", admin_keys="ops:boss"
    ) as http:

        def call(key, method, route, body=None):
            return http.request(
                method, route, json=body, headers={"Authorization": f"Bearer {key}"}
            )

        alias = ("PUT", "/models/doge/aliases/stable", {"version": 1})
        assert call("one", *alias).status_code == 403
        assert call("boss", *alias).json()["history"][-1]["by"] == "ops"
        body = {"model": "doge@stable", "examples": [PAIR | {"relation": "opposed"}]}
        (made,) = call("one", "POST", "/examples", body).json()["ids"]
        listed = [
            call(key, "GET", "/examples?model=doge").json()["items"]
            for key in ("one", "two", "boss")
        ]
        assert list(map(len, listed)) == [1, 0, 1]
        assert listed[0][0]["example"] == body["examples"][0]
        deleted = [
            call(key, "DELETE", f"/examples/{made}").status_code for key in ("two", "one", "one")
        ]
        assert deleted == [404, 204, 404]


def test_a_reply_can_be_sent_back_as_an_example(http):
    text = "We should build the park because it is good."
    reply = http.post("/argument-structure", json={"text": text, "threshold": 0}).json()
    example = {"text": text, "propositions": reply["propositions"], "relations": reply["relations"]}
    assert http.post("/examples", json={"model": "ecase", "examples": [example]}).status_code == 201
    stored = http.get("/examples?limit=1").json()["items"][0]["example"]
    assert stored["propositions"] == [{"start": 0, "end": 24}, {"start": 25, "end": 44}]


@pytest.mark.parametrize(
    ("model", "example", "phrase"),
    [
        ("doge", PAIR, "relation is missing"),
        ("doge", {"context": "a", "text": "b", "camp": "pro"}, "camp must be"),
        ("doge", DOCUMENT, "learns from pairs and stances"),
        ("ecase", DOCUMENT | {"text": "b a"}, "no propositions[1] in its text"),
        ("ecase", DOCUMENT | {"relations": []}, "labels nothing"),
        ("ecase", DOCUMENT | {"relations": DOCUMENT["relations"] * 2}, "one pair twice"),
        (
            "ecase",
            DOCUMENT | {"relations": [{"source": 2, "target": 0, "type": "attack"}]},
            "from 0 to 1",
        ),
    ],
)
def test_a_bad_example_is_explained(http, model, example, phrase):
    response = http.post("/examples", json={"model": model, "examples": [example]})
    assert response.status_code == 422
    assert "examples[0]" in response.json()["detail"]
    assert phrase in response.json()["detail"]
