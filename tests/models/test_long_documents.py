import json
import shutil
import textwrap
from graphlib import TopologicalSorter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from antilogy.client import Client
from antilogy.core.replies import ModelInfo, Relation
from antilogy.core.requests import Document
from antilogy.ecase.decoding import Candidates
from antilogy.ecase.model import Ecase
from antilogy.ecase.outline import Claim, excerpts, sections_of
from antilogy.ecase.settings import NONE, SUPPORT, EcaseCalibration, EcaseSettings
from antilogy.ecase.theses import joins, main_root
from antilogy.runtime.tokens import Tokenizer
from antilogy.text.clauses import proposition_spans
from antilogy.text.layout import paragraph_numbers
from support import tiny

SMALL = EcaseSettings(max_tokens=64, proposition_tokens=30, two_levels=True)
TOKENIZER = Tokenizer(tiny.tokenizer().to_str())
PARAGRAPHS = [
    "The library should open on Sundays. It is the only day on which most parents are free.",
    "Students need somewhere quiet. The college shuts at noon on Saturday. They have exams in May.",
    "Some say that it costs too much. The heating is on all weekend for the archive in any case.",
]


def paragraphs_of(text):
    return paragraph_numbers(text, proposition_spans(text))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("width", [36, 44, 57, 72, 80, 1000])
def test_paragraphs_survive_hard_wrapping(width, line_end):
    text = "\n\n".join(textwrap.fill(each, width) for each in PARAGRAPHS).replace("\n", line_end)
    assert paragraphs_of(text) == [0, 0, 1, 1, 1, 2, 2]


def test_a_long_line_is_a_paragraph_without_a_blank_line_after_it():
    assert (
        paragraphs_of("\n".join(f"{each} {each}" for each in PARAGRAPHS[::2])) == [0] * 4 + [1] * 4
    )


def test_headings_and_list_items_are_paragraphs():
    text = (
        "# Sundays\nWe should open. Here is why:\n- It is cheap.\n- It helps. Truly.\n\n\n\nThanks."
    )
    assert paragraphs_of(text) == [0, 1, 1, 2, 3, 3, 4]
    assert paragraphs_of(" \n") == []


@given(st.lists(st.tuples(st.integers(0, 30), st.booleans(), st.booleans()), max_size=90))
def test_sections_cover_a_document_and_cross_no_paragraph(propositions):
    lengths = [length for length, _, _ in propositions]
    paragraphs = np.cumsum([opens for _, opens, _ in propositions]).tolist()
    texts = ["It ends." if ends else "it goes on" for _, _, ends in propositions]
    sections = sections_of(texts, lengths, paragraphs, SMALL)
    if sections:
        assert [each for section in sections for each in section] == list(range(len(texts)))
        assert all(len({paragraphs[each] for each in section}) == 1 for section in sections)
    else:
        assert sum(lengths) <= 96
        assert len(texts) <= 21


@given(st.lists(st.tuples(st.integers(0, 30), st.booleans()), max_size=30))
def test_breaks_do_not_decide_whether_a_document_is_read_whole(propositions):
    settings = SMALL.model_copy(update={"paragraph_marks": True})
    texts, lengths = ["It ends."] * len(propositions), [length for length, _ in propositions]
    paragraphs = np.cumsum([opens for _, opens in propositions]).tolist()
    broken, unbroken = (sections_of(texts, lengths, p, settings) for p in (paragraphs, [0] * 30))
    assert bool(broken) == bool(unbroken)


def test_a_document_that_is_read_whole_has_one_thesis_to_a_paragraph():
    text = "We should build the park. We should.\n\nIt is good.\n\nBuild the park."
    settings = EcaseSettings(two_levels=True, paragraph_marks=True)
    model = Ecase(ModelInfo.model_construct(), TOKENIZER, settings, EcaseCalibration())
    plan = model.plan_structure(Document(text=text))
    logits = np.zeros((4, 4, 3))
    logits[..., NONE] = 9
    for source, target, margin in ((0, 0, 3), (1, 1, 2), (3, 3, 2), (2, 0, 3.2), (2, 3, 3)):
        logits[source, target, SUPPORT] = 9 + margin
    draft = plan.finish([{"relations": logits}])
    assert (draft.theses, draft.outline) == ([0, 3], [])
    assert [(link.source, link.target) for link in draft.relations] == [(2, 0)]
    [unbroken] = model.plan_structure(Document(text=text.replace("\n", " "))).sequences
    assert len(plan.sequences[0]) == len(unbroken) + 2


def test_an_older_checkpoint_reads_at_one_level():
    assert sections_of(["A."] * 99, [30] * 99, range(99), EcaseSettings()) == []


