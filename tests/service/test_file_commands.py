import csv
import json
import os
import re
import subprocess

import openpyxl
import pytest
from typer.testing import CliRunner

from antilogy.cli.app import create_cli
from antilogy.client import JobResult
from antilogy.core.errors import InvalidInputError
from antilogy.training.corpora import catalogue
from support import servers

CONTEXT = "We should build the park"
SURVEY = 'Ward,Comment\nNorth,It is good\nSouth,It is bad\nSouth,"The park\nis bad"\nNorth,\n'
ESSAY = "We should build the park because it is good.\r\n"


@pytest.fixture
def run(tiny_models, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(*arguments, status=0):
        result = servers.antilogy(*arguments, checkpoints=tiny_models)
        assert result.returncode == status, result.stderr
        assert "Traceback" not in result.stderr
        return result

    return command


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("remote", [False, True])
def test_camps_as_a_table_a_report_and_groups(run, http, tmp_path, remote):
    (tmp_path / "survey.csv").write_text(SURVEY)
    options = ["--output", "camps.csv", "--output", "report.html", "--group-by", "ward", "--json"]
    options += ["--url", http.base_url] * remote
    result = run("polarization", "survey.csv", "--context", CONTEXT, *options)
    assert "Read 4 rows from survey.csv, column 'Comment'." in result.stderr
    assert "got no answer" not in result.stderr
    assert json.loads(result.stdout)["groups"]["South"] == {"for": 0, "against": 2, "neutral": 0}
    written = rows(tmp_path / "camps.csv")
    assert [row["camp"] for row in written] == ["for", "against", "against", "neutral"]
    assert written[3]["reason"] == "no_answer"
    assert written[2]["Comment"] == "The park\nis bad"
    assert "South" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("remote", [False, True])
def test_an_output_that_fails_discards_neither_the_others_nor_the_result(
    http, tiny_models, tmp_path, monkeypatch, home, remote
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ANTILOGY_CHECKPOINTS", tiny_models)
    (tmp_path / "survey.csv").write_text(SURVEY)
    real = JobResult.export

    def export(self, format, **options):
        if format == "xlsx":
            raise InvalidInputError("This table does not fit .xlsx.")
        return real(self, format, **options)

    monkeypatch.setattr(JobResult, "export", export)
    command = ["polarization", "survey.csv", "--context", CONTEXT, "--output", "a.xlsx"]
    command += ["--output", "a.csv", *["--url", str(http.base_url)] * remote]
    result = CliRunner().invoke(create_cli(), command)
    assert "does not fit" in result.exception.detail
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "survey.csv"]
    if remote:
        assert http.get(re.search(r"/jobs/\w+", result.stderr)[0]).json()["keep"]
    else:
        assert rows(next(home.glob("unsaved/*.csv"))) == rows(tmp_path / "a.csv")
        assert (home / "unsaved").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("is_closed", [True, False], ids=["closed pipe", "ASCII terminal"])
def test_the_files_are_saved_whatever_becomes_of_the_printing(http, tmp_path, is_closed):
    (tmp_path / "a.csv").write_text(f"Comment,Note\nIt is good café,{'long ' * 18_000}\n")
    command = [servers.ANTILOGY, "polarization", "a.csv", "--context", CONTEXT]
    command += ["--column", "Comment", "--output", "a.xlsx", "--url", str(http.base_url)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, **pipes) as process:
        if is_closed:
            process.stdout.close()
        else:
            assert "It is good caf?" in process.stdout.read()
        assert "Error" not in process.stderr.read()
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").active["C2"].value == "for"


def test_the_input_is_never_written_over(run, tmp_path):
    (tmp_path / "survey.csv").write_text(SURVEY)
    run(
        "polarization",
        "survey.csv",
        "--context",
        CONTEXT,
        "--output",
        tmp_path / "survey.csv",
        status=1,
    )
    assert (tmp_path / "survey.csv").read_text() == SURVEY


def test_a_table_of_pairs_into_a_workbook(run, tmp_path):
    (tmp_path / "pairs.csv").write_text(f"Context,X,Y\n{CONTEXT},It is good,It is bad\n")
    run("dichotomy", "pairs.csv", "--output", "scored.xlsx")
    header, cells = openpyxl.load_workbook(tmp_path / "scored.xlsx").active.values
    assert header[:8] == (
        "Context",
        "X",
        "Y",
        "score",
        "relation",
        "opposed",
        "aligned",
        "unrelated",
    )
    assert cells[4] == "opposed"


def test_counterarguments_cite_the_file_and_offsets(run, tmp_path):
    (tmp_path / "sources").mkdir()
    text = "It is good\n\nIt is bad"
    (tmp_path / "sources/notes.md").write_text(text)
    (tmp_path / "sources/scan.pdf").write_text("%PDF-1.4 torn")
    search = ("--context", CONTEXT, "--statement", "The park is good", "sources")
    result = run("counterarguments", *search, "--output", "found.csv")
    (found,) = rows(tmp_path / "found.csv")
    assert (found["file"], text[int(found["start"]) : int(found["end"])]) == (
        "sources/notes.md",
        "It is bad",
    )
    assert "characters 12–21" in result.stdout
    assert "scan.pdf" in result.stderr


def test_a_folder_of_documents_to_graphs_and_back_into_training(run, tmp_path):
    (tmp_path / "reviews/old").mkdir(parents=True)
    for name in ("a.txt", "old/a.md"):
        (tmp_path / "reviews" / name).write_bytes(ESSAY.encode())
    run("structure", "reviews", "--threshold", "0", "--output", "graphs.jsonl")
    graphs = [json.loads(line) for line in (tmp_path / "graphs.jsonl").read_text().splitlines()]
    assert [(each["file"], len(each["propositions"])) for each in graphs] == [
        ("a.txt", 2),
        ("old/a.md", 2),
    ]
    run("structure", "reviews", "--threshold", "0", "--format", "brat", "--output", "brat")
    for split in ("train", "validation"):
        (document,) = catalogue.read("brat", tmp_path, split)
        assert [link._asdict() for link in document.links] == [
            {name: link[name] for name in ("source", "target", "type")}
            for link in graphs[0]["relations"]
        ]


def test_a_corrected_brat_file_is_never_replaced(run, tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "brat").mkdir()
    for name in ("old.md", "new.md"):
        (tmp_path / "texts" / name).write_text(ESSAY)
    (tmp_path / "brat/old.md.ann").write_text("corrected")
    result = run("structure", "texts", "--format", "brat", "--output", "brat")
    assert "old.md.ann is there already" in result.stderr
    assert (tmp_path / "brat/old.md.ann").read_text() == "corrected"
    assert (tmp_path / "brat/new.md.ann").read_text().startswith("T")


def test_one_document_in_the_format_of_its_output(run, tmp_path):
    (tmp_path / "essay.txt").write_bytes(ESSAY.encode())
    for name, start in (("essay.svg", "<"), ("essay.ann", "T"), ("essay.html", "<!")):
        run("structure", "essay.txt", "--output", name)
        assert (tmp_path / name).read_text().startswith(start)
    assert (tmp_path / "essay.txt").read_bytes() == ESSAY.encode()


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_documents_row_carries_the_warnings_about_its_file(http, tmp_path, encoding):
    (essay := tmp_path / "essay.txt").write_text("The café’s plan is a good one.", encoding)

    def printed(format):
        command = ["structure", str(essay), "--format", format, "--url", str(http.base_url)]
        return json.loads(CliRunner().invoke(create_cli(), command).stdout)

    warnings = printed("json")["warnings"]
    assert len(warnings) == (encoding == "cp1252")
    assert printed("jsonl")["warnings"] == warnings
    assert printed("table.jsonl")["note"] == (" ".join(warnings) or None)


def test_a_long_documents_map_fits_in_a_workbook(http, tmp_path):
    (tmp_path / "essay.txt").write_text(ESSAY * 360)
    command = ["structure", tmp_path / "essay.txt", "--output", tmp_path / "map.xlsx"]
    CliRunner().invoke(create_cli(), [*map(str, command), "--url", str(http.base_url)])
    book = openpyxl.load_workbook(tmp_path / "map.xlsx")
    rest = "".join(text for cell, text in book["Long cells"].values if cell == "C2")
    assert len(json.loads(book.active["C2"].value.partition("…")[0] + rest)) == 720


def test_real_exports_come_back_whole(run, corpora, tmp_path):
    counts = []
    for path in sorted(corpora.glob("polis/**/*.csv")):
        run("polarization", path, "--context", "The plan is right", "--output", "camps.csv")
        given, written = rows(path), rows(tmp_path / "camps.csv")
        assert [row["comment-id"] for row in written] == [row["comment-id"] for row in given]
        counts.append(sum(bool(row["camp"]) for row in written))
    assert sorted(counts) == [54, 896]


def test_a_report_that_cannot_be_made_is_refused_before_any_reading(run):
    result = run("dichotomy", "absent.csv", "--output", "report.html", status=1)
    assert "dichotomy has no HTML report" in result.stderr


def test_a_wrong_group_by_is_named_and_leaves_no_job(run, http, tmp_path):
    (tmp_path / "survey.csv").write_text(SURVEY)
    options = ["--context", CONTEXT, "--group-by", "age", "--url", http.base_url]
    before = [job["id"] for job in http.get("/jobs").json()["items"] if job["name"]]
    assert "has no column 'age'" in run("polarization", "survey.csv", *options, status=1).stderr
    assert [job["id"] for job in http.get("/jobs").json()["items"] if job["name"]] == before
