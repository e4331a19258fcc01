import random
from dataclasses import replace
from pathlib import Path

import pytest

from antilogy.core.replies import Graph, Proposition, Relation
from antilogy.core.text import joined
from antilogy.ecase.model import Ecase
from antilogy.ecase.settings import EcaseCalibration, EcaseSettings
from antilogy.runtime.tokens import Tokenizer
from antilogy.text.layout import ITEM
from antilogy.training.corpora import catalogue
from antilogy.training.corpora.examples import Document, Link
from antilogy.training.ecase import layouts
from antilogy.training.ecase.samples import Sampler
from antilogy.training.ecase.trainee import EcaseTrainee
from antilogy.training.evaluation.structure import listed_reasons_linked
from antilogy.training.pretrained import load_pretrained
from antilogy.training.recipe import EcaseObjective, load_recipe
from antilogy.training.trainee import UNREGISTERED, Dataset
from support import tiny


def document_of(texts, links, **fields):
    text, spans = joined(texts)
    return Document(text, tuple(spans), tuple(Link(*ends, "support") for ends in links), **fields)


ABSTRACT = document_of(
    [
        "Pain is common.",
        "We tried a drug.",
        "Pain fell.",
        "Sleep improved.",
        "In sum,",
        "it works.",
    ],
    [(2, 5), (3, 5)],
    kinds=("none", "none", "premise", "premise", "none", "claim"),
)
REASONS = document_of(
    ["Build the park.", "It is cheap.", "The land is ours.", "It is good.", "Thanks."],
    [(1, 0), (2, 1), (3, 0)],
    theses=frozenset({0}),
)


@pytest.fixture(scope="module")
def written():
    return catalogue.read("written-arguments", Path(), "validation")


def argument(document):
    texts = [" ".join(text.split()) for text in document.propositions]
    texts = [text[item.end() :] if (item := ITEM.match(text)) else text for text in texts]
    links = {(texts[source], texts[target], kind) for source, target, kind in document.links}
    return links, {texts[thesis] for thesis in document.theses}


def test_no_layout_changes_the_argument(written):
    rng = random.Random(0)
    for document in [*written, REASONS] * 5:
        assert argument(layouts.varied(document, rng)) == argument(document)


def test_a_reason_becomes_a_list_item_with_its_own_evidence():
    texts = [layouts.varied(REASONS, random.Random(seed)).text for seed in range(200)]
    assert any("\n- It is cheap. The land is ours.\n- It is good.\n" in text for text in texts)


def test_abridging_keeps_the_thesis_and_invents_no_link(written):
    abridged = [layouts.abridged(document, 8, random.Random(0)) for document in written]
    for short, whole in zip(abridged, written, strict=True):
        assert argument(short)[0] <= argument(whole)[0]
        assert argument(short)[1] == argument(whole)[1]
    assert sum(len(short.spans) for short in abridged) < sum(len(d.spans) for d in written)


def test_an_abstract_is_broken_between_sentences_and_joined_again():
    broken = layouts.broken_at(ABSTRACT, layouts.abstract_sections(ABSTRACT))
    assert broken.text.splitlines() == [
        "Pain is common.",
        "We tried a drug.",
        "Pain fell. Sleep improved.",
        "In sum, it works.",
    ]
    assert layouts.broken_at(broken, []) == ABSTRACT


def test_training_shows_a_document_as_the_service_does(written):
    tokenizer = Tokenizer(tiny.tokenizer().to_str())
    settings = EcaseSettings(two_levels=True, paragraph_marks=True)
    plain = EcaseObjective(marker_masking=0, proposition_masking=0)
    model = Ecase(UNREGISTERED, tokenizer, settings, EcaseCalibration())
    for document in written:
        served = model.plan_scores(document.text, document.spans).sequences
        samples = Sampler(tokenizer, 4, settings, plain).samples(document, random.Random(0))
        assert [sample.sequence for sample in samples][: len(served)] == served


def test_the_run_fits_the_odds_of_a_conclusion(written, backbone, caplog):
    long = [document for document in written if len(document.spans) > 21][:2]
    start = load_pretrained(str(backbone), None)
    trainee = EcaseTrainee(load_recipe("ecase"), start, [Dataset("long", long, long, 1)])
    assert trainee.objective(trainee.steps(0)[0]).isfinite()
    trainee.objective.eval()
    with caplog.at_level("INFO", "antilogy.training.ecase"):
        validation = trainee.validate()
    tried = dict(record.args for record in caplog.records if "conclusion_odds" in record.msg)
    assert list(tried) == [1, 2, 4, 8]
    assert validation.calibration["conclusion_odds"] == max(tried, key=tried.get)


def test_the_labelled_comments_are_found_in_their_corpus(corpora):
    splits = [catalogue.read("labelled-comments", corpora, s) for s in ("train", "validation")]
    assert [len(split) for split in splits] == [171, 21]
    assert all(all(document.propositions) for split in splits for document in split)


def test_a_listed_reason_counts_only_if_it_supports_the_right_claim():
    texts = ["Build it.", "Why:", "- It is cheap.", "We own it.", "- It is good.", "- It is near."]
    document = document_of(texts, [(2, 0), (3, 2), (4, 0), (5, 0)], theses=frozenset({0}))
    document = layouts.broken_at(document, [2, 4, 5])
    propositions = [
        Proposition.model_construct(start=start, end=end) for start, end in document.spans
    ]
    said = [(3, 0, "support"), (4, 1, "support"), (5, 0, "attack")]
    relations = [Relation(source=s, target=t, type=kind, probability=1) for s, t, kind in said]
    reply = Graph(propositions=propositions, relations=relations, threshold=0.5)
    assert listed_reasons_linked(document, reply).tolist() == [True, False, False]
    assert len(listed_reasons_linked(replace(document, links=()), reply)) == 0
