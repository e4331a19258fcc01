import json
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antilogy.core.text import is_blank
from antilogy.text.clauses import LONGEST, proposition_spans
from antilogy.text.sentences import sentence_spans

CASES = (Path(__file__).parents[1] / "cases/sentences.jsonl").read_text("utf-8").splitlines()
PIECES = [
    *".?!,;()\"' \n•…😀。\u200b",
    "\r\n",
    "Dr.",
    "1.",
    " 2. ",
    "¹",
    "[2]",
    " because ",
    " but it ",
    "The ",
    "word ",
    *"।॥؟？「」«»¿|好\u200f",
    " und am 3. ",
]


def pieces(spans_of, text):
    return [text[start:end] for start, end in spans_of(text)]


@pytest.mark.parametrize("case", [json.loads(line) for line in CASES], ids=lambda case: case["id"])
def test_every_true_end_is_found(case):
    ends, position = set(), 0
    for sentence in case["sentences"]:
        position = case["text"].index(sentence, position) + len(sentence)
        ends.add(position)
    assert {end for _, end in sentence_spans(case["text"])} == ends


@pytest.mark.parametrize(
    "marked",
    [
        "We should wait |because the road is icy.",
        "The lift is broken, |so we took the stairs.",
        "Although the fee is small, |it adds up.",
        "The food was fine, |but the service was slow.",
        "Prices rose; |wages did not rise.",
        "We stayed in because of the rain.",
        "It is not only slow, but also costly.",
        "She has lived here since 2019.",
        "A line that was wrapped by a mail program at\nits usual width runs on.",
        "Reasons\n\n|- cheap\n|- quick",
    ],
)
def test_clauses_are_split_where_the_argument_is(marked):
    expected = [piece.strip() for piece in marked.split("|")]
    assert pieces(proposition_spans, marked.replace("|", "")) == expected


@pytest.mark.parametrize(("name", "count"), [("citations", 4), ("no-space", 2), ("inline-list", 3)])
def test_saved_files_have_their_propositions(cases, name, count):
    assert len(proposition_spans((cases / f"files/{name}.txt").read_text("utf-8"))) == count


@pytest.mark.parametrize(
    "marked",
    [
        "It works.¹⁻³ |It is cheap.[1][2] |It is “safe.”⁴ |It lasts.[^note] |Buy it.†",
        "It works.[citation needed] |Pain fell (a lot).12–14 |Sleep improved.(3) |Good.",
        "Okafor et al.¹² found it, and Lee et al.[3], too.",
        "See Fig.3 Panel B at No.10 Downing Street, for 3.5 Million people.",
        "It opened in 2019.|Many came (at first).|Half left, or 50%.|Nobody minds.",
        "I don't.|Parking is dear.|A bus is not.",
        "IT IS QUIET.|MANY PUPILS USE IT.",
        "it is quiet.|they like it.|we do too",
        "Ask Mr.Smith or Prof.Jones at St.Mary's, or J.Brown.",
        "Write to jane.Smith@example.org or see www.Example.com and Amazon.Com today.",
        "Open report.pdf or example.it, and call text.Split() in ASP.Net.",
        "My reasons: |1. It is cheap |2. It is safe",
        "Two things. |a. it is cheap. |b. it is safe.",
        "Do this: |i. Stop; |ii. Think; |iii. Act.",
        "1. cheap |2. safe |3. quick",
        "1. I prefer option 2. |It is cheap. |2. I object.",
        "1. I prefer option 2. |It is cheap.",
        "How many came? |12. |That is too few.",
        "We built phase 1. |Then came phase 2. |It failed.",
        "1.\nIt is cheap.\n|2.\n\nIt is safe.\n|2.1. It is tested.\n|IV. The end",
    ],
)
def test_sentences_end_where_a_reader_ends_them(marked):
    expected = [piece.strip() for piece in marked.split("|")]
    assert pieces(sentence_spans, marked.replace("|", "")) == expected


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=60).map("".join))
def test_spans_are_ordered_and_lose_nothing(text):
    spans = proposition_spans(text)
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    assert all(before <= after for before, after in pairwise(edges))
    assert all(
        is_blank(text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)
    )
    assert all(piece == piece.strip() != "" for piece in pieces(proposition_spans, text))


@pytest.mark.parametrize(
    "unit",
    [
        "a",
        "word ",
        ".",
        "a.",
        "[1, 2, ",
        "1. 2. ",
        "a.1,",
        ".[1]",
        "\n",
        ", so we ",
        "😀",
        "好",
        "» ",
    ],
)
def test_a_long_monotonous_text_is_covered_in_short_pieces(unit):
    text = "Start " + unit * (20_000 // len(unit)) + " end"
    found = pieces(proposition_spans, text)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert max(map(len, found)) <= LONGEST
