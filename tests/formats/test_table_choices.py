"""Choosing a column, a header and rows, unaided or by option."""

import html
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antilogy.core.errors import InvalidInputError
from antilogy.core.text import storable
from antilogy.core.validation import validated
from antilogy.formats.tables import TableOptions
from antilogy.formats.tables.markup import shown_text

FREE = [f"The number {n} bus should run later." for n in range(40)]
OPTIONS = ["I would keep the street open", "I would close it at weekends", "Close it for good"]


def columns(**cells):
    return json.dumps([{name: each[n] for name, each in cells.items()} for n in range(40)])


def padded(cells, filler=None):
    return cells + [filler] * (40 - len(cells))


@pytest.mark.parametrize(
    ("rival", "chosen"),
    [
        (FREE, "comment"),
        (padded(FREE[:20]), "comment"),
        (FREE[:1] * 35 + FREE[:5], "comment"),
        (padded([]), "why"),
        (padded(FREE[:2]), "why"),
        (padded(FREE[:2], "Not Answered"), "why"),
        (OPTIONS * 14, "why"),
        (["Yes, I support it.", "No, I oppose it."] * 20, "why"),
        ([";".join(OPTIONS[: n % 3 + 1]) for n in range(40)], "why"),
        (["Stimme eher nicht zu", "Stimme voll zu"] * 20, "why"),
        (padded(FREE[:8]), None),
        ([f"Bus {n}" for n in range(40)], None),
    ],
)
def test_a_usual_name_wins_only_if_well_filled_with_free_text(table_of, rival, chosen):
    table = table_of(columns(comment=rival, why=FREE))
    if chosen:
        assert table.text_columns()[0].name == chosen
    else:
        with pytest.raises(InvalidInputError, match=r"more than one .*'comment', 'why'"):
            table.text_columns()


def test_a_rating_scale_is_never_the_text(table_of):
    with pytest.raises(InvalidInputError, match="no column that looks like the text"):
        table_of("id,Response\n1,Strongly agree\n2,Neither agree nor disagree").text_columns()


def test_text_without_spaces_is_free_text(table_of):
    assert table_of("番号,意見\n1,道路の閉鎖に反対です。").text_columns()[0].index == 1


def test_the_whole_file_is_sampled(table_of):
    early = [f"Notice of rule {n}," for n in range(1_000)]
    late = [f",Rule {n} would hurt my farm." for n in range(2_000)]
    assert table_of("\n".join(["abstract,comment", *early, *late])).text_columns()[0].index == 1


def test_the_ways_to_name_a_column(table_of):
    table = table_of("Q10. Where?,Q1. Why?,1,year\na,b,c,d")
    named = {"q1": 1, "Q10": 0, "1": 2, "2": 1, "ye": 3, "q1. why?": 1}
    assert {name: table.column(name).index for name in named} == named
    assert [each.index for each in table.text_columns(["Q10", "Q1", "2"])] == [0, 1]
    with pytest.raises(InvalidInputError, match=r"2 columns that start with 'Q'.*1 or 2"):
        table.column("Q")
    with pytest.raises(InvalidInputError, match="no column '5'"):
        table.column("5")
    with pytest.raises(InvalidInputError, match="no column 'y'"):
        table.named("y")


def test_a_column_number_is_not_looked_for_among_the_cells(table_of):
    with pytest.raises(InvalidInputError, match="looks like data"):
        table_of("1,More trees\n2,Fewer cars", expect=["1"])


def test_paths_into_json(table_of):
    rows = [{"body": {"en": text}, "tags": [{"name": "a"}]} for text in FREE]
    table = table_of(json.dumps([*rows * 30, {"body": {"fr": "Non"}}]))
    first, *_, last = table.rows()
    assert table.columns == ["body", "tags"]
    assert json.loads(first[0]) == rows[0]["body"]
    assert table.column("tags.0.name").text(first) == "a"
    assert [table.column("Body.FR").text(row) for row in (first, last)] == ["", "Non"]
    assert table.text_columns(["body"])[0].name == "body.en"
    with pytest.raises(InvalidInputError, match=r"no column 'body\.de'.*'body\.en'"):
        table.column("body.de")


def test_the_list_of_rows_may_be_nested_or_named(table_of):
    assert table_of('{"result": {"rows": ["a"]}}', "a.json").summary().sheet == "result.rows"
    assert list(table_of('{"a": ["x"], "b": ["y"]}', "a.json", sheet="b").rows()) == [["y"]]


@pytest.mark.parametrize(
    ("name", "content", "row", "header", "first"),
    [
        ("a.csv", "1,More trees\n2,Fewer cars", 0, ["column 1", "column 2"], ["1", "More trees"]),
        ("a.csv", "Plant trees.\nBan cars.", 0, ["text"], ["Plant trees."]),
        ("a.csv", "Plant trees.\nBan cars.", 1, ["Plant trees."], ["Ban cars."]),
        ("a.csv", '"x\ny",z,text\n\nwho;idea\nAl;Trees', 3, ["who", "idea"], ["Al", "Trees"]),
        ("a.txt", "Comments\nTrees", 0, ["text"], ["Comments"]),
        ("a.txt", "Ideas\nTrees", 1, ["Ideas"], ["Trees"]),
    ],
)
def test_the_header_row_can_be_stated(table_of, name, content, row, header, first):
    table = table_of(content, name, header_row=row)
    assert (table.columns, next(table.rows())) == (header, first)


