"""The reports are checked by what a reader of the page would see."""

from dataclasses import replace
from html.parser import HTMLParser
from itertools import cycle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antilogy.analyses.polarization.analysis import Polarization
from antilogy.analyses.presenting import Result
from antilogy.analyses.rounds import AnsweredRow, Answers
from antilogy.core.provenance import Provenance
from antilogy.core.replies import ModelInfo, Relation, StructureReply
from antilogy.core.requests import InContext
from antilogy.core.text import joined
from antilogy.doge.placement import Placement, packed
from antilogy.formats import reports

MODEL = {"name": "tiny", "version": 7, "digest": "abc"}
MARKUP = '<script>alert(1)</script><img src="x"> &amp; {{ 1 + 1 }}'
TEXTS = ["Cleaner air.", " ", "It hurts shops.", "Cleaner air!", "Cleaner air", "No idea."]
STANCES = {0: 1.0, 2: -1.0, 3: 0.9, 4: 0.8, 5: 0.0}


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.tags, self.attributes, self.pieces = source, [], [], []
        self.feed(source.encode().decode())
        self.raw = "".join(self.pieces)
        self.text = " ".join(" ".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.pieces.append(data)


def camp_report(texts=TEXTS, stances=STANCES, *, context="Charge cars?", groups=None, **extra):
    """A row without a stance has failed. In place of a stance it may have a reason."""

    def result(index):
        if index not in stances:
            return {"error": {"code": "invalid_input", "detail": "text is blank."}}
        reason, stance = (each, 0) if isinstance(each := stances[index], str) else (None, each)
        vector = packed(np.array([stance, 0.1]))
        return Placement(
            camp="for" if stance > 0 else "against" if stance < 0 else "neutral",
            stance=stance,
            confidence=0.9,
            relevance=0.5,
            reason=reason,
            truncated=index == 2,
            embedding=vector,
        ).model_dump()

    rows = [AnsweredRow(n, text, groups and [groups[n]], result(n)) for n, text in enumerate(texts)]
    encoded = [AnsweredRow(n, "", None, {"vector": "f38="}) for n in range(len(stances))]
    answers = Answers(InContext(context=context), {"input": rows, "encode": encoded}.get)
    summary, concluded = Polarization().conclude(answers)
    whole = Result(ModelInfo(**MODEL), {"context": context}, summary | extra, [*concluded].copy)
    grouped = replace(whole, columns=groups and ["Ward"], group_by=groups and ["ward"])
    return Page("".join(Polarization.presenter.report([grouped])))


def graph_report(documents):
    return "".join(reports.graph_report(lambda: documents, Provenance()))


def structure(text, spans, warnings=()):
    propositions = [
        {"id": i, "start": a, "end": b, "text": text[a:b], "role": role, "truncated": False}
        for i, ((a, b), role) in enumerate(zip(spans, cycle(["claim", "premise"])))
    ]
    relations = [{"source": 1, "target": 0, "type": "attack", "probability": 0.8}]
    return StructureReply(
        model=MODEL, warnings=warnings, propositions=propositions, relations=relations
    )


def assert_inert(page):
    assert not {"script", "img", "link", "iframe"} & set(page.tags)
    assert all(value.startswith("#") for name, value in page.attributes if name in ("href", "src"))


def test_camp_report_states_the_findings():
    texts = ["Cleaner air.", " ", "It hurts shops.", "Less noise.", "Safer roads.", "No idea."]
    text = camp_report(texts, warnings=["Not English."]).text
    for finding in [
        "sorted 5 statements",
        "1 blank or unreadable row had to be left out",
        "For 1 statement, the text was longer",
        "Warning: Not English.",
        "For 3 60% Against 1 20% Neutral 1 20%",
        "polarization index is 0.40",
        "It hurts shops. (no. 3) Stands for 1 statement",
        "Stands for 3 statements",
        "Score 1.98 Cleaner air. (no. 1) For It hurts shops. (no. 3) Against",
        "No statement repeats another",
        "describes a text, not a person",
        "model tiny, version 7",
    ]:
        assert finding in text
    assert "Groups" not in text
    assert "are shown" not in text


def test_non_answers_are_only_a_number():
    texts = ["Cleaner air.", "Buy pills", "Buy pills", "Mend the pool."]
    text = camp_report(texts, {0: 1, 1: "no_answer", 2: "no_answer", 3: "off_topic"}).text
    assert "Buy pills" not in text
    assert "Of those, 1 (25%) speak to this subject" in text
    assert "includes 2 non-answers" in text
    assert "Mend the pool. (no. 4) Stands for 1 statement · Off topic" in text


def test_the_histogram_counts_both_ends_of_the_scale():
    assert dict(camp_report().attributes)["aria-label"].endswith(
        ": 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 2"
    )


def test_form_letters_are_counted_with_and_without_their_copies():
    text = camp_report().text
    assert "include 2 exact or near duplicates" in text
    assert "for 1 (33%), against 1 (33%), neutral 1 (33%)." in text
    assert "Cleaner air. (no. 1) Occurs 3 times" in text


def test_groups_count_only_the_statements_that_were_placed():
    text = camp_report(groups=["Homes", "", "Shops", "Homes", "Homes", "Shops"]).text
    assert "Homes 3 100% 0% 0% +0.90 Shops 2 0% 50% 50% −0.50 (blank) 0 – – – –" in text


def test_a_large_report_says_what_it_cut():
    stances = {index: 1.0 if index else -1.0 for index in range(1200)}
    groups = [str(index % 60) for index in stances]
    text = camp_report(["x" * 700] + ["Yes."] * 1199, stances, groups=groups).text
    assert text.count("(no.") < 10
    assert "Only the largest 50 of 60 are shown" in text
    assert "x […] (no. 1)" in text
    assert "For 1,199 >99% Against 1 <1% Neutral 0 0%" in text


@pytest.mark.parametrize(("count", "total", "share"), [(5, 8, "63%"), (29, 200, "15%")])
def test_a_half_is_rounded_up(count, total, share):
    stances = {index: 1.0 if index < count else -1.0 for index in range(total)}
    assert f"For {count} {share}" in camp_report(["Yes."] * total, stances).text


def test_a_detail_is_masked_before_a_quotation_is_cut_and_in_a_groups_name():
    text = camp_report(["x " * 293 + "07700 900123 now"], {0: 1}, groups=["jo@example.org"]).text
    assert "x [phone] now (no. 1)" in text
    assert "example.org" not in text


def test_a_camp_report_of_blank_rows_alone():
    assert "sorted 0 statements into camps. 2 blank" in camp_report(["", " "], {}).text


def test_markup_stays_text_in_the_camp_report():
    texts, groups = [MARKUP + "\ud800"] * 6, [MARKUP] * 6
    page = camp_report(texts, context=MARKUP, groups=groups, warnings=[MARKUP])
    assert_inert(page)
    assert f"Warning: {MARKUP}" in page.text


def test_markup_stays_text_in_the_graph_report():
    reply = structure(MARKUP, [(0, 25), (26, len(MARKUP))], [MARKUP])
    page = Page(graph_report([(MARKUP, MARKUP, reply)] * 2))
    assert_inert(page)
    assert page.tags.count("svg") == 2
    assert page.text.count(f"Warning: {MARKUP}") == 2
    assert "1 attacks 0" in page.text


def test_a_long_document_is_a_folded_outline_in_the_graph_report():
    text, spans = joined([MARKUP] * 20)
    reply = structure(text, spans)
    links = [(1, 19), (2, 19), *((n, 2) for n in range(3, 18))]
    reply.relations = [Relation(source=s, target=t, type="attack", probability=1) for s, t in links]
    reply.theses = [19]
    page = Page(graph_report([("Essay", text, reply)]))
    assert_inert(page)
    assert (page.tags.count("svg"), page.tags.count("details"), page.tags.count("li")) == (0, 2, 18)
    assert "15 beneath, with 15 attacks" in page.text
    assert page.text.index("Thesis 19") < page.text.index("Attack 1")


def test_a_graph_report_of_no_documents():
    assert "There are no documents." in Page(graph_report([])).text


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("a😀<&\"' \r\n\t", min_size=1), min_size=5, max_size=5))
def test_the_graph_report_shows_the_whole_text_with_numbered_propositions(parts):
    text = "".join(parts)
    ends = [len("".join(parts[:count])) for count in range(1, 5)]
    page = Page(graph_report([("Title", text, structure(text, [ends[:2], ends[2:]]))]))
    assert "{}0{}{}1{}{}".format(*parts) in page.raw


def test_a_long_name_without_spaces_keeps_its_start():
    page = camp_report(groups=["Uber " + "北区" * 60] * len(TEXTS))
    assert "Uber " + "北区" * 37 + "…" in page.text


class Unisolated(HTMLParser):
    """Collects the body's text that has no direction of its own."""

    def __init__(self, source):
        super().__init__()
        self.open, self.text = [], ""
        self.feed(source.partition("<body>")[2])

    def handle_starttag(self, tag, attributes):
        self.open.append(tag == "bdi" or ("dir", "auto") in attributes)

    def handle_endtag(self, tag):
        self.open = self.open[:-1]

    def handle_data(self, data):
        self.text += "" if any(self.open) else data


def test_right_to_left_text_never_shares_a_direction_with_the_figures_beside_it():
    word = "شارع"
    page = camp_report([f"{word} {text}" for text in TEXTS], context=word, groups=[word] * 6)
    assert word in page.text
    assert word not in Unisolated(page.source).text
