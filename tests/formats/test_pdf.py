import textwrap
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf.generic import ArrayObject, NameObject, NumberObject, TextStringObject

from antilogy.core.errors import InvalidInputError, TooLargeError
from antilogy.formats.documents import read_document
from antilogy.text.sentences import sentence_spans
from support.outlines import outline
from support.pdfs import HELVETICA, PICTURE, SCAN, at, column, field, named, pdf

LEFT = [
    "The library should stay open",
    "because many pupils have no",
    "other quiet place to study.",
]
RIGHT = ["The council says that it costs", "too much to heat the building", "in the winter months."]
THIRD = ["A new boiler would pay for", "itself within a few years, as", "the survey of May found."]
OPENING = ["The library should stay open.", "Closing the building for good would not"]
ENDING = ["save any money, because the lease runs on.", "Nobody asked us."]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("pdf") / "upload"

    def read(*pages, limit=10**7, **options):
        path.write_bytes(pdf(*pages, **options))
        return read_document(path, limit=limit, name="a.pdf")

    return read


def sentences(document):
    text = document.text
    return [" ".join(text[start:end].split()) for start, end in sentence_spans(text)]


def words(document):
    return " ".join(document.text.split())


def by_row(*columns):
    return list(chain(*zip(*columns, strict=True)))


TWO_SENTENCES = " ".join([*LEFT, *RIGHT[:2], "through the winter months."])
SAVED = {
    "filled-form": "What is your view of the closure? I strongly oppose the closure.",
    **dict.fromkeys(["cropped", "leading-newline", "no-startxref"], "The bypass has cut traffic."),
    "line-numbers": TWO_SENTENCES,
    "two-columns-by-row": TWO_SENTENCES,
    "hyphens": "Closing the street to cars would be unfair to disabled drivers, and the plan is "
    "unnecessary and unworkable for the shops.",
    "page-break": "The library should stay open. Closing the building would not save any money, "
    "because the lease runs for ten years. 1 Figures are from the annual report.",
}


@pytest.mark.parametrize("name", SAVED)
def test_saved_files_read_as_prose(cases, name):
    document = read_document(cases / f"files/{name}.pdf", limit=10**6)
    assert (" ".join(document.text.split()), document.warnings) == (SAVED[name], ())


@pytest.mark.parametrize("name", ["ligature-nul", "ligature-private"])
def test_unreadable_characters_are_shown_and_warned_of(cases, name):
    document = read_document(cases / f"files/{name}.pdf", limit=10**6, name="a.pdf")
    assert document.text.startswith("The bene\ufffdts")
    assert document.warnings[0].startswith("a.pdf has unreadable characters on page 1,")


def test_a_character_that_its_font_does_not_name_is_warned_of(read):
    differences = ArrayObject([NumberObject(ord("~")), NameObject("/g42")])
    font = named(Subtype=HELVETICA["/Subtype"], Encoding=named(Differences=differences))
    assert "unreadable" in read(at(60, 700, "The bene~ts."), font=font).warnings[0]


def test_a_sign_in_the_symbol_font_is_read(read):
    differences = ArrayObject([NumberObject(ord("-")), NameObject("/uniF02D")])
    font = named(
        Subtype=HELVETICA["/Subtype"],
        BaseFont=NameObject("/ABCDEF+SymbolMT"),
        Encoding=named(BaseEncoding=HELVETICA["/Encoding"], Differences=differences),
    )
    assert read(at(60, 700, "2-4%"), font=font).text == "2−4%"


@pytest.mark.parametrize("password", [None, ""])
def test_pages_keep_their_numbers(read, password):
    document = read(PICTURE, at(0, 0, "One."), "", at(0, 0, "Two."), password=password)
    assert document.text == "One.\n\nTwo."
    assert [document.page_at(offset) for offset in (0, 3, 6, 9)] == [2, 2, 4, 4]
    assert document.warnings[0].startswith("a.pdf has no text on page 1.")


