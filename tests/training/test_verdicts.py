"""The rule that judges a candidate, on the real probes with answers chosen by the test."""

import json
from collections import Counter
from types import SimpleNamespace

import pytest

from antilogy.core.labels import DocumentExample
from antilogy.training.corpora.catalogue import WRITTEN
from antilogy.training.evaluation import probes
from antilogy.training.evaluation.marks import ALL, Question, changes, marks_of
from antilogy.training.retraining.verdict import Evidence, verdict


def graph(links, theses=()):
    relations = [SimpleNamespace(source=s, target=t, type=kind) for s, t, kind in links]
    return SimpleNamespace(relations=relations, theses=list(theses))


def right_answer(question):
    example = question.example
    if isinstance(example, DocumentExample):
        links = [(each.source, each.target, each.type) for each in example.relations]
        return graph(links, question.theses or ())
    return SimpleNamespace(**dict(example), reason=question.reason, relevance=1)


def held_out(better, worse, same=20):
    before = [0] * better + [1] * worse + [1] * same
    after = [1] * better + [0] * worse + [1] * same
    return changes([{ALL: each} for each in before], [{ALL: each} for each in after])


@pytest.fixture(scope="module")
def perfect():
    questions = {task: probes.probes(task) for task in ("doge", "ecase")}
    questions["doge"] += probes.strays(["Build the park"])
    return {task: [marks_of(q, right_answer(q)) for q in own] for task, own in questions.items()}


def forgetting(marks, name, count):
    """The first few answers of one class become wrong."""
    wrong = [index for index, each in enumerate(marks) if name in each][:count]
    return changes(marks, [m | {name: 0} if i in wrong else m for i, m in enumerate(marks)])


@pytest.mark.parametrize(
    ("task", "name"),
    [
        *(("doge", n) for n in ("for", "against", "no side", "off topic", "no answer")),
        *(("doge", n) for n in ("opposed", "aligned", "unrelated", probes.STRAYS)),
        *(("doge", n) for n in ("bare opinions", "implied stances")),
        *(("doge", n) for n in ("clashing facts", "look-alike facts")),
        *(("ecase", n) for n in ("support", "attack", "no link", "thesis")),
    ],
)
def test_a_candidate_that_has_forgotten_one_class_is_rejected(perfect, task, name):
    passes, reason = verdict(Evidence(held_out(20, 0), forgetting(perfect[task], name, 6), {}), 3)
    assert not passes
    assert f'"{name}" fell from 100.0' in reason
    assert verdict(Evidence(held_out(20, 0), forgetting(perfect[task], name, 1), {}), 3)[0]


def test_a_rising_score_does_not_hide_a_forgotten_class():
    before = [{ALL: 0, "for": 0}] * 40 + [{ALL: n < 121, "neutral": n < 121} for n in range(150)]
    after = [{ALL: 1, "for": 1}] * 40 + [{ALL: n < 93, "neutral": n < 93} for n in range(150)]
    found = changes(before, after)
    assert found[ALL].after > found[ALL].before
    passes, reason = verdict(Evidence(held_out(20, 0), found, {}), 3)
    assert not passes
    assert '"neutral" fell from 80.7 to 62.0 on the probes' in reason


def test_losses_do_not_add_up_from_run_to_run(perfect):
    last, since = (forgetting(perfect["doge"], "off topic", count) for count in (2, 6))
    assert verdict(Evidence(held_out(20, 0), last, {}), 3)[0]
    assert "since the first version" in verdict(Evidence(held_out(20, 0), last, since), 3)[1]


@pytest.mark.parametrize(
    ("better", "worse", "phrase"),
    [
        (0, 0, "does not beat"),
        (3, 5, "does not beat"),
        (4, 0, "could be chance"),
        (12, 6, "could be chance"),
        (5, 0, "beats"),
        (15, 6, "beats"),
    ],
)
def test_a_gain_must_be_more_than_chance(better, worse, phrase):
    passes, reason = verdict(Evidence(held_out(better, worse), held_out(0, 0), {}), 100)
    assert phrase in reason
    assert passes == (phrase == "beats")


def test_a_document_is_marked_on_each_kind_of_link():
    links = [(1, 0, "support"), (2, 0, "attack"), (3, 0, "none")]
    relations = [{"source": s, "target": t, "type": kind} for s, t, kind in links]
    said = graph([(1, 0, "support"), (2, 0, "support"), (3, 1, "support")])
    partial, complete = (
        marks_of(
            Question(DocumentExample(propositions=[*"abcd"], relations=relations, complete=is_all)),
            said,
        )
        for is_all in (False, True)
    )
    assert partial == {ALL: 2 / 3, "support": 1, "attack": 0, "no link": 1}
    assert complete == {ALL: 2 / 4, "support": 1, "attack": 0, "no link": 3 / 4}


def test_every_class_has_enough_probes(perfect):
    counts = Counter(name for marks in perfect.values() for each in marks for name in each)
    assert counts.pop("thesis") >= 10
    assert min(counts.values()) >= 30


def test_no_probe_is_in_the_data_that_trains_or_calibrates():
    def sentences(value):
        if isinstance(value, str):
            return {value.casefold()} if len(value.split()) > 5 else set()
        parts = value.values() if isinstance(value, dict) else value
        return set().union(*map(sentences, parts)) if isinstance(value, dict | list) else set()

    own, others = set(), set()
    for path in WRITTEN.rglob("*.jsonl"):
        rows = [json.loads(line) for line in path.read_bytes().splitlines()]
        (own if path.is_relative_to(probes.FOLDER) else others).update(sentences(rows))
    assert len(own) > 400
    assert own & others == set()
