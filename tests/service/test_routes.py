import json

import numpy as np
import pytest

from antilogy.analyses.registry import routes
from antilogy.formats.graphs import FORMATS
from support.replies import close_to

PAIR = {"context": "We should build the park", "x": "It is good", "y": "It is bad"}


def answer(http, route, body):
    response = http.post(
        route, content=json.dumps(body), headers={"Content-Type": "application/json"}
    )
    assert response.status_code == 200, response.text
    return response.json()


def test_dichotomy(http):
    reply = answer(http, "/dichotomy", PAIR)
    assert set(reply) == {
        *(
            "score",
            "relation",
            "probabilities",
            "stance",
            "same_point",
            "truncated",
            "model",
            "warnings",
        )
    }
    assert sum(reply["probabilities"].values()) == pytest.approx(1)
    assert reply["relation"] == max(reply["probabilities"], key=reply["probabilities"].get)
    assert (reply["model"]["name"], reply["model"]["version"]) == ("doge", 1)
    assert (reply["truncated"], reply["warnings"]) == (False, [])


def test_the_order_and_the_case_of_x_and_y_do_not_matter(http):
    reply = answer(http, "/dichotomy", PAIR)
    swapped = answer(
        http, "/dichotomy", {"context": PAIR["context"], "X": PAIR["y"], "Y": PAIR["x"]}
    )
    stances = {"x": reply["stance"]["y"], "y": reply["stance"]["x"]}
    assert swapped == close_to(reply | {"stance": stances})


def test_a_batch_keeps_order_and_ids(http):
    items = [PAIR | {"id": "first"}, PAIR | {"y": "Cars", "id": 2}, PAIR | {"x": "A road"}]
    results = answer(http, "/dichotomy/batch", {"items": items})["results"]
    assert [each["id"] for each in results] == ["first", 2, None]
    alone = [answer(http, "/dichotomy", {name: item[name] for name in PAIR}) for item in items]
    assert [each["score"] for each in results] == close_to([each["score"] for each in alone])


def test_embeddings_give_the_score(http):
    body = {"context": PAIR["context"], "texts": [PAIR["x"], PAIR["y"], "road " * 600]}
    reply, pair = answer(http, "/embeddings", body), answer(http, "/dichotomy", PAIR)
    x, y, _ = vectors = np.array(reply["embeddings"])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-4)
    assert 1 - x @ y == pytest.approx(pair["score"], abs=1e-3)
    assert reply["stances"][:2] == close_to(list(pair["stance"].values()))
    assert reply["truncated"] == [False, False, True]


@pytest.mark.parametrize("field", ["context", "x", "y"])
def test_text_past_the_window_is_flagged(http, field):
    assert answer(http, "/dichotomy", PAIR | {field: "road " * 600})["truncated"]


def test_given_propositions_stay_as_they_are(http):
    given = [" One. Two. ", "because it is good", "road " * 200]
    found = answer(http, "/argument-structure", {"propositions": given})["propositions"]
    assert [each["text"] for each in found] == given
    assert [" ".join(given)[each["start"] : each["end"]] for each in found] == given
    assert [each["truncated"] for each in found] == [False, False, True]


@pytest.mark.parametrize("heads", [[], [1], [0, 2, 2]])
def test_only_links_into_given_heads_return(http, heads):
    body = {"propositions": ["a", "b", "c", "d"], "heads": heads, "threshold": 0}
    links = answer(http, "/argument-structure", body)["relations"]
    assert {link["target"] for link in links} == set(heads)


def test_the_threshold_applies(http):
    body = {"text": "We should build the park because it is good."}
    assert answer(http, "/argument-structure", body | {"threshold": 0})["relations"]
    assert not answer(http, "/argument-structure", body | {"threshold": 1})["relations"]


def test_a_document_at_the_limit_is_covered_to_its_end(http):
    sentences = (f"😀 We should build the café {n} because it is good.\r\n" for n in range(1000))
    text = "".join(sentences)[:49_990] + " The end.."
    assert len(text) == 50_000
    reply = answer(http, "/argument-structure", {"text": text, "threshold": 0})
    found = reply["propositions"]
    assert all(text[each["start"] : each["end"]] == each["text"] for each in found)
    assert "".join("".join(each["text"] for each in found).split()) == "".join(text.split())
    assert {each["role"] for each in found} <= {"claim", "premise"}


@pytest.mark.parametrize("text", ["a\x00b. C \ud83d d. End", "[CLS] [SEP]", ".", "😀", "\x01", "́"])
def test_any_text_gets_an_answer(http, text):
    assert 0 <= answer(http, "/dichotomy", dict.fromkeys(PAIR, text))["score"] < 0.001
    assert answer(http, "/argument-structure", {"text": text})["propositions"][-1]["end"] == len(
        text
    )


def test_foreign_text_gets_a_warning(http):
    items = [PAIR, PAIR | {"y": "La ville doit fermer la rue."}]
    (warning,) = answer(http, "/dichotomy/batch", {"items": items})["warnings"]
    assert "items[1].y" in warning


@pytest.mark.parametrize("model", ["doge", "doge@champion", "doge:1"])
def test_a_model_can_be_named(http, model):
    assert answer(http, "/dichotomy", PAIR | {"model": model}) == answer(http, "/dichotomy", PAIR)


def test_the_schema_promises_each_groups_camps(http):
    group = http.get("/openapi.json").json()["components"]["schemas"]["Group"]
    assert {"name", "count", "camps"} <= set(group["required"])


def test_every_example_in_the_docs_is_answered(http):
    paths = http.get("/openapi.json").json()["paths"]
    for route in (f"/{each}" for each in (*routes(), "jobs", "examples")):
        examples = paths[route]["post"]["requestBody"]["content"]["application/json"]["examples"]
        assert all(http.post(route, json=each["value"]).is_success for each in examples.values())


@pytest.mark.parametrize("route", ["/healthz", "/readyz", "/docs", "/"])
def test_the_open_routes_answer(http, route):
    assert http.get(route, follow_redirects=True).status_code == 200


@pytest.mark.parametrize("name", FORMATS)
def test_every_graph_format_is_served(http, name):
    body = {"propositions": ["Build it", "because it is good"], "threshold": 0}
    response = http.post(f"/argument-structure?format={name}", json=body)
    assert response.headers["content-type"].startswith(FORMATS[name].media_type)
    assert "because it is good" in response.text


def test_metrics_count_requests_batches_and_queues(http):
    answer(http, "/dichotomy", PAIR)
    page = http.get("/metrics").text
    for line in (
        'antilogy_requests_total{route="/dichotomy",status="200"}',
        'antilogy_stage_seconds_count{route="/dichotomy",stage="inference"}',
        'antilogy_queue_depth{queue="direct"} 0.0',
        "antilogy_batch_requests_count",
    ):
        assert line in page
