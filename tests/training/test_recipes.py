import random
import re

import numpy as np
import pytest
import torch

from antilogy.core.errors import DataError
from antilogy.core.text import joined
from antilogy.ecase.settings import ATTACK, NONE, EcaseSettings
from antilogy.runtime.tokens import Tokenizer
from antilogy.training import int8
from antilogy.training.corpora import catalogue
from antilogy.training.corpora.examples import Document, Link
from antilogy.training.doge.trainee import DogeTrainee
from antilogy.training.ecase.samples import Sampler, in_own_units
from antilogy.training.ecase.trainee import EcaseTrainee
from antilogy.training.pretrained import adapt, load_pretrained
from antilogy.training.recipe import PACKAGED, EcaseObjective, load_recipe
from antilogy.training.trainee import Dataset
from support import tiny

NO_AUGMENTATION = ["objective.marker_masking=0", "objective.proposition_masking=0"]
ABLATIONS = [
    ("doge-paper", ["objective.dichotomous=0"]),
    ("doge-paper", ["objective.contrastive=0"]),
    ("doge-paper", ["network.use_context=false"]),
    ("doge-paper", ["objective.printed_distance=true"]),
    ("ecase-paper", ["network.sentence_attention=false"]),
    ("ecase-paper", ["objective.similarity=0"]),
    ("ecase-paper", NO_AUGMENTATION),
    (
        "ecase-paper",
        ["network.sentence_attention=false", "objective.similarity=0", *NO_AUGMENTATION],
    ),
    ("ecase-paper", ["network.window=10"]),
]
LONG = Document(
    "because a " * 14, tuple((10 * i, 10 * i + 9) for i in range(14)), (Link(1, 0, "support"),)
)


@pytest.fixture
def prepare(backbone, data):
    """A packaged recipe on the tiny backbone and data."""

    def prepared(name, overrides=()):
        # Its own teacher may have to be trained first.
        if getattr(load_recipe(name), "distillation", None):
            overrides = [*overrides, "distillation.teacher=doge"]
        recipe = load_recipe(name, [*overrides, "adapter.frozen_layers=0"])
        torch.manual_seed(0)
        start = load_pretrained(str(backbone), None)
        if recipe.task == "doge":
            groups = catalogue.read("groups", data, "train")
            trainee = DogeTrainee(recipe, start, [Dataset("tiny", groups, groups, 1)])
        else:
            trainee = EcaseTrainee(recipe, start, [Dataset("tiny", [LONG], [LONG], 1)])
        adapt(start.encoder, recipe.adapter, dropout=False)
        trainee.objective.eval()
        return trainee

    return prepared


def first_loss(trainee):
    return trainee.objective(trainee.steps(0)[0])


@pytest.mark.parametrize("name", sorted(path.stem for path in PACKAGED.glob("*.toml")))
def test_every_packaged_recipe_learns(prepare, name):
    trainee = prepare(name)
    before = first_loss(trainee)
    before.backward()
    torch.optim.Adam(trainee.objective.parameters(), 1e-4).step()
    assert first_loss(trainee) < before
    assert 0 <= trainee.validate().main <= 100


@pytest.mark.parametrize(("name", "overrides"), ABLATIONS)
def test_every_ablation_changes_the_loss(prepare, name, overrides):
    ablated = first_loss(prepare(name, overrides))
    ablated.backward()
    assert ablated.isfinite()
    assert ablated != first_loss(prepare(name))


def test_the_commercial_recipe_uses_only_data_that_allows_it():
    corpora = [catalogue.CORPORA[each.corpus] for each in load_recipe("ecase-commercial").data]
    assert {corpus.commercial for corpus in corpora} == {True}


@pytest.mark.parametrize(
    ("override", "phrase"),
    [
        ("optimiser.epoch=1", "optimiser.epoch is not a known field"),
        ("optimiser.epochs=0", "optimiser.epochs must be greater"),
        ("optimiser.epochs", "TABLE.FIELD=VALUE"),
        ('data=[{corpus="cdcp"}]', "use one of perspectrum"),
    ],
)
def test_a_bad_recipe_is_explained(override, phrase):
    with pytest.raises(DataError, match=phrase):
        load_recipe("doge", [override])


def test_markers_are_masked_as_whole_words_only():
    tokenizer = Tokenizer(tiny.tokenizer().to_str())
    sampler = Sampler(tokenizer, 4, EcaseSettings(), EcaseObjective(marker_masking=1))
    masked = sampler.without_markers("But butter is good due to thought", random.Random(0))
    assert masked == (4, *tokenizer.encode("butter is good"), 4, *tokenizer.encode("thought"))


@pytest.mark.parametrize("is_linked", [True, False])
@pytest.mark.parametrize("separator", [" ", "\n\n"])
def test_a_correction_between_distant_propositions_is_trained_on(is_linked, separator):
    pieces = ["We should build it.", *["Cars keep a road."] * 298, "The park is good."]
    text = separator.join(pieces)
    spans = tuple(match.span() for match in re.finditer(r"\w[^.]+\.", text))
    links, unlinked = ((Link(299, 0, "attack"),), ()) if is_linked else ((), ((299, 0),))
    tokenizer = Tokenizer(tiny.tokenizer().to_str())
    sampler = Sampler(
        tokenizer, 4, EcaseSettings(two_levels=True), EcaseObjective(proposition_masking=0)
    )
    [sample] = sampler.samples(Document(text, spans, links, unlinked=unlinked), random.Random(0))
    [(source, target)] = np.argwhere(sample.scored)
    assert sample.labels[source, target] == (ATTACK if is_linked else NONE)
    for place, piece in ((source, pieces[-1]), (target, pieces[0])):
        end, tokens = sample.sequence.spans[place][1], tokenizer.encode(piece)
        assert sample.sequence.ids[end - len(tokens) : end] == tokens


def test_a_link_to_one_statement_of_the_thesis_says_nothing_against_the_other():
    text, spans = joined(["We should build it.", "It is good.", "We should."])
    document = Document(text, tuple(spans), (Link(1, 0, "support"),), theses=frozenset({0, 2}))
    sampler = Sampler(Tokenizer(tiny.tokenizer().to_str()), 4, EcaseSettings(), EcaseObjective())
    [sample] = sampler.samples(document, random.Random(0))
    assert sample.scored[1].tolist() == [True, False, False]
    assert sample.theses == (True, False, True)


def test_links_carry_over_to_the_units_of_raw_text():
    text = "Notes. In short, we should build it because the park is good."
    own = in_own_units(Document(text, ((17, 35), (44, 60)), (Link(1, 0, "support"),)))
    assert own.propositions == [
        "Notes.",
        "In short, we should build it",
        "because the park is good.",
    ]
    assert own.links == ((2, 1, "support"),)


@pytest.mark.skipif(not int8.is_supported(), reason="this CPU has no AVX2")
def test_integer_arithmetic_gives_nearly_the_same_gradient(prepare):
    trainee, gradients = prepare("ecase"), []
    learning = [w for w in trainee.network.encoder.parameters() if w.requires_grad]
    for on in (False, True):
        int8.switch(trainee.objective, on=on)
        gradients.append(
            torch.cat([g.flatten() for g in torch.autograd.grad(first_loss(trainee), learning)])
        )
    assert not torch.equal(*gradients)
    assert torch.cosine_similarity(*gradients, dim=0) > 0.98
