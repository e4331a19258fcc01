from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from antilogy.analyses import vectors
from antilogy.analyses.passages import placed_sentences, sentences_of, windows
from antilogy.analyses.sources import Place
from antilogy.analyses.themes.remarks import remark_spans
from antilogy.formats.documents import Document
from antilogy.runtime.numerics import unit

PIECES = [
    "It rose.",
    "Rents fell in May.",
    "Why?",
    "# Costs",
    "No",
    "😀",
    "é.",
    "\n",
    "\r\n\r\n",
    " ",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=20).map(" ".join)


def passages(text):
    return [text[each.start : each.end] for each in windows(text)]


def readings(text):
    return [Place(0, "", Document(text=text), window).reading for window in windows(text)]


@given(texts)
def test_a_passage_is_up_to_three_sentences_between_its_neighbours(text):
    starts, ends = ([sentence[side] for sentence in placed_sentences(text)] for side in (0, 1))
    for window in windows(text):
        first, last = starts.index(window.start), ends.index(window.end)
        assert 0 <= last - first < 3
        assert window.last == starts[last]
        assert window.before in starts[max(first - 1, 0) : first + 1]
        assert window.after in ends[last : last + 2]


@given(texts)
def test_remarks_hold_every_sentence_once(text):
    remarks = remark_spans(text, text)
    assert all(end <= start for (_, end), (start, _) in pairwise(remarks))
    assert all(
        any(a <= start and end <= b for a, b in remarks) for start, end in sentences_of(text)
    )


@pytest.mark.parametrize(
    ("sentence", "leans"),
    [
        ("It rose by 4%.", True),
        ("However, they were wrong.", True),
        ("In 2019 it fell.", True),
        ("This figure is an estimate.", True),
        ("Half of them were late.", True),
        ("It was agreed that the hall be sold.", False),
        ("This year the hall was sold.", False),
        ("However, you may do so only once.", True),
        ("This licence is free.", False),
        ("Italy raised its rates.", False),
    ],
)
def test_a_sentence_is_read_with_the_one_that_it_refers_to(sentence, leans):
    first = "We looked at the cost of rents."
    assert passages(f"{first} {sentence}") == [first, f"{first} {sentence}" if leans else sentence]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("side", "*#│")
def test_a_box_does_not_cut_its_sentences_into_lines(side, line_end):
    lines = ["", "In no case shall the makers of it", "be liable for any loss of profit.", ""]
    box = [side * 39, *(f"{side}  {line:35}{side}" for line in lines), side * 39]
    assert readings(line_end.join(box)) == [" ".join(lines[1:3])]


def test_items_that_end_in_an_asterisk_are_no_box():
    items = [
        "Parking is free on Sundays *",
        "Entry is free for children *",
        "So is the cloakroom use *",
    ]
    assert passages("".join(f"* {item}\n" for item in items)) == items


def test_questions_and_headings_serve_only_what_follows():
    text = "# Visiting\n\nIs parking free? No.\n\nOpening hours\n\nNever on Sundays."
    assert readings(text) == [
        "Visiting: Is parking free? No.",
        "Visiting, Opening hours: Never on Sundays.",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What is not covered:\n\n- Flood\n- Theft", "What is not covered: Theft"),
        ("## What is not covered\n\n- Flood\n- Theft", "What is not covered: Theft"),
        ("We met. Under para. 1 it bars:\n\n- Theft", "Under para. 1 it bars: Theft"),
        ("| Ward | 2022 | 2023 |\n|-|-|-|\n| North | 41% | 48% |", "Ward North, 2023: 48%"),
        ("We agree.\n\n4. Payment.\n\nRent is due weekly.", "Payment: Rent is due weekly."),
        ("1. Terms\n--------\n\n1.1. Rent\n\nPay weekly.", "Terms, Rent: Pay weekly."),
        ("1. Flood\n2. Theft\n---\n\nPay weekly.", "Pay weekly."),
        ("# A\n\n## B\n\n2.5 Litres were lost\n\nPay weekly.", "A, B: Pay weekly."),
        ("1. Flood.\n2. Theft.\n\nRent is due weekly.", "Rent is due weekly."),
        ("The **fee** is [£5](https://example.org/fees)[1].", "The fee is £5."),
        ("Critics say it leaks. But tests differ.", "Critics say it leaks. But tests differ."),
        ("Rents rose. But wages fell.", "But wages fell."),
        ("Garlic cures colds. Not true.", "Garlic cures colds. Not true."),
        ("# A\n\nRents rose.\n\n# B\n\nThey are low.", "B: They are low."),
    ],
)
def test_a_passage_is_read_with_its_structure_and_the_view_that_it_answers(text, expected):
    assert readings(text)[-1] == expected


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("## References\n\n1. Notreal J. Tea aids memory. J Imag Res. 2015;8:20-31.", 0),
        ("Notreal, J., & Other, A. (2015). Tea aids memory. Journal, 8, 20.", 0),
        ("## References\n\nWe ask for two references before you start.", 1),
        ("Notreal and Other (2015) found that tea aids memory.", 1),
    ],
)
def test_a_list_of_references_holds_no_passage(text, count):
    assert len(passages(text)) == count


def test_text_without_stops_is_cut_so_that_all_of_it_is_read():
    found = passages("many words run on " * 400)
    assert max(map(len, found)) <= 1000
    assert " ".join(found).split() == ("many words run on " * 400).split()


@given(st.integers(0, 99), st.integers(0, 30), st.integers(1, 5), st.sampled_from([1, 50, 10**6]))
def test_the_search_in_blocks_is_exact(seed, size, count, at_once):
    queries, found = np.split(unit(np.random.default_rng(seed).normal(size=(7 + size, 4))), [7])
    expected = [
        (query, index)
        for query, row in enumerate(queries @ found.T)
        for index in np.argsort(-row)[:count]
        if row[index] >= 0.2
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vectors, "_COSINES_AT_ONCE", at_once)
        assert [each[:2] for each in vectors.nearest(queries, found, count, least=0.2)] == expected
