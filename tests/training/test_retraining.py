import random

import pytest

from antilogy.core.labels import DocumentExample, PairExample, StanceExample
from antilogy.core.settings import Settings
from antilogy.ecase.settings import EcaseSettings
from antilogy.runtime.tokens import Tokenizer
from antilogy.store.schedules import RetrainingPlan
from antilogy.store.store import Store
from antilogy.training.ecase.samples import Sampler
from antilogy.training.recipe import EcaseObjective
from antilogy.training.retraining.examples import document, split
from antilogy.training.retraining.judging import Scores, verdict
from antilogy.training.retraining.service import carry_out
from support import tiny


def link(source, target, kind):
    return {"source": source, "target": target, "type": kind}


def pair(number, relation="opposed"):
    return PairExample(context=f"Build {number}", x="It is good", y="It is bad", relation=relation)


@pytest.fixture
def retrain():
    def run(checkpoints, model, examples, *overrides, **plan):
        settings = Settings(checkpoints=checkpoints)
        with Store(settings) as store:
            if not store.schedules.all():
                plan = {"min_held_out": 3, "tolerance": 100, "promote": True} | plan
                store.schedules.add(
                    "test", "0 3 * * 0", RetrainingPlan(model=model, overrides=overrides, **plan)
                )
            if examples:
                store.examples.add(model, "", examples)
            result = carry_out(
                store, settings, store.schedules.claim(store.schedules.enqueue("test"))
            )
            assert store.schedules.runs("test", 1)[0].verdict == result.verdict
            return result, store.registry.describe(model)

    return run


def test_a_worse_candidate_is_not_promoted_and_nothing_new_is_skipped(retrain, checkpoints):
    # The held-out labels are the champion's own answers, and the rest say the opposite.
    def stance(number, camp):
        return StanceExample(
            context="We should build the park", text="It is good" + "." * number, camp=camp
        )

    held_out = {each.text for each in split([stance(n, "for") for n in range(12)]).held_out}
    examples = [
        stance(n, "for" if stance(n, "for").text in held_out else "against") for n in range(12)
    ]
    fast = ("optimiser.rate=3e-3", "optimiser.epochs=8", "optimiser.batch_tokens=40")
    result, model = retrain(checkpoints, "doge", examples, *fast, min_held_out=1)
    assert result.verdict == "rejected"
    assert "It scores 0.0" in result.reason
    assert (model.aliases, model.latest, model.versions[1].parent) == ({"champion": 1}, 2, 1)
    assert retrain(checkpoints, "doge", [])[0].verdict == "skipped"


def test_an_adapter_learns_from_partly_labelled_documents_and_waits_for_approval(retrain, adapters):
    propositions = ["We should build the park", "because it is good", "but it costs"]
    examples = [
        DocumentExample(propositions=[*propositions, f"Cars {n}"], relations=[link(1, 0, "attack")])
        for n in range(24)
    ]
    fast = ("optimiser.rate=5e-3", "optimiser.head_rate=5e-3", "optimiser.batch_tokens=60")
    result, model = retrain(adapters, "ecase", examples, *fast, promote=False)
    assert result.verdict == "passed", result.reason
    assert (model.aliases, model.latest) == ({"champion": 1}, 2)


def test_a_run_starts_from_the_champion(retrain, adapters):
    still = ("optimiser.rate=1e-12", "optimiser.head_rate=1e-12", "optimiser.epochs=1")
    _, model = retrain(adapters, "doge", list(map(pair, range(24))), *still)
    assert len({version.files["weights.safetensors"] for version in model.versions}) == 1
    assert model.latest == 2


@pytest.mark.parametrize(
    ("count", "plan", "expected", "phrase"),
    [(2, {}, "skipped", "needs 3"), (24, {"data": "/absent"}, "failed", "holds none")],
)
def test_a_run_that_cannot_train_changes_nothing(
    retrain, checkpoints, count, plan, expected, phrase
):
    result, model = retrain(checkpoints, "doge", list(map(pair, range(count))), **plan)
    assert (result.verdict, model.latest) == (expected, 1)
    assert phrase in result.reason


@pytest.mark.parametrize(
    ("candidate", "passes"), [((71, 77), True), ((70, 90), False), ((99, 76.9), False)]
)
def test_a_candidate_must_win_and_not_forget(candidate, passes):
    assert verdict(Scores(70, 80), Scores(*candidate), 20, 3)[0] == passes


def test_what_is_held_out_stays_held_out_and_the_latest_label_counts():
    few, more = (
        split(list(map(pair, range(40)))),
        split([*map(pair, range(99)), pair(0, "aligned")]),
    )
    assert {each.context for each in few.held_out}.isdisjoint(each.context for each in more.train)
    assert [e.relation for e in more.train + more.held_out if e.context == "Build 0"] == ["aligned"]


def test_only_the_listed_links_of_a_partly_labelled_document_are_learnt():
    corrections = [link(1, 0, "support"), link(2, 0, "none")]
    found = split(
        [DocumentExample(propositions=[*"abc"], relations=[each]) for each in corrections]
    )
    (merged,) = found.train + found.held_out
    sampler = Sampler(
        Tokenizer(tiny.tokenizer().to_str()), 4, EcaseSettings(), EcaseObjective(own_units=1)
    )
    (sample,) = sampler.samples(document(merged), random.Random(0))
    assert sample.scored.astype(int).tolist() == [[0, 0, 0], [1, 0, 0], [1, 0, 0]]
