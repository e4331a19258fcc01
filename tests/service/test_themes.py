"""The tiny encoder finds texts alike as far as they share words."""

import csv
import io
import json
from collections import Counter

import openpyxl
import pandas
import pytest

from antilogy.analyses.themes.wording import keywords
from antilogy.client import AntilogyError
from antilogy.core.replies import CAMPS
from support import jobs, servers
from support.replies import close_to

PARK = ["build the park", "build a park", "we build the park", "we should build a park"]
ROAD = ["close the road", "close a road", "we close the road"]
CONTEXT = "We should build the park"


def members(reply):
    return [
        [each.index for each in reply.statements if theme.id in [m.id for m in each.themes]]
        for theme in reply.themes
    ]


def test_themes_are_found_and_every_number_leads_to_its_rows(client):
    statements = [*ROAD, *PARK, "N/A"]
    reply = client.themes(statements)
    assert members(reply) == [[3, 4, 5, 6], [0, 1, 2]]
    assert [(each.id, each.count, each.camps) for each in reply.themes] == [
        (0, 4, None),
        (1, 3, None),
    ]
    assert (reply.non_answers, reply.statements[-1].reason) == (1, "no_answer")
    for theme, own in zip(reply.themes, (PARK, ROAD), strict=True):
        assert theme.label in own
        assert theme.label == statements[theme.label_index]
        assert set(theme.keywords) == set(own[0].split()) - {"the"}
        assert all(statements[q.index][q.start : q.end] == q.text in own for q in theme.quotes)


def test_the_order_of_the_statements_changes_no_theme(client):
    first, second = (client.themes(each).themes for each in ([*PARK, *ROAD], [*ROAD, *PARK][::-1]))
    assert [(each.label, each.count) for each in first] == [
        (each.label, each.count) for each in second
    ]


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_count_is_kept_to(client, count):
    assert len(client.themes([*PARK, *ROAD], count=count).themes) == count


@pytest.mark.parametrize("statements", [["N/A"], ["?", "-"], PARK[:1], PARK[:1] * 3])
def test_too_little_for_the_count_gives_a_warning(client, statements):
    reply = client.themes(statements, count=3)
    assert len(reply.themes) <= 1
    assert "too few" in reply.warnings[0]


def test_a_long_statement_raises_each_theme_in_its_own_span(client):
    long = "😀 We build the park\n\nWe close the road"
    found = client.themes([*PARK, *ROAD, long]).statements[-1].themes
    assert {each.id: long[each.start : each.end] for each in found} == dict(
        enumerate(long.split("\n\n"))
    )


def test_each_item_of_a_list_raises_its_theme_in_its_own_span(client):
    items = ["Build the park", "close the road", "keep cars"]
    text = "{}, {} and {}".format(*items)
    found = client.themes([*PARK, *ROAD, text], themes=items).statements[-1].themes
    assert {theme.id: text[theme.start : theme.end] for theme in found} == dict(enumerate(items))


def test_a_form_letter_counts_in_full_and_is_quoted_once(client):
    road = client.themes([*PARK, *ROAD, *ROAD[:1] * 20]).themes[0]
    assert (road.count, road.distinct) == (23, 3)
    assert all(each.index < 7 for each in road.quotes)


def test_the_users_own_themes_keep_their_places(client):
    own = ["close road", "costs", "build park"]
    reply = client.themes([*PARK, *ROAD, "keep cars"], themes=own)
    assert [each.label for each in reply.themes] == own
    assert members(reply) == [[4, 5, 6], [], [0, 1, 2, 3]]
    assert reply.unthemed == 1


def test_a_context_splits_each_theme_by_the_camps_of_polarization(client):
    statements = ["The road is good", "The road is bad", "A road is bad", "Cars keep a park"]
    reply = client.themes(statements, context=CONTEXT, themes=["the road"])
    placed = client.polarization(CONTEXT, statements).statements
    assert [each.camp for each in reply.statements] == [each.camp for each in placed]
    assert reply.themes[0].camps == {"for": 1, "against": 2, "neutral": 0}
    assert {each.camp for each in reply.themes[0].quotes} == {"for", "against"}


