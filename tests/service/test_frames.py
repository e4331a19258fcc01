"""pandas and polars, into the client and out of its replies."""

import subprocess
import sys

import pandas
import polars
import pytest

from antilogy.client import AntilogyError

CONTEXT = "We should build the park"
TEXTS = ["It is good", None, "It is bad", " "]


@pytest.mark.parametrize(
    "statements",
    [
        pandas.Series(TEXTS),
        pandas.Series(TEXTS, dtype="string", index=[9, 7, 5, 3]),
        pandas.Series(TEXTS, dtype="category"),
        pandas.Index(TEXTS),
        pandas.DataFrame({"comment": TEXTS}),
        polars.Series(TEXTS),
        polars.DataFrame({"comment": TEXTS}),
    ],
)
def test_missing_values_are_non_answers(client, statements):
    reply = client.polarization(CONTEXT, statements)
    frame = reply.to_pandas()
    assert frame["camp"].tolist() == ["for", "neutral", "against", "neutral"]
    assert frame["reason"][1] == frame["reason"][3] == "no_answer"
    assert reply.duplicates == 0


def test_a_column_of_nothing_but_blanks_gets_a_warning(client):
    reply = client.polarization(CONTEXT, polars.Series([float("nan")] * 2))
    assert reply.camps["neutral"].count == 2
    assert "Every cell is blank" in reply.warnings[0]


@pytest.mark.parametrize("library", [pandas, polars])
def test_a_frame_of_pairs(client, library):
    pair = {"Context": [CONTEXT] * 2, "x": ["It is good"] * 2, "y": ["It is bad", "It is good"]}
    frame = library.DataFrame(pair | {"id": [7, None], "ward": ["North", "South"]})
    reply = client.dichotomy_batch(frame)
    assert [each.id for each in reply.results] == [7, None]
    assert {"relation", "stance_x", "probabilities_opposed"} <= set(reply.to_pandas())
    with pytest.raises(AntilogyError, match="Give one of them"):
        client.embeddings(CONTEXT, frame)
    with pytest.raises(AntilogyError, match=r"texts\[1\] is blank"):
        client.embeddings(CONTEXT, library.Series(TEXTS))


def test_every_reply_gives_a_frame(client):
    assert len(client.dichotomy(CONTEXT, "It is good", "It is bad").to_pandas()) == 1
    assert client.embeddings(CONTEXT, ["a", "b"]).to_pandas().shape == (2, 3)
    assert client.counterarguments(CONTEXT, "It is good", ["It is good"]).to_pandas()["text"].empty
    graph = client.argument_structure("Build it. It is good.", threshold=0)
    assert graph.to_pandas()["text"].tolist() == ["Build it.", "It is good."]
    assert len(graph.to_pandas(relations=True)) == 1


def test_a_servers_client_imports_nothing_heavy(http):
    code = f"import sys, antilogy.client as c; c.Client('{http.base_url}'); print(*sys.modules)"
    imported = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not imported & {"numpy", "pandas", "polars", "tokenizers", "antilogy.runtime"}