LAYOUTS = {
    "in order": [*column(LEFT), *column(RIGHT, 320)],
    "by row": by_row(column(LEFT), column(RIGHT, 320)),
    "by row, narrow gutter": by_row(column(LEFT), column(RIGHT, 222)),
    "by row, rows out of step": by_row(column(LEFT), column(RIGHT, 320, 732)),
    "right first": [*column(RIGHT, 320), *column(LEFT)],
    "bottom first": [*column(LEFT + RIGHT)][::-1],
    "on its side": ["0 1 -1 0 800 0 cm ", *by_row(column(LEFT), column(RIGHT, 320))],
    "watermarked": [
        *column(LEFT),
        "q .7 .7 -.7 .7 0 0 cm ",
        at(400, 99, "DRAFT"),
        "Q ",
        *column(RIGHT, 320),
    ],
    "numbered on the left": by_row(column(range(98, 104), 30), column(LEFT + RIGHT)),
    "numbered on the right": [*column(LEFT + RIGHT), *column(range(1, 7), 540)],
    "numbered, double-spaced": [*column(range(1, 29), 30, step=24), *column(LEFT + RIGHT, step=24)],
    "numbered columns": by_row(
        column([1, 2, 3], 30), column(LEFT), column(RIGHT, 320), column([4, 5, 6], 540)
    ),
    "numbers typed in": column(f"{n + 1} {line}" for n, line in enumerate(LEFT + RIGHT)),
    "a page number": [at(290, 40, "- 7 -"), *column(LEFT + RIGHT)],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_lines(read, layout):
    assert words(read(LAYOUTS[layout])) == " ".join(LEFT + RIGHT)


def test_three_columns_between_a_title_and_a_last_line(read):
    title, last = "Our response to the budget, and to the plan for the library", "Signed " * 12
    columns = by_row(column(LEFT), column(RIGHT, 230), column(THIRD, 400))
    document = read([at(60, 760, title, 14), *columns, at(60, 690, last)])
    assert words(document) == " ".join([title, *LEFT, *RIGHT, *THIRD, last.strip()])


def test_every_fifth_line_may_be_numbered(read):
    lines = (LEFT + RIGHT) * 2
    assert words(read([*column(lines), *column([5, 10], 30, 684, step=70)])) == " ".join(lines)


def test_a_table_is_read_across(read):
    rows = [
        ("Close the main street", "We object to that."),
        ("Open a new park", "We like it a lot."),
    ]
    left, right = zip(*rows * 2, strict=True)
    text = read(by_row(column(left), column(right, 320))).text
    assert text.split("\n\n") == [" ".join(row) for row in rows * 2]


def test_numbers_of_paragraphs_and_years_stay(read):
    lines = column(LEFT + RIGHT + THIRD)
    text = read(by_row(column([1, 2, 3], 30, step=42), lines[::3], lines[1::3], lines[2::3])).text
    assert [line[:5] for line in text.split("\n\n")] == ["1 The", "2 The", "3 A n"]
    years = by_row(column([2019, 2020, 2021]), column(["visits fell by a tenth"] * 3, 120))
    assert read(years).text.split()[::6] == ["2019", "2020", "2021"]


MARGINS = {
    "bare numbers": lambda page: at(290, 40, page),
    "Roman numbers": lambda page: at(290, 40, "i" * page),
    "a head in the body's type": lambda page: at(60, 800, "Friends of the Library"),
    "a head in larger type": lambda page: at(60, 800, "Friends of the Library", 16),
    "a small sentence": lambda page: at(60, 40, "This is not legal advice.", 8),
    "a sentence": lambda page: at(60, 30, "Printed for the council. Do not copy."),
    "facing heads": lambda page: at(60, 800, ["Ann Lee", "Budget"][page - 1]) + at(520, 800, page),
    "two rows": lambda page: at(60, 52, "Town Hall", 9) + at(60, 40, f"Draft, sheet {page}", 9),
}


@pytest.mark.parametrize("margin", MARGINS)
def test_what_recurs_in_the_margins_cuts_no_sentence(read, margin):
    extra = MARGINS[margin]
    found = sentences(read([extra(1), *column(OPENING, y=120)], [extra(2), *column(ENDING)]))
    assert f"{OPENING[1]} {ENDING[0]}" in found


ASIDES = {
    "a footnote": ([at(60, 80, "1 See the annual report.", 10)], []),
    "a footnote in the body's type": ([at(60, 84, 1, 7), at(65, 80, "See the annual report.")], []),
    "a long footnote": (
        column(["1 See the annual report," + " and more," * 40 + " too."], y=80, size=8),
        [],
    ),
    "a caption": ([], [at(60, 770, "Figure 1: the annual report.", 9)]),
    "a head on one page": ([], [at(60, 800, "On the annual report")]),
}


@pytest.mark.parametrize("aside", ASIDES)
def test_an_aside_waits_for_the_end_of_the_paragraph(read, aside):
    foot, head = ASIDES[aside]
    document = read([*column(OPENING, y=130), *foot], [*head, *column(ENDING)])
    _, whole, last, moved = sentences(document)
    assert (whole, last) == (f"{OPENING[1]} {ENDING[0]}", ENDING[1])
    assert "annual report" in moved
    assert document.page_at(document.text.index("annual")) == (1 if foot else 2)


def test_a_statement_on_every_page_stays(read):
    pages = [
        [at(60, 760, "I object to the plan."), *column(lines, y=700)] for lines in (LEFT, RIGHT)
    ]
    assert read(*pages).text.count("I object") == 2


def test_raised_figures_stay_raised(read):
    drawing = "BT /F 11 Tf 60 700 Td (Of 10) Tj /F 7 Tf 4 Ts (3) Tj /F 11 Tf 0 Ts ( cars.) Tj ET"
    assert read(drawing).text == "Of 10³ cars."


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("It is un-|fair.", "It is unfair."),
        ("It is well-|known.", "It is well-known."),
        ("A car-free street is car-|free.", "A car-free street is car-free."),
        ("An anti-|European view.", "An anti-European view."),
        ("From 10-|12 May.", "From 10-12 May."),
        ("Both pre-|and post-war.", "Both pre- and post-war."),
        ("It is dear -|too dear.", "It is dear - too dear."),
        ("It is in-|compre-|hensible.", "It is incomprehensible."),
    ],
)
def test_broken_words_are_rejoined(read, broken, whole):
    lines = broken.split("|")
    assert " ".join(read(column(lines)).text.split()) == whole
    assert " ".join(read(*(at(60, 400, line) for line in lines)).text.split()) == whole


