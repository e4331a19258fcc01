"""The tiny encoder finds texts alike as far as they share words."""

import csv
import io
import json

import openpyxl
import pandas
import pytest

from antilogy.client import AntilogyError
from support import jobs, servers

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
        assert theme.keywords == [own[0].replace(" the", "")] or set(theme.keywords) <= set(
            own[0].split()
        )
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


def test_a_job_agrees_with_the_route_and_a_bad_row_stays_its_own(http):
    direct = http.post("/themes", json={"statements": [*PARK, *ROAD]}).json()
    location = jobs.submit(http, "themes", statements=[*PARK, *ROAD, 7])
    whole = jobs.result(http, location).json()
    assert whole["statements"].pop()["error"]["code"] == "invalid_input"
    assert {key: whole[key] for key in direct} == direct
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
    hostile = "=build <script>the park"
    rows = [*(f"North,{text}" for text in PARK), *(f"South,{text}" for text in [*ROAD, hostile])]
    (survey := tmp_path / "survey.csv").write_text("\n".join(["Ward,Comment", *rows]))
    (own := tmp_path / "own.txt").write_text("Theme\nclose road\n")
    flags = ["--theme", "build park", "--themes", own, "--group-by", "ward", "--json"]
    outputs = ["--output", tmp_path / "out.xlsx", "--output", tmp_path / "out.html"]
    result = servers.antilogy("themes", survey, *flags, *outputs, "--url", http.base_url)
    assert json.loads(result.stdout)["groups"]["North"] == {"answers": 4, "themes": [4, 0]}
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [cell.value for cell in sheet[6]][:4] == ["South", ROAD[0], 1, "close road"]
    assert all(cell.data_type != "f" for cell in sheet[9])
    page = (tmp_path / "out.html").read_text()
    assert ("&lt;script&gt;" in page, "<script>" in page, "North" in page) == (True, False, True)