@given(st.lists(st.integers(0, 40), min_size=1, max_size=90), st.randoms())
def test_excerpts_fit_and_put_every_claim_beside_the_likeliest_thesis(lengths, rng):
    claims = [Claim(2 * n, n // 3, (7,) * length) for n, length in enumerate(lengths)]
    anchors = [claim.id for claim in rng.sample(claims, len(claims))]
    found = excerpts(claims, anchors, TOKENIZER, SMALL)
    assert {each for excerpt in found for each in excerpt.members} == set(anchors)
    for excerpt in found:
        assert len(excerpt.sequence) <= 64
        assert anchors[0] in excerpt.members
        assert excerpt.members.tolist() == sorted(excerpt.members)


def test_the_outline_that_is_read_grows_in_proportion():
    def tokens(count):
        claims = [Claim(n, n // 2, (7,) * 20) for n in range(count)]
        return sum(len(e.sequence) for e in excerpts(claims, range(4), TOKENIZER, EcaseSettings()))

    assert tokens(1000) <= 10.5 * tokens(100)


def joined_by(support, thesis, concluding=()):
    sources, targets = np.array(list(support)).T
    shares = np.array([(each, 0) for each in support.values()])
    favoured = dict.fromkeys(concluding, 8)
    found = joins(Candidates(sources, targets, shares), shares, thesis, (0.5, 0.5), favoured)
    return found.theses, {(r.source, r.target): round(r.probability, 3) for r in found.relations}


def test_links_gather_at_one_statement_of_a_repeated_thesis():
    support = {(1, 0): 0.3, (1, 9): 0.35, (2, 0): 0.8, (2, 9): 0.1, (9, 0): 0.9}
    theses, links = joined_by(support, {0: 0.7, 1: 0.1, 2: 0, 9: 0.9})
    assert (theses, links) == ([0, 9], {(1, 0): 0.65, (2, 0): 0.9})


def test_a_thesis_needs_something_that_argues_it():
    assert joined_by({(1, 0): 0.1}, {0: 0.9, 1: 0}) == ([], {})
    assert joined_by({(1, 0): 0.9}, {0: 0.01, 1: 0}) == ([], {(1, 0): 0.9})


def test_a_short_documents_thesis_is_the_root_of_its_largest_argument():
    ends = [(0, 1), (3, 2), (4, 3)]
    relations = [Relation(source=s, target=t, type="support", probability=0.6) for s, t in ends]
    assert (main_root(relations), main_root([])) == ([2], [])


@pytest.fixture(scope="module")
def two_levels(checkpoints, tmp_path_factory):
    folder = shutil.copytree(checkpoints["ecase"], tmp_path_factory.mktemp("long") / "ecase")
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["settings"]["two_levels"] = True
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with Client(checkpoints=checkpoints | {"ecase": folder}, home=folder.parent) as client:
        yield client


def test_a_job_and_a_request_join_a_long_document_alike(two_levels):
    long = "\n\n".join(["We should build the park. It is good, but it costs."] * 30)
    texts = [long, "It is good.", long[53:]]
    replies = [two_levels.argument_structure(text, threshold=0.02) for text in texts]
    items = [{"text": text, "threshold": 0.02} for text in texts]
    with two_levels.job("argument-structure", {"items": [{"text": " "}, *items]}) as result:
        failed, *rows = result.rows()
    assert "error" in failed
    for reply, row in zip(replies, rows, strict=True):
        assert "outline" not in row
        assert row["theses"] == reply.theses
        assert [(r["source"], r["target"]) for r in row["relations"]] == [
            (r.source, r.target) for r in reply.relations
        ]
    paragraph, relations = [p.paragraph for p in replies[0].propositions], replies[0].relations
    assert paragraph[-1] == 29
    assert any(paragraph[r.source] != paragraph[r.target] for r in relations)
    sorter = TopologicalSorter()
    for relation in relations:
        sorter.add(relation.source, relation.target)
    sorter.prepare()  # It raises on a cycle.


def test_given_heads_keep_their_reach(two_levels):
    reply = two_levels.argument_structure(propositions=["It is good"] * 90, heads=[0], threshold=0)
    assert {r.source for r in reply.relations} == set(range(1, 21))


def test_restatements_that_split_the_probability_are_all_theses():
    support = {(1, 0): 0.2, (1, 8): 0.2, (1, 9): 0.25}
    theses, links = joined_by(support, {0: 0.3, 1: 0.14, 8: 0.16, 9: 0.2})
    assert (theses, links) == ([9, 0, 8], {(1, 9): 0.65})


def test_a_sections_conclusion_joins_the_thesis_more_readily_than_its_other_claims():
    support = {(1, 0): 0.2, (2, 0): 0.2, (3, 0): 0.01, (3, 2): 0.2}
    assert joined_by(support, {0: 0.9, 2: 0}, concluding=[1, 3]) == ([0], {(1, 0): 0.667})


def test_a_line_break_in_given_propositions_changes_no_link_of_a_short_document(two_levels):
    def links(space):
        texts = [f"We should build the park.{space}It is good, but it costs."] * 20
        return two_levels.argument_structure(propositions=texts, threshold=0.02).relations

    assert links("\n\n") == links("  ") != []