@settings(max_examples=30)
@given(st.integers(20, 70), st.integers(2, 12), st.booleans())
def test_every_word_keeps_its_place_and_page(read, width, rows, numbered):
    marked = [f"{word}{index}x" for index, word in enumerate(" ".join(LEFT + RIGHT).split() * 2)]
    lines = textwrap.wrap(" ".join(marked), width)
    pages = [lines[start : start + rows] for start in range(0, len(lines), rows)]
    numbers = [at(290, 40, page + 1) * numbered for page in range(len(pages))]
    document = read(*([number, *column(page)] for number, page in zip(numbers, pages, strict=True)))
    assert words(document).split() == marked
    for index, line in enumerate(lines):
        assert document.page_at(document.text.index(line)) == index // rows + 1


PLACES = st.tuples(st.integers(-50, 600), st.integers(-50, 900))
PIECES = st.sampled_from([*LEFT, "1", "2", "3", "un-", "-", " ", "Page 2", "\\000"])


@settings(max_examples=30)
@given(st.lists(st.lists(st.tuples(PLACES, PIECES, st.sampled_from([0, 1, 7, 11])), max_size=9)))
def test_scattered_text_is_read_or_refused_for_having_none(read, pages):
    try:
        document = read(
            *([at(*xy, text, size) for xy, text, size in page] for page in pages or [[]])
        )
    except InvalidInputError as error:
        assert "no text" in error.detail  # noqa: PT017
    else:
        assert all(document.page_at(offset) for offset in range(len(document.text)))


@pytest.mark.parametrize(
    ("pages", "options", "cause"),
    [
        ([PICTURE], {}, "a scan"),
        ([at(9, 9, "Cover"), PICTURE, PICTURE], {}, "no text on pages 2–3"),
        ([[SCAN, at(60, 20, "Scanned with CamScanner")]], {}, "a scan"),
        ([[SCAN, at(60, 820, "Case 12 Document 3 " * 4), at(300, 600, "RECEIVED")]], {}, "a scan"),
        ([at(9, 9, "One.")], {"password": "secret"}, "encrypted"),
    ],
)
def test_what_cannot_be_read_says_why(read, pages, options, cause):
    with pytest.raises(InvalidInputError, match=f"a.pdf.*{cause}"):
        read(*pages, **options)


def test_the_limit_holds_for_pages_and_what_they_include(read):
    long = at(9, 9, "word " * 10_000)
    for page, form in ((long, None), ("/Form Do", long)):
        with pytest.raises(TooLargeError, match="unpacks to"):
            read(page, form=form, limit=10_000)


def test_the_scans_among_other_pages_are_named(read):
    stamped = [SCAN, at(60, 20, "Scanned with CamScanner")]
    document = read(column(LEFT), stamped, [SCAN, *column(RIGHT, y=600)])
    assert words(document) == " ".join(LEFT + RIGHT)
    assert document.warnings[0].startswith("a.pdf has no text on page 2.")


