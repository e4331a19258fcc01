"""The layouts that survey tools export. The samples are model-written."""

import csv
import io
import json
import tracemalloc

import pytest

from antilogy.core.errors import InvalidInputError
from antilogy.formats.tables import TableOptions, open_table, write_table

ANSWERS = [
    "Without the traffic, children could walk to school safely.",
    "Banning cars would drive away the customers our shop depends on.",
    "Cleaner air is worth a slightly longer drive.",
    "My mother cannot walk far and needs to be dropped at the chemist.",
]


@pytest.fixture
def case(cases):
    def case(name, **options):
        return open_table(cases / "files" / name, limit=10**7, options=TableOptions(**options))

    return case


def read(table, *names):
    [column] = table.text_columns(names)
    return column.name, [column.text(row) for row in table.rows()]


def saved(rows, suffix=".csv"):
    stream = io.BytesIO()
    write_table(stream, suffix, rows[0], rows[1:])
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("likert-response.csv", "Please tell us why"),
        ("surveymonkey-wide.csv", "Why do you say that?"),
        ("forms-empty-comments.csv", "What do you think of closing Market Street to cars?"),
        ("qualtrics.csv", "Should Market Street be closed to cars? Please say why."),
        ("google-forms.csv", "Please tell us what you think of the plan."),
        ("decidim-comments.json", "body.en"),
        ("regs-api.json", "attributes.comment"),
        ("strict.xlsx", "comment"),
    ],
)
def test_the_answers_are_found_unaided(case, name, column):
    assert read(case(name)) == read(case(name), column) == (column, ANSWERS)


def test_label_rows_are_reported(case):
    table = case("qualtrics.csv")
    summary = table.summary(table.text_columns(["Q1"]))
    assert summary.description.endswith(
        "qualtrics.csv, column 'Which ward do you live in?'. "
        "Skipped 2 rows of labels under the header (rows 2, 3)."
    )
    assert (summary.rows, summary.header_row) == (4, 1)


def test_surveymonkey_options_are_named_after_their_question(case):
    assert case("surveymonkey-wide.csv").columns[9:12] == [
        "Do you agree with closing Market Street to cars?",
        "How do you travel? - Walk",
        "How do you travel? - Cycle",
    ]


def test_an_answer_is_not_taken_for_the_header(case):
    name, texts = read(case("one-column.csv"))
    assert (name, len(texts), texts[2]) == ("What do you think?", 4, "Comments")


def test_a_repeated_question_is_named_by_number(case):
    table = case("google-forms-repeat.csv")
    assert read(table, "5") == ("Why? (column 5)", ANSWERS[::-1])
    assert read(table, "Why? (column 3)")[1] == ANSWERS
    with pytest.raises(InvalidInputError, match=r"more than one .*column 3.*column 5"):
        table.text_columns()
    with pytest.raises(InvalidInputError, match="number of one: 3 or 5"):
        table.column("Why?")


def test_a_sheet_is_named_or_numbered(case):
    with pytest.raises(InvalidInputError, match=r"'Sheet', 'Q2'.*--sheet"):
        case("sheet-per-question.xlsx")
    with pytest.raises(InvalidInputError, match=r"no sheet '3'.*'Sheet', 'Q2'"):
        case("sheet-per-question.xlsx", sheet=3)
    for sheet in ("q2", 2):
        assert case("sheet-per-question.xlsx", sheet=sheet).summary().sheet == "Q2"


def test_an_encoding_can_be_stated(case):
    table = case("macroman.csv", encoding="MacRoman")
    assert read(table)[1][0] == "I don’t want the café to lose its £5 lunches."
    assert "(as mac-roman)" in table.summary().description


def test_html_is_read_as_shown_and_comes_back_unchanged(case):
    table = case("html-cells.csv")
    first, second, third = read(table)[1]
    assert first == third
    assert second == "I don't want it closed.\n\nThe shops need passing trade."
    assert "<br/>" in next(table.rows())[1]


@pytest.mark.parametrize("name", ["titled.xls", "titled.ods"])
def test_other_workbooks(case, name):
    table = case(name)
    assert table.columns == ["id", "day", "comment"]
    assert next(table.rows()) == [7, "2026-03-01", "The café needs more shade."]
    assert type(next(table.rows())[0]) is int
    summary = table.summary()
    assert (summary.sheet, summary.header_row, summary.skipped[0].first) == ("Answers", 4, [2])


