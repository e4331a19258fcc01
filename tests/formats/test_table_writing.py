import csv
import io
import itertools
import json
import tempfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antilogy.core.errors import InvalidInputError
from antilogy.formats.tables import extended, open_table, table_chunks, write_table, xlsx_writing
from antilogy.formats.tables.cells import cell_text
from antilogy.formats.tables.writing import WRITABLE_SUFFIXES

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1+1", "- a point"]
TEXTS = st.lists(
    st.characters(codec="utf-8", min_codepoint=1, exclude_characters="-=+@＝＋－＠")
    | st.sampled_from([*',;"\t\r\n', "_x000D_"])
).map(lambda pieces: "a" + "".join(pieces))


def written(suffix, columns, rows):
    stream = io.BytesIO()
    write_table(stream, suffix, columns, rows)
    return stream.getvalue()


def sheet(columns, rows):
    return openpyxl.load_workbook(io.BytesIO(written(".xlsx", columns, rows))).active


@pytest.mark.parametrize("suffix", WRITABLE_SUFFIXES)
@settings(max_examples=20, derandomize=True, deadline=None)
@given(rows=st.lists(st.tuples(st.integers(), TEXTS, st.none() | st.booleans()), min_size=1))
def test_what_is_written_reads_back(tmp_path_factory, suffix, rows):
    path = tmp_path_factory.getbasetemp() / f"round-trip{suffix}"
    path.write_bytes(written(suffix, ["id", "text", "flag"], rows))
    table = open_table(path, limit=10**7)
    assert table.columns == ["id", "text", "flag"]
    assert [[*map(cell_text, row)] for row in table.rows()] == [
        [*map(cell_text, row)] for row in rows
    ]


def test_csv_is_as_excel_wants_it():
    assert written(".CSV", ["a", "b"], [["é,", None]]) == '\ufeffa,b\r\n"é,",\r\n'.encode()


@pytest.mark.parametrize("text", FORMULAS)
def test_text_never_becomes_a_formula(text):
    for suffix in (".csv", ".tsv"):
        assert written(suffix, [text], [[text]]).decode().count(f"'{text}") == 2
    assert [(cell.value, cell.data_type) for cell in sheet([text], [[text]])["A"]] == [
        (text, "s")
    ] * 2


@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*'a,;"\t\r\n ', "=1", "@A", "-A()", "- B|c", "+1+C()"])))
def test_no_formula_appears_when_another_delimiter_is_expected(suffix, pieces):
    data = written(suffix, ["id", "text"], [[1, "".join(pieces)]]).decode()
    for delimiter in ",;\t":
        rows = csv.reader(io.StringIO(data, newline=""), delimiter=delimiter)
        assert not [cell for row in rows for cell in row if cell.lstrip(" ").startswith((*"=@-+",))]


def test_lists_and_signed_figures_inside_a_cell_are_unchanged():
    text = "We want:\n- more trees\n- no cars!\n-5% is too little; +3 is fine"
    assert f'"{text}"' in written(".csv", ["a"], [[text]]).decode()


def test_numbers_stay_numbers_and_codes_stay_text():
    row = [-2, "-3.5", -1e-07, "007", 2**60]
    assert written(".csv", [*"abcde"], [row]).endswith(f"-2,-3.5,-1e-07,007,{2**60}\r\n".encode())
    assert [cell.value for cell in sheet([*"abcde"], [row])[2]] == [
        *(-2, -3.5, -1e-07),
        *("007", str(2**60)),
    ]


def test_json_keeps_repeated_columns_and_stays_valid():
    data = written(".json", ["a", "a", "a_2"], [["=1", float("nan"), "\ud800"]])
    assert json.loads(data) == [{"a": "=1", "a_3": None, "a_2": "\ufffd"}]
    assert json.loads(written(".json", ["a"], [])) == []


@pytest.mark.parametrize("kind", ["csv", "tsv", "jsonl", "json"])
def test_chunks_come_before_the_rows_end(kind):
    assert b"word" in next(table_chunks(kind, ["a"], itertools.repeat(["word " * 100])))


@pytest.mark.parametrize("letters", ["a" * 32_768, "😀" * 20_000, "=1 " * 30_000], ids=len)
def test_a_long_text_goes_on_in_a_second_sheet(letters):
    book = openpyxl.load_workbook(io.BytesIO(written(".xlsx", ["a", "b"], [[1, letters]])))
    first, note = book.active["B2"].value.split("…")
    places, pieces = zip(*list(book["Long cells"].values)[1:], strict=True)
    assert (first + "".join(pieces), set(places)) == (letters, {"B2"})
    assert "Long cells" in note


def test_more_rows_than_excel_can_hold_are_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(xlsx_writing, "MOST_ROWS", 3)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(InvalidInputError, match="holds 3 rows"):
        written(".xlsx", ["a"], [[1]] * 3)
    assert not list(tmp_path.iterdir())


def test_an_unknown_suffix_lists_the_known_ones():
    with pytest.raises(InvalidInputError, match=r"\.csv"):
        written(".ods", ["a"], [])


def test_our_columns_give_way():
    assert extended(["Stance ", "stance_2"], ["stance", "score"])[2:] == ["stance_3", "score"]
    assert extended(["a", "a"], ["a", "a_2"]) == ["a", "a", "a_3", "a_2"]
