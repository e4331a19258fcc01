import json
from pathlib import Path

import openpyxl
import pytest
from typer.testing import CliRunner

from antilogy.cli.app import create_cli
from antilogy.core.errors import InvalidInputError
from support.tables import read, write

TEXTS = [f"{text} {n}" for n in range(10) for text in ("It is good", "=It is bad", "Cars keep a")]
TABLE = Path("survey.audit.csv")


@pytest.fixture
def run(http, tmp_path, monkeypatch):
    """In this process, since each start of the command takes seconds."""
    monkeypatch.chdir(tmp_path)
    write("survey.csv", [{"text": text, "other": "The park is bad"} for text in [*TEXTS, ""]])

    def command(*options, context="We should build the park"):
        asked = ["polarization", "survey.csv", "--column", "text", "--context", context, "--json"]
        arguments = [*asked, "--url", str(http.base_url), *map(str, options)]
        return CliRunner().invoke(create_cli(), arguments, catch_exceptions=False)

    return command


def labelled(rows):
    return [row | {"camp": "For" if "good" in row["text"] else "a"} for row in rows]


def test_a_sample_is_blind_is_read_back_in_any_order_and_extends(run):
    assert "estimates" not in json.loads(run("--audit", 12).stdout)
    sample = read(TABLE)
    assert [*sample[0]] == ["row", "context", "text", "camp", "sample"]
    assert [row["text"].lstrip("'") for row in sample] == [TEXTS[int(r["row"]) - 1] for r in sample]
    assert (len(sample), {row["camp"] for row in sample}) == (12, {""})

    filled = [{"note": "mine"} | row for row in reversed(labelled(sample))]
    write(TABLE, filled, delimiter=";")
    early = run("--audit-table", TABLE, "--output", "report.html", "--output", "camps.csv")
    assert "audited on 12 rows" in Path("report.html").read_text()
    assert sum(bool(row["review"]) for row in read("camps.csv")) == 12

    assert "audit counts only the 12 before it" in run("--audit", 99).stderr
    assert read(TABLE)[:12] == filled
    write(TABLE, labelled(read(TABLE)))
    whole = json.loads(run("--audit-table", TABLE).stdout)["estimates"]
    for camp, count in {"for": 10, "against": 20, "neutral": 1}.items():
        assert [*whole[camp].values()] == pytest.approx([count / 31] * 3)
        interval = json.loads(early.stdout)["estimates"][camp]
        assert interval["low"] < interval["high"]


def test_a_workbook_holds_a_sample_for_each_question(run):
    options = ("--column", "other", "--audit-table", "audit.xlsx")
    run(*options, "--audit", 10)
    book = openpyxl.load_workbook("audit.xlsx")
    for cell in book.active["D"][11:]:
        cell.value = "neutral"
    book.create_sheet("Notes")["A1"] = "Mine"
    book.save("audit.xlsx")
    first, second = json.loads(run(*options).stdout)["questions"]
    assert ("review" in first, second["review"]["audited"]) == (False, 10)
    with pytest.raises(InvalidInputError, match="other sheets"):
        run(*options, "--audit", 11)


def test_a_table_that_does_not_fit_is_refused_and_left_as_it_is(run):
    run("--audit", 3)
    sample = labelled(read(TABLE))
    for rows, options, phrase in [
        (sample, {"context": "We should close the road"}, "another context"),
        ([*sample, sample[0]], {}, "line 5: row .* twice"),
        ([sample[0] | {"camp": "maybe"}], {}, "line 2: camp is 'maybe'"),
        ([sample[0] | {"row": 31}], {}, "no statement has the row '31'"),
        ([{"text": "Mine", "camp": "for"}], {}, "no column 'row'"),
    ]:
        write(TABLE, rows)
        before = TABLE.read_bytes()
        with pytest.raises(InvalidInputError, match=phrase):
            run("--audit", 5, **options)
        assert TABLE.read_bytes() == before
    with pytest.raises(InvalidInputError, match="would replace"):
        run("--audit", 5, "--output", TABLE)
