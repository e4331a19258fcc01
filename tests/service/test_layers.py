"""A result is stored once, so whatever reads it gives the same."""

import csv
import io
import json
import random
import re
import threading
from collections import Counter
from pathlib import Path

import openpyxl
import pytest
import sqlalchemy as sql
from typer.testing import CliRunner

from antilogy.analyses.vectors import dequantised
from antilogy.cli.app import create_cli
from antilogy.client import Client
from antilogy.core.replies import CAMPS
from antilogy.jobs.results import review_of, revised_job
from antilogy.jobs.reviewing import JobReview
from antilogy.store.rows import RowSearch
from support import jobs

CONTEXT = "We should build the park"
OPINIONS = ["It is good", "It is bad", "The park is good", "Cars keep a park", "The park is bad"]
TEXTS = [f"{text} {number}" for number in range(5) for text in OPINIONS] + OPINIONS[:2] * 2
SUBJECTS = ["build the park", "build a park", "we build the park", "close the road", "close a road"]
SUBJECTS += ["we close the road", "it costs", "but it costs", "it costs a", "N/A", "build a park"]
TABLES = ("csv", "tsv", "xlsx", "table.json", "table.jsonl")


def table(format, content):
    """Its rows, with every cell as text."""
    if format == "xlsx":
        header, *rows = openpyxl.load_workbook(io.BytesIO(content)).active.values
        records = [dict(zip(header, row, strict=True)) for row in rows]
    elif format in ("csv", "tsv"):
        delimiter = "," if format == "csv" else "\t"
        records = csv.DictReader(content.decode("utf-8-sig").splitlines(), delimiter=delimiter)
    else:
        is_array = format == "table.json"
        records = json.loads(content) if is_array else map(json.loads, content.splitlines())
    return [{k: "" if v is None else str(v) for k, v in record.items()} for record in records]


def agreed(http, job, cells):
    """The row list and the summary, once every export is seen to give the same."""
    rows, summary = http.get(f"{job}/rows").json()["items"], http.get(job).json()["summary"]
    whole = jobs.result(http, job).json()
    lines = [json.loads(line) for line in jobs.result(http, job, "jsonl").text.splitlines()]
    assert whole.pop("statements") == lines
    assert whole == jobs.result(http, job, "summary").json() == summary | {"model": whole["model"]}
    assert all(line.items() <= row.items() for line, row in zip(lines, rows, strict=True))
    for format in TABLES:
        records = table(format, jobs.result(http, job, format).content)
        for record, row in zip(records, rows, strict=True):
            assert (cells(row) | {"decided_by": row["decided_by"]}).items() <= record.items()
    return rows, summary


def camp_cells(row):
    return {"camp": row["camp"] or "", "model_camp": row["model_camp"]}


def change_at_random(http, job, chance, size, labels):
    for index in chance.choices(range(size), k=8):
        body = chance.choice([*labels, {"excluded": True}, None, None])
        http.request(
            "PUT" if body else "DELETE", f"{job}/rows/{index}", json=body
        ).raise_for_status()


def test_camps_agree_everywhere_after_random_corrections_and_withdrawals(http):
    job = jobs.submit(http, "polarization", context=CONTEXT, statements=TEXTS)
    before, chance = jobs.result(http, job).json(), random.Random(0)
    labels = [*({"camp": camp} for camp in CAMPS), {"camp": "neutral", "reason": "off_topic"}]
    for _ in range(5):
        change_at_random(http, job, chance, len(TEXTS), labels)
        rows, summary = agreed(http, job, camp_cells)
        report, words = (jobs.result(http, job, format).text for format in ("html", "txt"))
        for camp in CAMPS:
            count = sum(row["camp"] == camp for row in rows)
            assert summary["camps"][camp]["count"] == count
            assert f"{camp.capitalize()}: {count} statement" in report
            assert f"{camp.capitalize()}: {count} (" in words
    for index in range(len(TEXTS)):
        http.delete(f"{job}/rows/{index}")
    assert jobs.result(http, job).json() == before


def test_themes_agree_everywhere_after_random_corrections_merges_and_withdrawals(http):
    job = jobs.submit(http, "themes", context=CONTEXT, statements=SUBJECTS, count=3)
    before, chance = jobs.result(http, job).json(), random.Random(0)
    labels = [{"themes": ids} for ids in ([], [0], [1, 2], [2, 0])] + [{"camp": "against"}]

    def cells(row):
        return camp_cells(row) | {"themes": "; ".join(str(m["id"]) for m in row["themes"])}

    for merge_into in (None, 0, 1, None):
        http.put(f"{job}/themes/2", json={"merge_into": merge_into}).raise_for_status()
        change_at_random(http, job, chance, len(SUBJECTS), labels)
        rows, summary = agreed(http, job, cells)
        counts = Counter({theme["id"]: theme["count"] for theme in summary["themes"]})
        assert counts == Counter(mention["id"] for row in rows for mention in row["themes"])
        words = jobs.result(http, job, "txt").text
        assert [*map(int, re.findall(r"Raised by (\d+)", words))] == [*counts.values()]
    for index in range(len(SUBJECTS)):
        http.delete(f"{job}/rows/{index}")
    assert jobs.result(http, job).json() == before