def test_each_answer_in_a_form_follows_its_question(read):
    questions = [*column(["Name:", "View:"], step=20), at(80, 700, "For"), at(160, 700, "Against")]
    fields = [
        field(110, 716, "Tx", V=TextStringObject("Keep it open")),
        field(110, 736, "Tx", V=TextStringObject("Ann")),
        field(110, 600, "Tx", V=TextStringObject("Hidden"), F=NumberObject(2)),
        field(60, 697, "Btn", AS=NameObject("/Off")),
        field(140, 697, "Btn", AS=NameObject("/Yes")),
    ]
    assert words(read(questions, fields=fields)) == "Name: Ann View: Keep it open ☐ For ☒ Against"


def typeset(paragraphs, width, gap, indent, rows):
    pages, y = [], 0
    for paragraph in paragraphs:
        for number, line in enumerate(textwrap.wrap(paragraph, width, break_on_hyphens=False)):
            if y < 740 - 14 * rows:
                y, page = 740, []
                pages.append(page)
            page.append(
                at(60 + indent * (not number), y, line.replace("(", r"\(").replace(")", r"\)"))
            )
            y -= 14
        y -= gap
    return pages


@pytest.mark.parametrize(("gap", "indent"), [(6, 0), (14, 0), (0, 18)])
@pytest.mark.parametrize(("width", "rows"), [(50, 45), (72, 20), (95, 45)])
def test_a_pdf_reads_like_the_same_text_pasted(cases, read, width, rows, gap, indent):
    text = (cases / "opinion-piece.txt").read_text("utf-8").strip()
    assert read(*typeset(text.split("\n\n"), width, gap, indent, rows)).text == text


IMPRINTS = {
    "a browser's": [
        *(at(25, 820, "3/12/26, 9:05 AM", 8), at(260, 820, "Library news", 8)),
        *(at(25, 15, "https://example.org/library", 8), at(560, 15, "1/1", 8)),
    ],
    "a letter's": [
        at(450, 730, "12 March 2026"),
        at(60, 70, "Friends of the Library | Page 1 of 1"),
    ],
    "small print": column(
        ["Registered charity 1234.", "12 High Street, Town"], y=70, size=8, step=10
    ),
    "a name": [at(60, 72, "Friends of the Library")],
    "a notice": [at(60, 40, "Printed for the council. Do not copy.")],
}


@pytest.mark.parametrize("imprint", IMPRINTS)
def test_a_single_page_loses_its_date_and_footer(read, imprint):
    assert read([*IMPRINTS[imprint], *column(LEFT, y=680)]).text == " ".join(LEFT)


def test_a_single_page_keeps_its_title_and_its_footnote(read):
    title, note = "Keep it open after March 2026", "1 See the report of 3 May 2025."
    document = read(
        [at(60, 800, title), at(60, 770, "May 3, 2026"), *column(LEFT), at(60, 50, note, 8)]
    )
    assert document.text.split("\n\n") == [title, " ".join(LEFT), note]


def test_a_pdf_keeps_its_structure(read):
    cells = [["", "North", "South"], ["2022", "41%", ""], ["2023", "48%", "39%"]]
    document = read(
        [
            at(60, 740, "Recycling", 18),
            at(60, 710, "Not collected", bold=True),
            *column(["• Paint, unless the tin is empty and has", "been rinsed", "• Tyres"], y=696),
            *(at(60, 400, "We take:"), at(85, 380, "Glass")),
            at(60, 640, "Rates", bold=True),
            *by_row(*(column(names, 60 + 90 * place, 620) for place, names in enumerate(cells))),
        ]
    )
    assert outline(document.text, document.blocks) == [
        "Recycling > Not collected > Paint, unless the tin is empty and has been rinsed",
        "Recycling > Not collected > Tyres",
        "Recycling > Rates > North",
        "Recycling > Rates > North > 2022 > 41%",
        "Recycling > Rates > North > 2023 > 48%",
        "Recycling > Rates > South",
        "Recycling > Rates > South > 2023 > 39%",
        "Recycling > Rates > We take:",
        "Recycling > Rates > We take: > Glass",
    ]


def test_threads_may_read_at_once(cases):
    paths = [cases / "files/page-break.pdf"] * 16
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda path: read_document(path, limit=10**6), paths))) == 1