MODERATED = "Survey\nstate,Rate (1=bad),text\n1,2,a\n-1,2,b\n\n0,3.0,c\n,3,d"


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("state=1", "a"),
        ("STATE != -1", "acd"),
        ("state=", "d"),
        (["state=1", "state=0"], "ac"),
        (["state!=0", "Rate (1=bad)=3"], "d"),
        ("Rate=3", "cd"),
        ("3=B", "b"),
    ],
)
def test_where(table_of, where, kept):
    assert "".join(row[2] for row in table_of(MODERATED, where=where).rows()) == kept


def test_the_summary_accounts_for_every_row(table_of):
    table = table_of(MODERATED, where="state!=-1")
    assert [record.number for record in table.records()] == [3, 6, 7]
    assert table.summary(table.text_columns(["text"])).description == (
        "Read 3 rows from a.csv, column 'text'. Skipped 1 row above the header (row 1), "
        "1 row with no cells filled (row 5), 1 row left out by --where (row 4)."
    )


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (MODERATED, {"where": "state=7"}, "No row of a.csv has state=7"),
        (MODERATED, {"where": "ward=7"}, "no column 'ward'"),
        (MODERATED, {"header_row": 5}, "line 5: it is blank or past the end"),
        (MODERATED, {"header_row": 50}, "line 50: it is blank or past the end"),
        (MODERATED, {"sheet": "a"}, "no sheets"),
        ('["a"]', {"header_row": 1}, "no header"),
        ('{"a": ["x"]}', {"sheet": "b"}, "no list called 'b'; its lists are 'a'"),
        ("text\ncafé", {"encoding": "ascii"}, "line 2, is not valid ascii"),
    ],
)
def test_an_option_that_does_not_fit_says_why(table_of, content, options, cause):
    with pytest.raises(InvalidInputError, match=cause):
        table_of(content, **options)


@pytest.mark.parametrize(
    "fields",
    [
        {"encoding": "klingon"},
        {"encoding": "base64"},
        {"header_row": -1},
        {"header_row": True},
        {"sheet": " "},
        {"where": "state"},
        {"where": ["=1"]},
    ],
)
def test_bad_options_are_named(fields):
    with pytest.raises(InvalidInputError, match=f"options.{next(iter(fields))}"):
        validated(TableOptions, fields, "options")


def test_a_stray_nul_refuses_nothing(table_of):
    table = table_of('id,text\n1,One\0two\n2,"Three"\0\n' + "\0" * 500, encoding="utf-8")
    assert list(table.rows()) == [["1", "One\ufffdtwo"], ["2", "Three"]]


def test_a_stated_encoding_leaves_no_byte_order_mark(table_of):
    assert table_of('\ufeff"id",text\n1,a', encoding="utf-8").columns == ["id", "text"]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("One.<br />\r\nTwo.", "One.\nTwo."),
        ("<ul><li>One</li><li>Two</ul>Three", "One\n\nTwo\n\nThree"),
        ('<DIV>See <a href="x?a=1&b=2">this</a></DIV><div>now</div>', "See this\n\nnow"),
        ("I <del>support</del> <b>oppose</b> it", "I oppose it"),
        ("<style>p {}</style><p>10<sup>3</sup><!-- x --><o:p></o:p></p>", "10³"),
        ("Don&rsquo;t &lt;b&gt; &amp;amp;", "Don’t <b> &amp;"),
        ("<p>If a < b, write <mask></p>", "If a < b, write <mask>"),
        ("<blockquote>Close it.</blockquote>No.", "> Close it.\n\nNo."),
        ("<b>One</b>\nTwo", "One\nTwo"),
        ("<p> </p>", ""),
    ],
)
def test_html_gives_the_text_that_it_shows(cell, text):
    assert shown_text(cell) == text


@pytest.mark.parametrize(
    "text", ["x<a and b>y", "R&D,  x?a=1&copy=2", "Good </s> <mask>", "Al <al@example.org> <3"]
)
def test_plain_text_is_not_html(text):
    assert shown_text(text) == text


@given(st.text("ab<>&;/p#1"))
def test_escaped_text_shows_as_it_was(text):
    assert shown_text(f"<p>{html.escape(text)}</p>") == text


AWKWARD = st.lists(st.sampled_from([*'a"\\\n\0,]} é😀', "NaN", "Infinity"])).map("".join)


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(AWKWARD, st.floats(allow_infinity=False, allow_nan=False), st.integers()),
        min_size=1,
    ),
    st.sampled_from([None, 2]),
    st.integers(0, 80),
)
def test_any_valid_json_is_read(table_of, rows, indent, margin):
    objects = [{"text": f"a{text}", "x": x, "n": n} for text, x, n in rows]
    content = "[" + " " * (2**16 - margin) + json.dumps(objects, indent=indent)[1:]
    assert list(table_of(content, "a.json").rows()) == [
        [storable(f"a{text}"), x, n] for text, x, n in rows
    ]


@settings(max_examples=200)
@given(
    st.sampled_from(["a.csv", "a.txt", "a.json"]),
    st.lists(
        st.sampled_from(
            [*',;\n\n\0"[]{}:1', "text", "Q1", "Why?", "Response", "Open-Ended Response"]
        )
    ).map("".join),
    st.none() | st.integers(0, 3),
)
def test_any_text_is_accounted_for_or_gives_a_reasoned_error(table_of, name, content, row):
    try:
        table = table_of(content, name, header_row=row)
        [column] = table.text_columns()
        sound = table.summary().rows == len([column.text(cells) for cells in table.rows()])
    except InvalidInputError as error:
        sound = "damaged" not in error.detail
    assert sound