def test_the_command_saves_what_the_server_exports_after_the_same_labels(
    http, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text("\n".join(["Comment", *TEXTS]))
    command = ["polarization", "a.csv", "--context", CONTEXT, "--url", str(http.base_url)]
    command += ["--audit-table", "audit.csv"]
    CliRunner().invoke(create_cli(), [*command, "--audit", "14"], catch_exceptions=False)
    sample, chance = table("csv", Path("audit.csv").read_bytes()), random.Random(0)
    form = {"task": "polarization", "options": json.dumps({"context": CONTEXT})}
    made = http.post("/jobs", data=form, files={"file": ("a.csv", Path("a.csv").read_bytes())})
    jobs.ended(http, job := made.headers["Location"])
    change_at_random(http, job, chance, len(TEXTS), [{"camp": "for"}])
    for index in range(len(TEXTS)):
        http.delete(f"{job}/rows/{index}")
    http.post(f"{job}/audit", json={"count": 14, "seed": sample[0]["sample"]})
    lines = ["row,context,text,camp,sample"]
    for row in sample:
        http.put(f"{job}/rows/{int(row['row']) - 1}", json={"camp": (camp := chance.choice(CAMPS))})
        lines.append(f"{row['row']},,,{camp},{row['sample']}")
    Path("audit.csv").write_text("\n".join(lines))
    formats = {"out.csv": "csv", "out.jsonl": "table.jsonl", "out.html": "html"}
    outputs = [part for name in formats for part in ("--output", name)]
    printed = CliRunner().invoke(create_cli(), [*command, *outputs], catch_exceptions=False).stdout
    assert "From an audit of 14 rows" in printed
    assert printed == jobs.result(http, job, "txt").text
    for name, format in formats.items():
        assert Path(name).read_bytes() == jobs.result(http, job, format).content
    assert http.get("/jobs").json()["items"][0]["id"] == made.json()["id"]  # Its own are gone.


def test_the_highest_layer_decides_and_withdrawing_it_restores_the_next(store, settings):
    job = jobs.run(store, settings, "polarization", context=CONTEXT, statements=OPINIONS[:2])
    review = review_of(store.jobs, job, 0)

    def first_row():
        row = JobReview(store.jobs, job.id, "").row(0)
        camps = revised_job(store.jobs, job).summary["camps"]
        assert camps[row["camp"]]["count"] == 1 + (row["camp"] == "against")
        return row["camp"], row["decided_by"], row["model_camp"]

    def set_layer(layer, labels):
        review.stored.set_layer(layer, {0: labels}, review.index_entry)
        return first_row()

    assert set_layer("second_reader", {"camp": "neutral"}) == ("neutral", "second_reader", "for")
    assert set_layer("learned", {"camp": "against"}) == ("neutral", "second_reader", "for")
    assert JobReview(store.jobs, job.id, "").correct(0, {"camp": "for"})["status"] == "corrected"
    assert set_layer("second_reader", None) == ("for", "person", "for")
    JobReview(store.jobs, job.id, "").correct(0, {"quote": False})
    assert first_row() == ("against", "learned", "for")
    assert set_layer("learned", None) == ("for", "model", "for")


@pytest.mark.parametrize("task", ["polarization", "themes"])
def test_each_statement_is_stored_with_the_encoders_vector(store, settings, task):
    texts = ["build the park", " ", "close a road", "the park build"]
    job = jobs.run(store, settings, task, context=CONTEXT, statements=texts)
    rows = store.jobs.result(job.id, 0).sampled(RowSearch(), 100)
    vectors = {row.number: dequantised(vector) for row, vector in rows if vector}
    assert [*vectors] == [0, 2, 3]
    assert vectors[0] @ vectors[3] > 0.99 > vectors[0] @ vectors[2]


def test_a_correction_does_no_more_in_the_database_for_ten_times_the_rows(checkpoints):
    steps = []

    def count_steps(connection, *_):
        """Those of SQLite's virtual machine, but for the workers' polling."""
        is_ours = threading.current_thread() is threading.main_thread()
        connection.connection.set_progress_handler(
            (lambda: steps.append(1)) if is_ours else None, 1
        )

    def cost(rows):
        with client.job("polarization", {"context": CONTEXT, "statements": OPINIONS * rows}) as job:
            review = job.review()
            review.correct(0, camp="against")  # A quotation, which needs a successor.
            sql.event.listen(sql.Engine, "before_cursor_execute", count_steps)
            steps.clear()
            review.correct(5, camp="for")
            review.correct(10, camp="neutral")
            sql.event.remove(sql.Engine, "before_cursor_execute", count_steps)
            return len(steps)

    with Client(checkpoints=checkpoints) as client:
        assert 0 < cost(200) < 1.5 * cost(20)
