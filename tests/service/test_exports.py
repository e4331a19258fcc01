"""Files as people export them, through jobs and commands."""

import csv
import io
import json

import pytest

from antilogy.formats.documents import read_document
from antilogy.jobs.submission import CHUNK_ROWS
from support import jobs, servers
from support.replies import close_to

CONTEXT = "We should build the park"
SURVEY = (
    "Ward,Q1 Park?,Q2 Road?\n"
    + "North,It is good,It is bad\nSouth,,<p>It is good</p>\n" * CHUNK_ROWS
)


@pytest.fixture
def upload(http, cases):
    def post(name, content=None, task="polarization", **options):
        content = content or (cases / "files" / name).read_bytes()
        options = options if task == "argument-structure" else {"context": CONTEXT} | options
        form = {"task": task, "options": json.dumps(options)}
        return http.post("/jobs", data=form, files={"file": (name, content)})

    return post


@pytest.fixture
def run(http, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(*arguments, stdin=None):
        result = servers.antilogy(*arguments, "--url", http.base_url, stdin=stdin)
        assert result.returncode == 0, result.stderr
        return result

    return command


def location(response):
    assert response.status_code == 202, response.text
    return response.headers["Location"]


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


@pytest.mark.parametrize(
    ("name", "options", "read"),
    [
        ("qualtrics.csv", {}, "say why.'. Skipped 2 rows of labels under the header (rows 2, 3)."),
        ("qualtrics.csv", {"column": "Q2", "where": "Q1=North"}, "Read 2 rows"),
        ("google-forms-repeat.csv", {"column": 5}, "column 'Why? (column 5)'"),
        ("regs-api.json", {"column": "attributes.comment"}, "column 'attributes.comment'"),
        ("decidim-comments.json", {}, "column 'body.en'"),
        ("sheet-per-question.xlsx", {"sheet": 2}, "sheet-per-question.xlsx, sheet '"),
        ("macroman.csv", {"encoding": "mac-roman"}, "(as mac-roman)"),
        ("one-column.csv", {"header_row": 0}, "Read 5 rows"),
    ],
)
def test_a_job_and_its_report_say_what_was_read(http, upload, name, options, read):
    where = location(upload(name, **options))
    job = jobs.ended(http, where)
    (table,) = job["provenance"]["tables"]
    assert read in table["description"]
    assert job["progress"] == {"done": table["rows"], "total": table["rows"], "failed": 0}
    assert read in jobs.result(http, where, "html").text.replace("&#39;", "'")


@pytest.mark.parametrize(
    ("name", "column", "group"),
    [
        ("qualtrics.csv", "Q1", "North"),
        ("qualtrics.csv", "4", "South"),
        ("regs-api.json", "attributes.agencyId", "X"),
    ],
)
def test_groups_are_named_like_any_column(http, upload, name, column, group):
    jobs.ended(http, where := location(upload(name)))
    assert group in http.get(f"{where}/result", params={"group_by": column}).json()["groups"]


def test_html_is_read_as_shown_and_comes_back_unchanged(http, upload):
    where = location(upload("html-cells.csv", task="argument-structure"))
    first, _, third = jobs.result(http, where, "table.json").json()
    assert "<br/>" in first["comment"]
    assert first["propositions"] == third["propositions"]
    assert "&lt;" not in jobs.result(http, where, "html").text


def test_each_question_of_a_job_gets_what_it_would_alone(http, upload):
    contexts = {"Q1": CONTEXT, "Q2": "Cars keep a road"}
    where = location(upload("a.csv", SURVEY, column=[*contexts], context=[*contexts.values()]))
    summaries = jobs.ended(http, where)["summary"]["questions"]
    assert [each["column"] for each in summaries] == ["Q1 Park?", "Q2 Road?"]
    assert "originals" not in summaries[1]
    together = http.get(f"{where}/result?group_by=ward").json()["questions"]
    for found, (column, context) in zip(together, contexts.items(), strict=True):
        jobs.ended(http, alone := location(upload("a.csv", SURVEY, column=column, context=context)))
        assert found.pop("column").startswith(column)
        assert found == close_to(http.get(f"{alone}/result?group_by=ward").json())
    rows = rows_of(jobs.result(http, where, "csv").text)
    assert len(rows) == 2 * CHUNK_ROWS
    assert (rows[1]["Q2 Road?"], rows[1]["reason: Q1 Park?"]) == ("<p>It is good</p>", "no_answer")
    assert (
        json.loads(jobs.result(http, where, "jsonl").text.splitlines()[-1])["column"] == "Q2 Road?"
    )
    assert jobs.result(http, where, "html").text.count("<h2>Camps</h2>") == 2


@pytest.mark.parametrize(
    ("task", "options", "header"),
    [
        ("embeddings", {}, "note: Q2 Road?"),
        ("argument-structure", {}, "note: Q2 Road?,theses: Q2 Road?,decided_by: Q2 Road?"),
        (
            "counterarguments",
            {"statement": "It is good"},
            "column,page,rank,score,probability,note",
        ),
    ],
)
def test_other_tasks_take_several_columns(http, upload, task, options, header):
    where = location(
        upload("a.csv", "\n".join(SURVEY.splitlines()[:3]), task, column=[2, 3], **options)
    )
    assert jobs.result(http, where, "csv").text.splitlines()[0].endswith(header)


def test_the_command_takes_several_questions(run, tmp_path):
    (tmp_path / "a.csv").write_text(SURVEY)
    columns = ("--column", "Q1", "--column", "3", "--where", "ward=South", "--group-by", "1")
    outputs = ("--output", "camps.csv", "--output", "report.html")
    result = run("polarization", "a.csv", "--context", CONTEXT, *columns, *outputs)
    assert "Question 2: Q2 Road?" in result.stdout
    assert "128 rows left out by --where" in result.stderr
    row = rows_of((tmp_path / "camps.csv").read_text())[0]
    assert (row["camp: Q1 Park?"], row["camp: Q2 Road?"]) == ("neutral", "for")
    assert "Read 128 rows from a.csv" in (tmp_path / "report.html").read_text()


def test_pairs_take_the_same_options_and_print_only_data(run, tmp_path):
    (tmp_path / "a.csv").write_bytes("It is good,Café is bad\n".encode("mac-roman"))
    reading = ("--header-row", 0, "--encoding", "mac-roman", "--x-column", 1, "--y-column", 2)
    result = run("dichotomy", "a.csv", "--context", CONTEXT, *reading)
    (row,) = rows_of(result.stdout)
    assert "Café is bad" in row.values()
    assert "Read 1 row from a.csv (as mac-roman)" in result.stderr


def test_a_citation_ends_with_its_page(http, upload):
    where = location(
        upload("page-break.pdf", None, "counterarguments", statement="It is good", cite=True)
    )
    rows = rows_of(jobs.result(http, where, "csv").text)
    (cut,) = (row for row in rows if "would not save any money" in row["text"])
    assert list(rows[0])[:6] == ["text", "file", "row", "start", "end", "page"]
    assert cut["page"] == "1"


def test_a_documents_warning_reaches_the_user(http, upload, run, cases):
    where = location(upload("ligature-nul.pdf", task="argument-structure"))
    (warning,) = jobs.ended(http, where)["summary"]["warnings"]
    assert "ligature-nul.pdf" in warning
    assert "<strong>Warning:</strong>" in jobs.result(http, where, "html").text
    result = run("structure", cases / "files/ligature-nul.pdf")
    assert json.loads(result.stdout)["warnings"][0] in result.stderr


def test_standard_input_takes_an_encoding(run):
    result = run("structure", "-", "--encoding", "latin-1", stdin="Café.")
    assert json.loads(result.stdout)["propositions"][0]["text"] == "CafÃ©."


def test_a_nul_in_a_document_keeps_its_place(tmp_path):
    (path := tmp_path / "a.txt").write_bytes(b"It is\0 good.")
    assert read_document(path, limit=99, encoding="utf-8").text == "It is\ufffd good."


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("qualtrics.csv", {"column": [4, 5], "context": [*"abc"]}, "3 contexts for 2 questions"),
        ("qualtrics.csv", {"encoding": "morse"}, "options.encoding is not a known encoding"),
        ("citations.txt", {"task": "argument-structure", "where": "a=b"}, "apply to tables"),
    ],
)
def test_options_that_cannot_apply_are_refused(upload, name, options, cause):
    assert cause in upload(name, **options).json()["detail"]