WHY = "Why do you say so?"
DAY = "2026-03-01 10:00:00"
BROWSER = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko)"
NAMES = ["Mary Ann Smith", "John Paul Jones", "Ana de Sousa", "Li Wei Chen"]
# The rows above the answers, the cells before each answer, and the text column's name.
LAYOUTS = {
    "Qualtrics workbook": ([["StartDate", "Q1"], ["Start Date", WHY]], [DAY], WHY),
    "Qualtrics, trimmed": ([["ResponseId", "Q1"], ["Response ID", WHY]], ["R_1"], WHY),
    "Qualtrics, translated": ([["StartDate", "Q1"], ["Startdatum", WHY]], [DAY], WHY),
    "Qualtrics, one column": ([["Q1"], [WHY], ['{"ImportId":"QID1_TEXT"}']], [], WHY),
    "Qualtrics, with a column added": (
        [["Coder", "StartDate", "Q1"], [None, "Start Date", WHY]],
        ["Al", DAY],
        WHY,
    ),
    "Qualtrics, legacy": ([["V1", "Q1"], ["ResponseID", WHY]], ["R_1"], WHY),
    "SurveyMonkey": ([["Respondent ID", WHY], [None, "Open-Ended Response"]], ["{n}"], WHY),
    "SurveyMonkey, comment box": (
        [["Respondent ID", "Collector ID", "Close it?", ""], [None, None, "Response", "Why"]],
        ["{n}", "77", "Yes"],
        "Close it? - Why",
    ),
    "Microsoft Forms": (
        [["ID", "Start time", "Email", "Name", "Describe the effect on you."]],
        ["{n}", "3/1/26 10:00:00", "anonymous", "{name}"],
        "Describe the effect on you.",
    ),
    "Google Forms": (
        [["Timestamp", "The street should be closed.", "Reasons."]],
        ["2026/03/01 1:05:00 pm GMT+1", "Neither agree nor disagree"],
        "Reasons.",
    ),
    "Citizen Space": (
        [["Response ID", "What is your name? - Name", "Browser Identification", "Views - Why"]],
        ["ANON-1A2B-{n}", "{name}", BROWSER + " Chrome/11{n}.0"],
        "Views - Why",
    ),
    "Decidim": (
        [["id", "title/en", "body/ca", "body/en"]],
        ["{n}", "A plan for street {n}", None],
        "body/en",
    ),
    "regulations.gov": (
        [["Document ID", "Title", "Comment on Document ID", "Comment"]],
        ["X-{n}", "Comment from {name}", "X-0"],
        "Comment",
    ),
    "an instruction alone": ([["Tell us what you think."]], [], "Tell us what you think."),
    "an instruction beside names": (
        [["Name", "Please give your views on the plan."]],
        ["{name}"],
        "Please give your views on the plan.",
    ),
    "any heading beside options": (
        [["Ward", "The street should be closed to cars."]],
        ["North"],
        "The street should be closed to cars.",
    ),
}


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(table_of, layout, suffix):
    top, before, column = LAYOUTS[layout]
    rows = [
        [*(cell and cell.format(n=n, name=NAMES[n]) for cell in before), answer]
        for n, answer in enumerate(ANSWERS)
    ]
    assert read(table_of(saved([*top, *rows], suffix))) == (column, ANSWERS)


@pytest.mark.parametrize(
    "rows",
    [
        [["id", "Walk", "comment"], ["a", "Walk", "Fine"], ["b", None, "Good"]],
        [["id", "comment"], [None, "Response"], ["2", "Good"]],
        [["Q1", "Q2"], ["Why not?", "Who pays?"], ["Fine", "Good"]],
        [["who", "comment"], ["Al", "Comment"], ["Bo", "Good"]],
    ],
)
def test_answers_are_not_taken_for_labels(table_of, rows):
    assert list(table_of(saved(rows)).rows()) == rows[1:]


def test_every_polis_export_comes_back_whole(corpora):
    paths = sorted(corpora.glob("polis*/**/*.csv"))
    assert paths
    for path in paths:
        with path.open(encoding="utf-8", newline="") as stream:
            header, *rows = csv.reader(stream)
        table = open_table(path, limit=10**8)
        assert table.columns == header
        assert [[cell or "" for cell in row] for row in table.rows()] == rows
        assert [column.name for column in table.text_columns()] == ["comment-body"]


@pytest.mark.parametrize("name", ["a.csv", "a.json"])
def test_memory_does_not_grow_with_the_rows(table_of, name):
    def peak(count):
        texts = [f"{n} {'word ' * 40}" for n in range(count)]
        content = json.dumps(texts) if name == "a.json" else "\n".join(["text", *texts])
        data = content.encode()
        tracemalloc.start()
        try:
            assert table_of(data, name, encoding="utf-8").summary().rows == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(8_000) < 1.3 * peak(2_000)
