"""The commands learn from a table of labels, save a codebook, and audit themes."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from antilogy.cli.app import create_cli
from antilogy.core.errors import InvalidInputError
from support.samples import NOUN_TEXTS, NOUNS
from support.tables import read, write

CAMPS = ["for", "against", "neutral"]
PROPOSAL = ("--context", "We should build the park")


@pytest.fixture
def run(http, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("survey.csv", [{"answer": text} for text in NOUN_TEXTS])

    def command(task, *options, source="survey.csv"):
        asked = [task, source, "--column", "answer", "--json", "--url", str(http.base_url)]
        return CliRunner().invoke(create_cli(), [*asked, *options], catch_exceptions=False)

    return command


def labels(column, values, count=27):
    return [{"answer": text, column: values[n % 3]} for n, text in enumerate(NOUN_TEXTS[:count])]


def test_some_labels_in_any_order_code_the_rest_and_survive_a_round_trip(run):
    write("labels.csv", [*labels("camp", CAMPS)[::-1], {"answer": "Another survey", "camp": "F"}])
    first = run("polarization", *PROPOSAL, "--labels", "labels.csv", "--output", "out.csv")
    assert "Learned from 27 rows" in first.stderr
    assert "labels.csv, line 29" in first.stderr
    rows = read("out.csv")
    assert [row["camp"] for row in rows] == CAMPS * 12
    assert [row["decided_by"] for row in rows] == ["person"] * 27 + ["learned"] * 9
    rows[30] |= {"camp": "against", "review": "ok"}
    write("out.csv", rows)
    again = run("polarization", *PROPOSAL, "--labels", "out.csv")
    assert "Learned from 28 rows" in again.stderr
    assert "8 rows hold learned" in again.stderr


def test_in_a_table_of_the_models_answers_only_the_changed_ones_are_labels(run):
    run("polarization", *PROPOSAL, "--output", "out.csv")
    rows = read("out.csv")
    write("out.csv", [rows[0] | {"camp": "excluded"}, rows[1] | {"review": "ok"}, *rows[2:]])
    assert "Learned from 1 rows" in run("polarization", *PROPOSAL, "--labels", "out.csv").stderr
    write("out.csv", [*rows[:5], *(row | {"camp": ""} for row in rows[5:])])
    assert "Learned from 5 rows" in run("polarization", *PROPOSAL, "--labels", "out.csv").stderr


def test_the_names_in_a_table_make_a_codebook_that_codes_the_next_survey(run):
    write("labels.csv", labels("Codes", ["Play", "Roads, potholes", "Books; Hours"], 18))
    options = ("--labels", "labels.csv", "--labels-column", "Codes", "--save-codebook", "book.json")
    counts = {"Books": 12, "Hours": 12, "Play": 12, "Roads, potholes": 12}
    themes = json.loads(run("themes", *options).stdout)["themes"]
    assert {theme["label"]: theme["count"] for theme in themes} == counts
    write("next.csv", [{"answer": text} for text in NOUN_TEXTS[18:]])
    themes = json.loads(run("themes", "--themes", "book.json", source="next.csv").stdout)["themes"]
    assert {theme["label"]: 2 * theme["count"] for theme in themes} == counts


def test_themes_are_audited_in_a_table_whose_rows_teach_nothing(run):
    given = [word for noun in NOUNS for word in ("--theme", noun)]
    run("themes", *given, "--audit", "12")
    sample = read("survey.audit.csv")
    write("survey.audit.csv", [row | {"themes": (int(row["row"]) - 1) % 3} for row in sample])
    write("labels.csv", labels("themes", NOUNS, 36))
    done = run("themes", *given, "--audit-table", "survey.audit.csv", "--labels", "labels.csv")
    assert "Learned from 24 rows" in done.stderr
    summary = json.loads(done.stdout)
    assert summary["review"]["audited"] == 12
    assert [theme["estimate"]["share"] for theme in summary["themes"]] == [1 / 3] * 3


@pytest.mark.parametrize(
    ("rows", "options", "fault"),
    [
        (labels("themes", ["Play", "Rods", "none"]), (), "line 3: 'Rods' is no theme"),
        (labels("themes", ["", "", ""]), (), "has no label for any"),
        (labels("other", NOUNS), (), "themes"),
        (labels("themes", ["Play"] * 3), ("--output", "labels.csv"), "would replace the labels"),
    ],
)
def test_bad_labels_are_refused_and_kept(run, rows, options, fault):
    write("labels.csv", rows)
    before = Path("labels.csv").read_bytes()
    with pytest.raises(InvalidInputError, match=fault):
        run("themes", "--theme", "Play", "--theme", "Roads", "--labels", "labels.csv", *options)
    assert Path("labels.csv").read_bytes() == before