def test_a_close_call_between_themes_that_take_a_side_is_read_in_a_job_too(http):
    fields = {
        "statements": ["The park is good", "The road is good", "The park road is good"],
        "context": CONTEXT,
        "themes": ["A road is good", "A park is good"],
    }
    direct = http.post("/themes", json=fields).json()
    assert [each["themes"][0]["id"] for each in direct["statements"][:2]] == [1, 0]
    whole = jobs.result(http, jobs.submit(http, "themes", **fields)).json()
    assert whole["statements"] == close_to(direct["statements"], 0.01)


def test_two_forms_of_a_word_are_one_keyword():
    own = ["lower taxes", "a lower tax", "taxes on wages", "the wage tax"]
    assert keywords(own, Counter(), 100) == ["taxes", "lower", "wages"]


def test_a_name_keeps_its_capitals_as_a_keyword():
    own = ["Buses to Leeds", "Buses from Leeds", "More buses, LESS talk"]
    assert keywords(own, Counter(), 100) == ["buses", "Leeds"]


def test_a_job_agrees_with_the_route_and_a_bad_row_stays_its_own(http):
    direct = http.post("/themes", json={"statements": [*PARK, *ROAD]}).json()
    location = jobs.submit(http, "themes", statements=[*PARK, *ROAD, 7])
    whole = jobs.result(http, location).json()
    assert whole["statements"].pop()["error"]["code"] == "invalid_input"
    assert all(whole[key] == direct[key] for key in direct.keys() - {"model"})
    table = jobs.result(http, location, "csv").content.decode("utf-8-sig")
    assert [row["theme"] for row in csv.DictReader(io.StringIO(table))] == [*"0000111", ""]


def test_a_column_with_gaps(client):
    reply = client.themes(pandas.Series([*PARK, None, *ROAD]))
    assert list(reply.to_pandas(themes=True)["count"]) == [4, 3]
    assert reply.to_pandas()["reason"][4] == "no_answer"


@pytest.mark.parametrize(
    ("fields", "phrase"),
    [
        ({"count": 0}, "count"),
        ({"themes": []}, "themes"),
        ({"count": 1, "themes": ["a"]}, "not both"),
    ],
)
def test_bad_options_are_named(client, fields, phrase):
    with pytest.raises(AntilogyError, match=phrase):
        client.themes(PARK, **fields)


def test_the_command_writes_a_table_and_a_report_by_group(http, tmp_path):
    hostile = [*(f"{text} <script>" for text in ROAD), "=build the park"]  # Few rows are quoted.
    rows = [*(f"North,{text}" for text in PARK), *(f"South,{text}" for text in hostile)]
    (survey := tmp_path / "survey.csv").write_text("\n".join(["Ward,Comment", *rows]))
    (own := tmp_path / "own.txt").write_text("Theme\nclose road\n")
    flags = ["--theme", "build park", "--themes", own, "--group-by", "ward", "--json"]
    outputs = ["--output", tmp_path / "out.xlsx", "--output", tmp_path / "out.html"]
    result = servers.antilogy("themes", survey, *flags, *outputs, "--url", http.base_url)
    assert json.loads(result.stdout)["groups"]["North"] == {"answers": 4, "themes": [4, 0]}
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [cell.value for cell in sheet[6]][:4] == ["South", hostile[0], 1, "close road"]
    assert all(cell.data_type != "f" for cell in sheet[9])
    page = (tmp_path / "out.html").read_text()
    assert ("&lt;script&gt;" in page, "<script>" in page, "North" in page) == (True, False, True)


def counts(http, job):
    """By theme. Each is checked against the rows that it leads to."""
    themes = http.get(job).json()["summary"]["themes"]
    assert jobs.result(http, job).json()["themes"] == themes
    for each in themes:
        rows = http.get(f"{job}/rows", params={"theme": each["id"]}).json()["items"]
        assert len(rows) == each["count"]
        quoted = {quote["index"] for quote in each["quotes"]} | {each["label_index"]} - {None}
        assert quoted <= {row["index"] for row in rows}
        assert bool(each["quotes"]) == bool(rows)
    return {each["id"]: each["count"] for each in themes}


