import codecs
import datetime
import io
import json
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antilogy.core.errors import InvalidInputError, TooLargeError
from antilogy.formats.tables import TABLE_SUFFIXES, open_table
from antilogy.formats.tables.cells import cell_text

COLUMNS = ["id", "Comment", "votes"]
ROWS = [
    ["1", "The café’s plan is bad, and costly.", "-3.5"],
    ["2", 'Keep the "old" park;\nwe use it.', ""],
    ["3", "Buses should run later", "7"],
]
OBJECTS = [dict(zip(COLUMNS, row, strict=True)) for row in ROWS]
JSON_LINES = "\n\n".join(map(json.dumps, OBJECTS))


def delimited(mark=",", end="\n"):
    def quoted(cell):
        return '"' + cell.replace('"', '""') + '"' if {mark[0], '"'} & set(cell) else cell

    return "".join(mark.join(map(quoted, row)) + end for row in [COLUMNS, *ROWS])


def workbook(hidden=(), **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def repacked(data, old, new):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(stream, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return stream.getvalue()


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "upload"

    def opened(name, content, limit=10**7, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return open_table(path, limit=limit, name=name, **options)

    return opened


def texts(table):
    return [[cell_text(cell) for cell in row] for row in table.rows()]


BOOK = workbook(Data=[COLUMNS, *ROWS])
SAVED = {
    "plain.csv": delimited(),
    "bom.csv": codecs.BOM_UTF8 + delimited(end="\r\n").encode(),
    "windows.csv": delimited().encode("cp1252"),
    "mac.csv": delimited(end="\r"),
    "unicode.txt": delimited("\t").encode("utf-16"),
    "semicolons.CSV": delimited(";"),
    "declared.csv": "sep=;\n" + delimited(";"),
    "pipes.csv": delimited("|"),
    "padded.csv": delimited(", "),
    "tabs.tsv": delimited("\t"),
    "title.csv": "Park survey, spring\nExported:,2024-05-01\n\n" + delimited(),
    "familiar-title.csv": "Comments,,\n,,\n" + delimited(),
    "blank-rows.csv": "\n" + delimited(end="\n,,\n \n"),
    "trailing.csv": delimited(end=",,\n"),
    "trailing-on-rows.csv": delimited(end=",\n").replace(",\n", "\n", 1),
    "short-row.csv": delimited().replace('",\n', '"\n'),
    "array.json": json.dumps(OBJECTS, indent=2),
    "wrapped.json": json.dumps({"count": 3, "data": OBJECTS, "errors": []}).encode("utf-16"),
    "lines.jsonl": JSON_LINES,
    "book.xlsx": BOOK,
    "margins.xlsx": workbook(Data=[["Survey"], [], *([None, *row] for row in [COLUMNS, *ROWS])]),
    "sheets.xlsx": workbook(About=[["Made in May"], ["By the council"]], Data=[COLUMNS, *ROWS]),
    "hidden.xlsx": workbook(["Old"], Old=[COLUMNS, ROWS[0]], Data=[COLUMNS, *ROWS]),
    "understated.xlsx": repacked(BOOK, b'ref="A1:C4"', b'ref="A1:A2"'),
    "really-xlsx.csv": BOOK,
    "really-csv.xlsx": delimited(),
    "really-csv.txt": delimited(),
    "really-csv.json": delimited(),
    "really-lines.json": JSON_LINES,
    "really-json.csv": json.dumps(OBJECTS),
    "no-suffix": delimited(),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_the_same_however_it_is_saved(opened, name):
    table = opened(name, SAVED[name])
    assert table.columns == COLUMNS
    assert texts(table) == texts(table) == ROWS
    assert table.text_columns()[0].index == table.named(" COMMENT ").index == 1


STATEMENTS = ["Yes, do it", "Text, phone or email, all work", '"Free" parking; no', "1,000 is fine"]


@pytest.mark.parametrize(
    ("name", "top", "column"),
    [
        ("a.csv", "comment\n", "comment"),
        ("a.csv", "Park survey\n\ncomment\n", "comment"),
        ("a.csv", "What should we do?\n", "What should we do?"),
        ("a.csv", "In short, what now?\n", "In short, what now?"),
        ("a.csv", "sep=,\ncomment\n", "comment"),
        ("a.txt", "", "text"),
        ("a.txt", "Comment\n", "Comment"),
    ],
)
def test_a_single_column_keeps_its_commas(opened, name, top, column):
    table = opened(name, top + "\n".join(STATEMENTS))
    assert table.columns == [column]
    assert texts(table) == [[statement] for statement in STATEMENTS]


@pytest.mark.parametrize(
    ("name", "content", "columns", "rows"),
    [
        ("a.csv", ",text,text\n0,a,b", ["", "text", "text"], [["0", "a", "b"]]),
        ("a.csv", ",idea\n0,More trees", ["", "idea"], [["0", "More trees"]]),
        ("a.csv", "text,\nMore trees,5", ["text", ""], [["More trees", "5"]]),
        ("a.csv", "Ideas\nwho;idea\nAl;Trees, now", ["who", "idea"], [["Al", "Trees, now"]]),
        ("a.csv", "kind,idea\ntext,Trees", ["kind", "idea"], [["text", "Trees"]]),
        ("a.csv", "By:,Al\nid,text\n1,Trees", ["id", "text"], [["1", "Trees"]]),
        ("a.csv", "Ideas\nid, text\n1, Trees", ["id", "text"], [["1", "Trees"]]),
        ("a.csv", "comment\nText, phone", ["comment"], [["Text, phone"]]),
        ("a.txt", "Trees\nText, phone", ["text"], [["Trees"], ["Text, phone"]]),
        ("a.csv", "id,text\n", ["id", "text"], []),
        ("a.tsv", 'id\ttext\n1\t"Free" parking', ["id", "text"], [["1", '"Free" parking']]),
        ("a.txt", "Yes, do it\nNo, stop", ["text"], [["Yes, do it"], ["No, stop"]]),
        ("a.json", '["a", null, "", "b"]', ["text"], [["a"], ["b"]]),
        ("a.jsonl", '"a"\n"b"', ["text"], [["a"], ["b"]]),
        ("a.jsonl", '{"text": "a", "tags": ["é"]}', ["text", "tags"], [["a", '["é"]']]),
        (
            "a.json",
            '[{"a": 1, "b": null}, {"c": true}]',
            [*"abc"],
            [[1, None, None], [None] * 2 + [True]],
        ),
    ],
)
def test_unusual_tables(opened, name, content, columns, rows):
    table = opened(name, content)
    assert (table.columns, list(table.rows())) == (columns, rows)


def test_expected_names_find_the_header_and_the_sheet(opened):
    assert texts(opened("a.csv", "Survey\nidea\nTrees", expect=["Idea"])) == [["Trees"]]
    book = workbook(One=[["text"], ["a"]], Two=[["idea"], ["b"]])
    assert texts(opened("a.xlsx", book, expect=["idea"])) == [["b"]]


def test_excel_values_are_safe_for_json(opened):
    row = ["a_x000D_\nb", datetime.date(2024, 5, 1), datetime.datetime(2024, 5, 1, 9), -2.5, True]
    table = opened("a.xlsx", workbook(Data=[["text", "day", "time", "score"], row]))
    assert table.columns == ["text", "day", "time", "score", ""]
    assert list(table.rows()) == [["a\r\nb", "2024-05-01", "2024-05-01T09:00:00", -2.5, True]]


def test_long_cells_and_late_accents_survive(opened):
    text = "word " * 60_000 + "café"
    assert texts(opened("a.csv", f"id,text\n1,{text}".encode("cp1252"))) == [["1", text]]
    assert texts(opened("a.json", json.dumps([text, text]))) == [[text], [text]]


@pytest.mark.parametrize("padding", range(0, 24, 3))
def test_json_values_may_straddle_reads(opened, padding):
    content = "[" + " " * (2**16 - 26 + padding) + r'{"a":-1.5e3,"b":"\u00e9"},{"a":true}]'
    assert list(opened("a.json", content).rows()) == [[-1500, "é"], [True, None]]


REFUSED = [
    ("a.csv", "", "empty"),
    ("a.csv", "text\nNée\nCafé".encode()[:-1], "line 3, is not valid utf-8"),
    ("a.csv", "id,text\n1,Fine\n2,Yes, do it", "line 3: it has 3 cells"),
    ("a.csv", "id,text,note\n1,Fine,\n2,Do it, now,", "line 3: it has 4 cells"),
    ("a.csv", "id,text,\n1,Fine,\n2,Yes, do it", "line 3: it has 3 cells"),
    ("a.csv", "id,text\n1,Two\nlines\n2,Fine", "line 3: it has 1 cell"),
    ("a.csv", 'id,text\n1,"Open\n2,Fine\n', "line 2: .* quote"),
    ("a.csv", 'text\n"Open\nA "fine" day\n', "line 2: .* quote"),
    ("a.csv", "id,text\n1,a\nid,text\n2,b", "line 3: it repeats the header"),
    ("a.csv", "1,More trees\n2,Fewer cars", "line 1: it looks like data"),
    ("a.csv", "Al,Plant more trees in town\nBo,Ban cars", "line 1: it looks like data"),
    ("a.csv", "Plant more trees.\nBan cars.", "line 1: it looks like data"),
    ("a.csv", "Comments,\nwho,idea\nAl,Trees", "line 1: it could be a title"),
    ("a.csv", b"GIF89a\x01\x00", "not text"),
    ("a.csv", b"%PDF-1.7", "a PDF"),
    ("a.xls", b"\xd0\xcf\x11\xe0", "old or encrypted"),
    ("a.xls", "<html><table>", "HTML"),
    ("a.xlsx", BOOK[:500], "damaged"),
    ("a.xlsx", workbook(A=[["text"], ["a"]], B=[["text"], ["b"]]), "sheets 'A', 'B'"),
    ("a.xlsx", workbook(A=[["text"], ["=B1&B2"]]), "cell A2: its formula"),
    ("a.json", '[\n{"a": 1},\n{"a": }]', "line 3: it is not valid JSON"),
    ("a.json", '[\n{"a": NaN}]', "line 2: it is not valid JSON"),
    ("a.json", '["a",\n]', "line 2: it is not valid JSON"),
    ("a.json", r'["\udc00"]', "line 1: a string holds half of a character"),
    ("a.json", f'[{{"a": {"1" * 5000}}}]', "damaged"),
    ("a.json", '["a", "b"', "cut short"),
    ("a.json", '["a"]\n["b"]', "line 2: more follows"),
    ("a.json", '{"a": ["x"], "b": ["y"]}', "several lists"),
    ("a.json", '{"text": {"0": "x"}}', "no list"),
    ("a.json", "[" * 10**5, "nested too deeply"),
    ("a.jsonl", '{"a": 1}\n"b"', "line 2: rows must be"),
    ("a.jsonl", '{"a": 1}\n{"a": 1, "a": 2}', "line 2: .* 'a' more than once"),
]


@pytest.mark.parametrize(("name", "content", "cause"), REFUSED, ids=[case[2] for case in REFUSED])
def test_doubt_is_an_error_that_names_the_file_and_the_cause(opened, name, content, cause):
    with pytest.raises(InvalidInputError, match=f"{name}.*{cause}"):
        opened(name, content)


def test_what_is_not_a_file_is_refused(tmp_path):
    with pytest.raises(InvalidInputError, match="no such file"):
        open_table(tmp_path / "a.csv", limit=10)
    with pytest.raises(InvalidInputError, match="a folder"):
        open_table(tmp_path, limit=10)


def test_the_limit_holds_packed_and_unpacked(opened):
    with pytest.raises(TooLargeError, match="has 11 bytes"):
        opened("a.txt", "eleven long", limit=10)
    with pytest.raises(TooLargeError, match="unpacks to"):
        opened("a.xlsx", BOOK, limit=len(BOOK))


@pytest.mark.parametrize(
    ("content", "index"),
    [
        ("comment-id,comment-body\n1,Trees", 1),
        ("id,Survey Text\n1,Trees", 1),
        ("response,comment\nYes,More trees", 1),
        ("response,why\nYes,The park needs shade", 1),
        ("when,who,idea\nSat Nov 17 05:09:36 UTC 2018,Al Bo,Plant more trees", 2),
    ],
)
def test_the_text_column_is_found(opened, content, index):
    assert opened("a.csv", content).text_columns()[0].index == index


@pytest.mark.parametrize(
    "content",
    [
        "comment,response\nMore trees,We agree",
        "likes,dislikes\nThe tall old trees,All of the cars",
        "a,b\n1,2",
    ],
)
def test_a_doubtful_text_column_must_be_named(opened, content):
    table = opened("a.csv", content)
    with pytest.raises(InvalidInputError, match=f"'{table.columns[1]}'.*--column"):
        table.text_columns()
    assert table.text_columns([table.columns[1].upper()])[0].index == 1


def test_finding_a_column(opened):
    table = opened("a.csv", "x,X,text,text\n1,2,3,4")
    assert (table.named("x").index, table.named("X").index) == (0, 1)
    with pytest.raises(InvalidInputError, match="2 columns named 'text'"):
        table.named("text")
    with pytest.raises(InvalidInputError, match=r"no column 'y'.*'x', 'X'"):
        table.named("y")


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.sampled_from(TABLE_SUFFIXES),
    st.lists(st.sampled_from([*',;\t\n\r"[]{}: 1', "text", "A b c.", "sep=", "é"])).map("".join),
)
def test_any_text_gives_even_rows_or_a_reasoned_error(opened, suffix, content):
    try:
        table = opened(f"a{suffix}", content)
        sound = all(len(row) == len(table.columns) for row in table.rows())
    except InvalidInputError as error:
        sound = "damaged" not in error.detail
    assert sound
