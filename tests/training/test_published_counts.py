"""The readers against the corpora's published sizes."""

from collections import Counter

import pytest

from antilogy.training.corpora import catalogue
from antilogy.training.corpora.microtexts import read_graph
from antilogy.training.evaluation import testsets


def splits(corpora, name):
    return [catalogue.read(name, corpora, split) for split in ("train", "validation", "test")]


def statements(groups):
    return sum(len(group.statements) for group in groups)


def test_debate(corpora):
    found = splits(corpora, "perspectrum")
    assert list(map(len, found)) == [541, 139, 227]
    assert list(map(statements, found)) == [6978, 2071, 2773]


def test_defeasible(corpora):
    train, validation, test = splits(corpora, "delta-snli")
    assert (len(train + validation), statements(train + validation)) == (195, 1784)
    assert (len(test), statements(test)) == (203, 1833)


def test_causal(corpora):
    assert list(map(len, splits(corpora, "delta-causal"))) == [6998, 580, 500]


def test_argkp(corpora):
    found = splits(corpora, "argkp")
    assert (list(map(len, found)), list(map(statements, found))) == ([24, 4, 0], [5583, 932, 0])


def test_neutrals(corpora):
    assert sum(map(len, testsets.neutrals(corpora / testsets.NEUTRALS).values())) == 899


@pytest.mark.parametrize(
    ("name", "sizes", "propositions", "links"),
    [
        ("cdcp", [501, 80, 150], 4932, {"support": 1423}),
        ("abstrct", [350, 50, 300], 5693, {"support": 2402, "attack": 70 + 285}),
        ("echr", [27, 7, 8], pytest.approx(6300, rel=0.03), {"support": 1946}),
    ],
)
def test_documents(corpora, name, sizes, propositions, links):
    found = splits(corpora, name)
    every = [document for split in found for document in split]
    assert list(map(len, found)) == sizes
    assert sum(len(document.spans) for document in every) == propositions
    assert Counter(link.type for document in every for link in document.links) == links


def test_microtexts_are_split_by_topic(corpora):
    topics = {
        doc.text: topic for topic, doc in map(read_graph, corpora.glob("microtexts/**/*.xml"))
    }
    found = splits(corpora, "microtexts")
    assert sum(map(len, found)) == 244
    by_split = [{topics[document.text] for document in split} for split in found]
    assert sum(map(len, by_split)) == len(set(topics.values()))


def test_real_comments(corpora):
    train, *held_out = splits(corpora, "room-for-debate")
    assert (len(train), 2 * statements(train)) == (135, 4648 - 14)  # Less repeated comments.
    assert all(len(group.reversals) == 1 for group in train)
    assert list(map(statements, held_out)) == [488 - 4, 1376]
    assert len(splits(corpora, "valueeval")[0]) == 509
    assert len(splits(corpora, "convarg")[0]) == 15


def test_every_label_finds_its_text_and_none_that_trains_is_held_out(corpora):
    def texts(groups):
        return {each.text for group in groups for each in group.statements}

    held_out = texts(g for each in testsets.checks(corpora / "checks").values() for g in each)
    for name in ("room-for-debate", "labelled-off-topic"):
        held_out |= texts(catalogue.read(name, corpora, "test"))
    polis = ("polis", "implied-polis", "polis-languages", "opposed-polis-languages")
    for name in ("debates", "cdcp", *polis):
        trained = texts(catalogue.read(f"labelled-{name}", corpora, "train"))
        assert len(trained) > 150
        assert not trained & held_out
