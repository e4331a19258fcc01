"""Which rows are people's answers: totals, hidden rows, stray quotes and missing headers."""

import csv
import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antilogy.core.errors import InvalidInputError
from antilogy.formats.tables.workbook import Workbook


@pytest.fixture
def case(cases, table_of):
    return lambda name, **options: table_of((cases / "files" / name).read_bytes(), name, **options)


def statements(table):
    [column] = table.text_columns()
    return [column.text(row) for row in table.rows()]


def workbook(cells):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for place, value in cells.items():
        book.active[place] = value
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "rows", "last"),
    [
        ("windows-1252-german.csv", 6, "Radfahren macht hier keinen „Spaß“ mehr."),
        ("mac-roman-german.csv", 3, "Die Straße für Fußgänger zu öffnen wäre schön."),
        ("unquoted.tsv", 5, "No thanks"),
        ("totals.csv", 2, "The shops would lose customers."),
    ],
)
def test_saved_files_give_their_rows(case, name, rows, last):
    found = statements(case(name))
    assert (len(found), found[-1]) == (rows, last)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("text\nThe café’s plan\n".encode() + b"It\xffs bad", "damaged UTF-8.*line 3"),
        ("text\nnaïve plan".encode("cp1252"), "too few accents"),
    ],
)
def test_a_doubtful_encoding_is_asked_for(table_of, data, cause):
    with pytest.raises(InvalidInputError, match=f"{cause}.*--encoding"):
        table_of(data)


VOTES = "ward,comment,votes\nNorth,Plant more trees.,3\nSouth,Ban all the cars.,4\n"


@pytest.mark.parametrize(
    "row",
    [
        *("Total,,7", "TOTAL:,7", ",Grand total,7", "Total,2 responses,7", "Total responses: 2"),
        *("South Total,,4", "Average,,3.5", "Summe,,7", "Total,,", ",,7"),
    ],
)
def test_a_row_of_totals_is_named_as_skipped(table_of, row):
    table = table_of(VOTES + row)
    assert statements(table) == ["Plant more trees.", "Ban all the cars."]
    assert table.summary().description.endswith("Skipped 1 row of totals (row 4).")


@pytest.mark.parametrize(
    "content",
    [VOTES + row for row in ["East,Total,7", ",Total disaster,7", "Total,Close it now.,7", ",,5"]]
    + ["comment,stars\nGood,4\nBad,1\nAverage,3", "comment\nGood\nBad\nTotal"],
)
def test_an_answer_is_not_taken_for_a_total(table_of, content):
    assert table_of(content).summary().rows == 3


@pytest.mark.parametrize(
    ("rows", "totals"),
    [
        ("Good,4,Keep it up\nBad,1,Close it\nAverage,3,", []),
        ("Good,4,Keep it up\nBad,2,\nAverage,3,", []),
        ("Good,4,Keep it up\nAverage,3,\nBad,2,Close it", []),
        ("Good,4,Keep it up\nBelow Average,2,\nAverage (3),,", []),
        ("Good,4,Keep it up\nBad,1,\nBad,2,\nAverage,2.33,\nCount,3,\nSum,7,", [5, 6, 7]),
        ("Good,4,Keep it up\nBad,2,Close it\nGrand Average,3,", [4]),
        ("Good,4,Keep it up\nGood Total,4,\nBad,1,No\n,2,Close it\nBad Total,3,", [3, 6]),
    ],
)
def test_a_word_that_may_be_an_answer_is_a_total_only_if_it_adds_up(table_of, rows, totals):
    table = table_of(f"rating,stars,comment\n{rows}")
    assert [number for rows in table.summary().skipped for number in rows.first] == totals


def filtered_ods():
    rows = "".join(
        f'<table:table-row {marks}><table:table-cell office:value-type="string"><text:p>{text}'
        "</text:p></table:table-cell></table:table-row>"
        for marks, text in [("", "text"), ("", "a"), ('table:visibility="filter"', "b"), ("", "c")]
    )
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            '<office:document-content xmlns:office="o" xmlns:table="t" xmlns:text="x">'
            f'<table:table table:name="Sheet">{rows}</table:table></office:document-content>',
        )
    return stream.getvalue()


