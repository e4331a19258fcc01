"""The report, the workbook and the groups of a job of themes."""

import io
import json
import math
import re

import openpyxl
from selectolax.lexbor import LexborHTMLParser

from antilogy.analyses.themes import points
from support import jobs

FOR = ["The park is good", "A park is good", "We build a good park", "The good park", "Good park"]
AGAINST = ["The park is bad", "A park is bad", "We build a bad park"]
ROADS = ["close the road", "close a road", "we close the road"]


def survey(http, **options):
    rows = [f"Ward 10,Over 65,{text},{ROADS[0]}" for text in (FOR + AGAINST) * 2]
    rows += [f"Ward 9,Under 18,{text},{ROADS[0]}" for text in [*ROADS * 4, "N/A"]]
    table = "\n".join(["Ward,Age,Comment,Else", *rows])
    form = {
        "task": "themes",
        "options": json.dumps(options or {"column": "Comment", "themes": ["park", "road"]}),
    }
    job = http.post("/jobs", data=form, files={"file": ("survey.csv", table)}).headers["Location"]
    jobs.ended(http, job)
    return job


def report(http, job, query=""):
    page = LexborHTMLParser(http.get(f"{job}/result?format=html{query}").text)
    return " ".join(page.body.text().split())


def test_groups_and_their_differences_are_the_same_on_screen_and_in_the_exports(http):
    job = survey(http)
    assert http.patch(job, json={"group_by": ["ward", "age"]}).json()["group_by"] == ["Ward", "Age"]
    screen = http.get(f"{job}/groups").json()
    assert [(group["name"], group["answers"], group["themes"]) for group in screen["items"]] == [
        ("Ward 9", 12, {"1": 12}),
        ("Ward 10", 16, {"0": 16}),
    ]
    exported = http.get(f"{job}/result?format=summary&group_by=Ward&group_by=Age").json()
    assert list(exported["groups_by"]["Age"]) == ["Under 18", "Over 65"]
    assert screen["differences"] == exported["differences"]
    assert {(found["group"], found["theme"]) for found in screen["differences"]} == {
        ("Ward 10", 0), ("Over 65", 0), ("Ward 9", 1), ("Under 18", 1),
    }  # fmt: skip
    name = exported["themes"][1]["name"]
    assert f"raises {name} more often: 100% (12 of 12)" in report(http, job, "&group_by=Age")
    http.put(f"{job}/themes/1", json={"merge_into": 0}).raise_for_status()
    assert http.get(f"{job}/groups").json()["differences"] == []
    assert "No difference" in report(http, job, "&group_by=Age")


def test_the_workbooks_columns_add_up_to_the_counts_under_the_same_names(http):
    job = survey(http)
    http.put(f"{job}/themes/1", json={"label": "=Roads"}).raise_for_status()
    http.put(f"{job}/rows/0", json={"themes": [0, 1]}).raise_for_status()
    http.put(f"{job}/rows/1", json={"excluded": True}).raise_for_status()
    counts = {theme["name"]: theme["count"] for theme in http.get(job).json()["summary"]["themes"]}
    book = openpyxl.load_workbook(io.BytesIO(jobs.result(http, job, "xlsx").content))
    rows, themes = (
        {name: cells for name, *cells in zip(*book[title].values, strict=True)}
        for title in ("Results", "Themes")
    )
    assert counts["=Roads"] == 13
    assert {name: sum(filter(None, rows[name])) for name in counts} == counts
    assert dict(zip(themes["name"], themes["count"], strict=True)) == counts
    assert set(rows["theme_name"]) == {*counts, None}
    assert all(name in report(http, job) for name in counts)


def test_each_question_has_its_own_rows_in_the_table_of_themes(http):
    job = survey(http, column=["Comment", "Else"])
    table = http.get(f"{job}/result?format=table.json&layout=themes").json()
    first, second = (q["themes"] for q in http.get(job).json()["summary"]["questions"])
    assert len(first) > len(second)
    assert [row["column"] for row in table] == ["Comment"] * len(first) + ["Else"] * len(second)


def test_a_disputed_point_is_quoted_from_both_sides_and_follows_the_corrections(http):
    job = jobs.submit(http, "themes", statements=[*FOR, *AGAINST] * 2, themes=["park"])
    table = jobs.result(http, job, "table.json").json()
    assert any(row["opposes_rows"] for row in table)
    assert "Against that:" in report(http, job)
    for number, row in enumerate(table):
        if row["opposes_rows"]:
            http.put(f"{job}/rows/{number}", json={"themes": []}).raise_for_status()
    assert "Against that:" not in report(http, job)


def test_a_renamed_job_heads_its_report(http):
    job = survey(http)
    assert report(http, job).startswith("Themes What 28 comments raise")
    http.patch(job, json={"name": "<b>The park survey</b>"}).raise_for_status()
    assert report(http, job).startswith("Themes <b>The park survey</b> A language model")


def test_no_sentence_of_a_long_brief_runs_into_the_next(http):
    themes = ["park", "road", "good", "bad", "build", "close", "we", "the", "a"]
    text = report(http, survey(http, column="Comment", themes=themes))
    assert "These are the largest" in text
    assert not re.findall(r"\w+\.[A-Z]\w+", text)


def test_points_are_read_from_the_largest_theme_down_to_a_limit(client, monkeypatch):
    themes, roads = ["park", "road"], [*ROADS, "we close a road", "close the good road"]

    def themes_read():
        with client.job("themes", {"statements": FOR + AGAINST + roads, "themes": themes}) as job:
            table = json.loads(b"".join(job.export("table.json")))
        return {row["theme_name"] for row in table if row["agrees_with_rows"]}

    assert themes_read() == set(themes)
    monkeypatch.setattr(points, "MOST", len(FOR + AGAINST))
    assert themes_read() == {"park"}


def test_an_audited_brief_follows_the_audited_shares(http):
    job = survey(http)
    sample = http.post(f"{job}/audit", json={"count": 12}).json()["items"]
    for row in sample:
        http.put(f"{job}/rows/{row['index']}", json={"themes": [1]}).raise_for_status()
    park, _ = http.get(job).json()["summary"]["themes"]
    text, high = report(http, job), math.ceil(100 * park["estimate"]["high"])
    assert re.search(
        rf"road \S+% Audited share.* park \S+ Audited share: \S+ \(\d+–{high}%\)", text
    )


def test_a_point_made_in_a_list_is_quoted_in_its_sentence(http):
    listed = [f"{road}, build a park" for road in (*ROADS, "we close a road", "close the bad road")]
    job = jobs.submit(http, "themes", statements=listed * 2, themes=["road", "park"])
    page = LexborHTMLParser(jobs.result(http, job, "html").text)
    quoted = {span.text() for span in page.css(".brief td span:first-child")}
    assert quoted
    assert quoted <= set(listed)
