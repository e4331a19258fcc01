"""What was not read is named, and what is in doubt is asked, in every interface."""

import json
import shutil

import pytest
from typer.testing import CliRunner

from antilogy.cli.app import create_cli
from support import jobs, servers


def test_a_folder_of_emails_is_a_table_that_names_what_it_left_out(http, cases, tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    for name in ("a.eml", "b.eml"):
        shutil.copy(cases / "files/reply.eml", inbox / name)
    (inbox / "photo.png").touch()
    report = tmp_path / "report.html"
    options = ["--context", "Close it", "--output", report, "--url", http.base_url]
    result = servers.antilogy("polarization", inbox, *options)
    assert "Read 2 rows from 2 e-mails, column 'text'." in result.stderr
    assert "'inbox/photo.png'" in result.stderr
    assert str(tmp_path) not in report.read_text()
    assert "photo.png" in report.read_text().partition("<h2")[0]


def test_a_source_that_was_skipped_heads_the_result_and_the_report(http, cases):
    names = ["ligature-nul.pdf", "stamped-scan.pdf"]
    files = [("file", (name, (cases / "files" / name).read_bytes())) for name in names]
    files.append(("file", ("notes.rst", b"It is good, and it is cheap.")))
    sent = http.post("/jobs", data={"task": "argument-structure"}, files=files)
    job = jobs.ended(http, where := sent.headers["location"])
    assert job["provenance"]["documents"] == ["ligature-nul.pdf", "notes.rst"]
    assert job["provenance"]["skipped"] == ["stamped-scan.pdf"]
    assert job["summary"]["warnings"][0].startswith("Left out: Cannot read stamped-scan.pdf")
    assert "stamped-scan.pdf" in jobs.result(http, where, "html").text.partition("<nav")[0]


def test_when_every_source_is_skipped_the_error_says_why(http, cases):
    scan = (cases / "files/stamped-scan.pdf").read_bytes()
    files = [("file", (name, scan)) for name in ("a.pdf", "b.pdf")]
    refusal = http.post("/jobs", data={"task": "argument-structure"}, files=files).json()
    assert "a.pdf: it has no text, so it may be a scan" in refusal["detail"]


def test_hidden_rows_are_asked_about(http, cases):
    path = cases / "files/filtered.xlsx"

    def preview(**options):
        file = {"file": (path.name, path.read_bytes())}
        return http.post(
            "/tables/preview", data={"options": json.dumps(options)}, files=file
        ).json()

    assert preview()["remedy"]["choices"] == ["skip", "read"]
    assert preview(hidden_rows="read")["table"]["rows"] == 3
    options = ["--context", "Close it", "--hidden-rows", "skip", "--url", http.base_url]
    result = servers.antilogy("polarization", path, *options)
    assert "Skipped 1 row hidden in the sheet (row 3)." in result.stderr


@pytest.mark.parametrize("flag", ["--claims", "--draft"])
def test_a_file_that_takes_no_encoding_is_asked_for_in_utf8(tmp_path, flag):
    (path := tmp_path / "a.txt").write_bytes("naïve plan".encode("cp1252"))
    result = CliRunner().invoke(create_cli(), ["evidence", str(path), flag, str(path)])
    assert str(result.exception).endswith("another encoding. Save it as UTF-8.")
