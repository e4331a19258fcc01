import logging
import random
import shutil

import pytest
import torch
from safetensors.numpy import load_file

from antilogy.core.labels import DocumentExample, PairExample, StanceExample
from antilogy.core.settings import Settings
from antilogy.ecase.settings import EcaseSettings
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.runtime.tokens import Tokenizer
from antilogy.store.schedules import RetrainingPlan
from antilogy.store.store import Store
from antilogy.training import device
from antilogy.training.ecase.samples import Sampler
from antilogy.training.export import finish
from antilogy.training.recipe import EcaseObjective
from antilogy.training.retraining.examples import document, split
from antilogy.training.retraining.service import carry_out
from support import tiny


def link(source, target, kind):
    return {"source": source, "target": target, "type": kind}


def pair(number, relation="opposed"):
    return PairExample(context=f"Build {number}", x="It is good", y="It is bad", relation=relation)


def stored(home, version):
    return Checkpoint.open(home / "checkpoints" / version.digest)


@pytest.fixture
def retrain():
    def run(checkpoints, model, examples, *overrides, settings=None, **plan):
        settings = Settings(checkpoints=checkpoints, threads=1, **settings or {})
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
        for n in range(60)
    ]
    fast = ("optimiser.rate=5e-3", "optimiser.head_rate=5e-3", "optimiser.batch_tokens=60")
    result, model = retrain(adapters, "ecase", examples, *fast, promote=False)
    assert result.verdict == "passed", result.reason
    assert (model.aliases, model.latest) == ({"champion": 1}, 2)


def test_a_candidate_that_learns_its_examples_and_forgets_a_class_is_rejected(retrain, checkpoints):
    # Every example is against, even praise, so the model stops saying "for".
    texts = [f"{start} {'a ' * n}" for start in ("It is good", "Keep it") for n in range(24)]
    examples = [
        StanceExample(context="Build the park", text=text, camp="against") for text in texts
    ]
    fast = ("optimiser.rate=3e-3", "optimiser.batch_tokens=200")
    result, model = retrain(checkpoints, "doge", examples, *fast, tolerance=3)
    assert result.verdict == "rejected"
    assert result.reason.startswith("The candidate has forgotten too much")
    assert '"for" fell' in result.reason
    assert model.aliases == {"champion": 1}


def test_a_run_that_changes_no_weight_registers_nothing(retrain, adapters):
    still = ("optimiser.rate=1e-12", "optimiser.head_rate=1e-12", "optimiser.epochs=1")
    result, model = retrain(adapters, "doge", list(map(pair, range(24))), *still)
    assert (result.verdict, model.latest) == ("rejected", 1)
    assert "every weight as it was" in result.reason


@pytest.fixture
def reduced(checkpoints, tmp_path):
    """A champion that serves in int8 or fp16."""
    folder = shutil.copytree(checkpoints["doge"], tmp_path / "reduced")
    harmless = {"harmless_precisions": ["int8", "fp16"]}
    finish(Checkpoint.open(folder).manifest.model_copy(update=harmless), folder)
    return checkpoints | {"doge": folder}


def test_a_candidate_keeps_its_parents_calibration_and_precisions(retrain, reduced, home, caplog):
    caplog.set_level(logging.INFO, "antilogy")
    _, model = retrain(reduced, "doge", list(map(pair, range(24))), "optimiser.epochs=1")
    champion, candidate = (stored(home, version) for version in model.versions)
    assert candidate.manifest.calibration == champion.manifest.calibration
    assert candidate.manifest.harmless_precisions == ["int8", "fp16"]
    assert {"off topic", "no answer", "opposed"} <= model.versions[1].metrics["probes"].keys()
    before, after = (load_file(c.folder / "weights.safetensors") for c in (champion, candidate))
    assert 0 < max(abs(after[name] - weight).max() for name, weight in before.items()) < 0.01
    for progress in ("Retraining doge:1 on", "to go", "Loaded the candidate", "in int8", "Probes:"):
        assert progress in caplog.text


def test_a_candidate_that_fails_in_int8_loses_that_precision(retrain, reduced, home, monkeypatch):
    monkeypatch.setattr("antilogy.runtime.precision._WORST_ERROR", 0)
    _, model = retrain(reduced, "doge", list(map(pair, range(24))), "optimiser.epochs=1")
    assert stored(home, model.versions[1]).manifest.harmless_precisions == ["fp16"]


def test_a_second_retraining_is_also_judged_against_the_first_version(retrain, checkpoints, caplog):
    caplog.set_level(logging.INFO, "antilogy")
    retrain(checkpoints, "doge", list(map(pair, range(24))), "optimiser.epochs=1")
    assert "the first version" not in caplog.text
    with Store(Settings(checkpoints=checkpoints)) as store:
        store.registry.promote("doge", 2, by="a test")
    _, model = retrain(checkpoints, "doge", [pair(24)])
    assert "Judging the first version" in caplog.text
    assert model.versions[2].parent == 2


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a CUDA card")
def test_a_trainer_that_must_use_a_card_and_has_none_fails(retrain, checkpoints):
    examples = list(map(pair, range(24)))
    result, _ = retrain(checkpoints, "doge", examples, settings={"device": "cuda"})
    assert result.verdict == "failed"
    assert "PyTorch finds no CUDA card" in result.reason


def test_a_trainer_with_a_card_needs_no_onnxruntime_gpu(retrain, checkpoints, monkeypatch):
    monkeypatch.setattr(device, "choose_device", lambda wanted: wanted)
    examples, on_card = list(map(pair, range(24))), {"device": "cuda", "precision": "fp16"}
    result, _ = retrain(checkpoints, "doge", examples, "optimiser.epochs=1", settings=on_card)
    assert result.candidate == 2, result.reason


def test_a_trainer_that_is_told_to_use_the_cpu_leaves_the_card_alone(monkeypatch):
    chosen = []
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(device, "Accelerator", lambda **options: chosen.append(options))
    device.use_device(Settings(device="cpu"))
    assert chosen == [{"cpu": True}]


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


def test_what_is_held_out_stays_held_out_and_the_latest_label_counts():
    few, more = (
        split(list(map(pair, range(40)))),
        split([*map(pair, range(99)), pair(0, "aligned")]),
    )
    assert {each.context for each in few.held_out}.isdisjoint(each.context for each in more.train)
    assert [e.relation for e in more.train + more.held_out if e.context == "Build 0"] == ["aligned"]


def test_a_chosen_thesis_is_learnt_and_outlasts_a_later_correction_of_a_link():
    labels = [{"relations": [], "theses": [2]}, {"relations": [link(1, 2, "support")]}]
    examples = [DocumentExample(propositions=[*"abc"], **label) for label in labels]
    sampler = Sampler(Tokenizer(tiny.tokenizer().to_str()), 4, EcaseSettings(), EcaseObjective())
    for given in (examples[:1], examples):
        found = split(given)
        (sample,) = sampler.samples(document(*found.train, *found.held_out), random.Random(0))
        assert sample.theses == (False, False, True)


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
