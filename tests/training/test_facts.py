import random

import pytest
import torch

from antilogy.core.errors import DataError
from antilogy.doge.network import embed
from antilogy.doge.settings import AGAINST, FOR
from antilogy.training.corpora import catalogue
from antilogy.training.corpora.minimal_pairs import edited
from antilogy.training.doge import losses
from antilogy.training.doge.draws import Lender, in_any_form
from support.tiny import write_lines

TEMPLATE = {
    "context": "Terms",
    "subjects": ["the battery", "the motor"],
    "forms": ["{s} lasts {v}."],
    "values": [["two years", "24 months"], ["a week"]],
}


def partners(group):
    return {pair.verdict: group.statements[pair.y].text for pair in group.pairs}


def test_a_template_gives_a_clash_a_look_alike_and_a_restatement(tmp_path):
    write_lines(tmp_path / "templates/train.jsonl", [TEMPLATE, TEMPLATE | {"polar": True}])
    plain, polar = catalogue.read("templates", tmp_path, "train")
    found = partners(plain)
    assert found["opposed"] == "The battery lasts a week."
    assert found["unrelated"] == "The motor lasts a week."
    assert {plain.statements[0].text, found["aligned"]} == {
        "The battery lasts two years.",
        "The battery lasts 24 months.",
    }
    assert (plain.in_context, polar.in_context) == (False, True)
    assert [statement.polarity for statement in polar.statements] == [1, -1, -1, 1]


def test_a_form_without_both_gaps_names_its_line(tmp_path):
    write_lines(tmp_path / "templates/train.jsonl", [TEMPLATE | {"forms": ["It lasts {v}."]}])
    with pytest.raises(DataError, match="line 1"):
        catalogue.read("templates", tmp_path, "train")


@pytest.mark.parametrize("seed", range(5))
def test_an_edit_clashes_in_one_place_and_not_in_another(seed):
    group = edited("The repair took 3 weeks in all.", random.Random(seed))
    scope, original = group.statements[0].text.split(", ")
    found = {verdict: text.split(", ") for verdict, text in partners(group).items()}
    assert found["aligned"] == [scope, "the repair took 21 days in all."]
    assert found["opposed"][0] == scope != found["unrelated"][0]
    assert original != found["opposed"][1] == found["unrelated"][1]


@pytest.mark.parametrize("sentence", ["It took over 3 weeks.", "It took ages.", "Was it in 2019?"])
def test_a_sentence_that_no_edit_would_surely_contradict_is_left_out(sentence):
    assert edited(sentence, random.Random(0)) is None


def test_a_bare_opinion_keeps_its_camp_under_a_reversal_and_is_never_lent(tmp_path):
    row = {"claim": "Build it", "reverse": "Do not", "for": ["We need one"], "agree": ["Yes"]}
    write_lines(tmp_path / "groups/train.jsonl", [row, {"claim": "Tax", "disagree": ["No"]}])
    build, tax = catalogue.read("groups", tmp_path, "train")
    forms = [in_any_form(build, random.Random(seed)) for seed in range(8)]
    assert {form.context: [said.camp for said in form.statements] for form in forms} == {
        "Build it": [FOR, FOR],
        "Do not": [AGAINST, FOR],
    }
    assert not Lender([tax])


def test_opposites_that_satisfy_the_polarity_loss_face_apart():
    point, neutral = torch.full((2, 4), 0.5), torch.tensor([[0.0, 0.0, 9.0]] * 2)
    phase = torch.zeros(2, 1, requires_grad=True)
    optimiser = torch.optim.SGD([phase], lr=1)
    for _ in range(30):
        optimiser.zero_grad()
        losses.polarity_loss(embed(neutral, point, phase), point, torch.tensor([1, -1])).backward()
        optimiser.step()
    x, y = embed(neutral, point, phase).detach()
    assert float(1 - x @ y) == pytest.approx(2, abs=0.01)