def test_corrections_change_the_counts_quotations_table_and_report(http):
    job = jobs.submit(http, "themes", statements=[*PARK, *ROAD, "N/A", 7], context=CONTEXT)
    before = jobs.result(http, job).json()
    changes = {0: {"themes": [1, 0]}, 1: {"themes": []}, 2: {"camp": "against"}}
    changes |= {index: {"excluded": True} for index in (4, 5, 6)} | {7: {"themes": [0]}}
    for index, change in changes.items():
        http.put(f"{job}/rows/{index}", json=change).raise_for_status()
    assert counts(http, job) == {0: 4, 1: 1}
    after = jobs.result(http, job).json()
    assert (after["unthemed"], after["non_answers"]) == (1, 0)
    assert [row["index"] for row in http.get(f"{job}/rows?theme=-1").json()["items"]] == [1]
    camps = [after["statements"][index]["camp"] for index in (0, 2, 3, 7)]
    assert after["themes"][0]["camps"] == {camp: camps.count(camp) for camp in CAMPS}
    table = jobs.result(http, job, "csv").content.decode("utf-8-sig")
    first = next(csv.DictReader(io.StringIO(table)))
    assert (first["themes"], first["model_themes"], first["review"]) == ("1; 0", "0", "corrected")
    page = jobs.result(http, job, "html").text
    assert ("left 3 out" in page, any(text in page for text in ROAD)) == (True, False)
    for index in changes:
        http.delete(f"{job}/rows/{index}").raise_for_status()
    assert jobs.result(http, job).json() == before


def test_themes_are_renamed_merged_and_restored(http):
    both = "We build the park\n\nWe close the road"
    job = jobs.submit(http, "themes", statements=[*PARK, *ROAD, both])
    before = jobs.result(http, job).json()
    assert counts(http, job) == {0: 5, 1: 4}
    http.put(f"{job}/themes/0", json={"merge_into": 1}).raise_for_status()
    http.put(f"{job}/themes/1", json={"label": "<Town>"}).raise_for_status()
    assert counts(http, job) == {1: 8}
    (theme,) = jobs.result(http, job).json()["themes"]
    assert (theme["label"], theme["model_label"]) == ("<Town>", before["themes"][1]["label"])
    assert [each["id"] for each in theme["merged"]] == [0]
    assert "<bdi>&lt;Town&gt;</bdi>" in jobs.result(http, job, "html").text
    for path, body, status in [
        ("themes/1", {"merge_into": 0}, 422),
        ("themes/1", {"merge_into": 1}, 422),
        ("themes/1", {"merge_into": 2}, 422),
        ("themes/2", {"label": "a"}, 404),
        ("rows/0", {"themes": [2]}, 422),
        ("rows/0", {"camp": "for"}, 422),
    ]:
        assert http.put(f"{job}/{path}", json=body).status_code == status
    for id in (0, 1):
        http.delete(f"{job}/themes/{id}").raise_for_status()
    assert jobs.result(http, job).json() == before


def test_a_merge_outlasts_a_renaming_and_a_row_edited_meanwhile_returns_to_its_theme(http):
    job = jobs.submit(http, "themes", statements=[*PARK, *ROAD], themes=["park", "road", "cost"])
    assert jobs.result(http, job).json()["statements"][4]["model_themes"] == [1]

    def edit(**body):
        http.put(f"{job}/themes/1", json=body).raise_for_status()
        return [mention["id"] for mention in http.get(f"{job}/rows/4").json()["themes"]]

    assert edit(merge_into=0) == edit(label="Roads") == [0]
    http.put(f"{job}/rows/4", json={"themes": [0, 2]}).raise_for_status()
    assert edit(merge_into=None) == [1, 2]
    assert http.get(job).json()["summary"]["themes"][1]["label"] == "Roads"