@pytest.mark.parametrize("name", ["filtered.xlsx", "filtered.xls", "filtered.ods"])
def test_the_user_says_whether_hidden_rows_count(cases, table_of, name):
    data = filtered_ods() if name.endswith("ods") else (cases / "files" / name).read_bytes()
    with pytest.raises(InvalidInputError, match=r"1 row hidden .*row 3.*--hidden-rows") as asked:
        table_of(data, name)
    assert asked.value.remedy.option == "hidden_rows"
    assert table_of(data, name, hidden_rows="read").summary().rows == 3
    skipping = table_of(data, name, hidden_rows="skip")
    assert [record.number for record in skipping.records()] == [2, 4]
    assert skipping.summary().description.endswith("Skipped 1 row hidden in the sheet (row 3).")


def test_a_cell_with_an_error_comes_back(table_of):
    table = table_of(workbook({"B1": "text", "C1": "score", "B2": "a", "C2": "#N/A"}))
    assert list(table.rows()) == [["a", "#N/A"]]


def test_a_workbook_may_be_opened_in_one_thread_and_read_in_another(table_of):
    table = table_of(workbook({"A1": "text", "A2": "a"}))
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(statements, table).result() == ["a"]


def test_a_sheet_is_parsed_once(table_of, monkeypatch):
    loaded, load = [], Workbook.sheet
    monkeypatch.setattr(Workbook, "sheet", lambda *args: loaded.append(args[1]) or load(*args))
    assert statements(table_of(workbook({"A1": "text", "A2": "a"}))) == ["a"]
    assert loaded == ["Sheet"]


def test_a_stray_cell_far_away_is_refused_before_it_fills_memory(table_of):
    with pytest.raises(InvalidInputError, match="row 1,000,000 and column XFD"):
        table_of(workbook({"A1": "text", "A2": "a", "XFD1000000": "x"}))


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(['"Free', '12"', '"So" what', "Fine", 'a "b'])))
def test_unquoted_tabs_lose_no_row(table_of, texts):
    lines = [f"{number}\t{text}\n" for number, text in enumerate(texts)]
    assert statements(table_of("".join(["id\ttext\n", *lines]), "a.tsv")) == texts


def test_a_stray_quote_swallows_no_numbered_rows_of_a_csv(table_of):
    assert statements(table_of('id,text\n1,"Free\n2,Fine\n3,12"')) == ['"Free', "Fine", '12"']


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "text", ["Hello\nThanks, Bob", "Why:\n2.\tcost\n3.\tnoise", "a\n\tb", "Costs:\n5,000 a year"]
)
def test_a_quoted_cell_may_span_lines(table_of, delimiter, text):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows([["id", "text"], [1, text]])
    assert statements(table_of(stream.getvalue())) == [text]


@pytest.mark.parametrize(
    "content",
    [
        "Terrible idea\nI really like this plan a lot.",
        "No\nYes\nMaybe",
        "No comments\nPlant trees",
        "Al,Terrible idea\nBo,I really like this plan a lot.",
        "North,Awful\nSouth,Fine\nNorth,Good",
        "R001,Awful\nR002,Fine",
        "al@example.org,Awful\nbo@example.org,Fine",
    ],
)
def test_a_first_row_that_may_be_an_answer_is_asked_about(table_of, content):
    with pytest.raises(InvalidInputError, match=r"line 1: it looks like data.*--header-row 0"):
        table_of(content)
    assert table_of(content, header_row=0).summary().rows == len(content.splitlines())


@pytest.mark.parametrize(
    "header", ["Ideas", "Resident comments", "Kommentar", "open_ended_1", "Q4", "Why?", "Parking"]
)
def test_a_plain_heading_needs_no_question(table_of, header):
    assert table_of(f"{header}\nPlant more trees.", expect=["Parking"]).columns == [header]
