"""Each expected value is worked out from the equation, on vectors whose angles are plain to see."""

from math import e, exp, log, pi, sqrt

import numpy as np
import pytest
import torch
from torch import tensor

from antilogy.doge.verdicts import verdict_shares
from antilogy.training.doge import losses as doge
from antilogy.training.ecase import losses as ecase

EAST, NORTH, WEST, NORTH_EAST = tensor([[[2.0, 0]], [[0, 3]], [[-1, 0]], [[1, 1]]])


def near(value):
    return pytest.approx(value, abs=1e-4)


def test_gamma_is_the_angle():
    assert doge.gamma(EAST, NORTH).item() == near(pi / 2)
    assert doge.gamma(WEST, NORTH_EAST).item() == near(3 * pi / 4)


def test_gamma_as_printed_cannot_tell_opposite_from_identical():
    assert [doge.gamma(EAST, each, printed=True).item() for each in (EAST, WEST)] == near([1, 1])
    # (1, 0) and (i, 1) in two complex dimensions: |-i| / √2.
    a, b = tensor([1.0, 0, 0, 0]), tensor([0.0, 1, 1, 0])
    assert doge.gamma(a, b, printed=True).item() == near(1 / sqrt(2))


@pytest.mark.parametrize("other", [EAST, WEST])
def test_gamma_has_a_gradient_at_its_ends(other):
    vector = EAST.clone().requires_grad_()
    doge.gamma(vector, other).sum().backward()
    assert vector.grad.isfinite().all()


def test_dichotomous_loss():
    # X to Y is 135°. W is 45° from X and 90° from Y.
    loss = doge.dichotomous_loss(NORTH_EAST, WEST, NORTH, temperature=0.5)
    assert loss.item() == near(log(1 + exp(-pi)) + log(1 + exp(-pi / 2)))


def test_contrastive_loss_leaves_out_a_pairs_own_neutral():
    # X to Y is 2. The one foreign neutral is 1 from each.
    neutrals, others = torch.cat([NORTH, NORTH_EAST]), tensor([[True, False]])
    loss = doge.contrastive_loss(EAST, WEST, neutrals, others, temperature=0.5)
    assert loss.item() == near(-2 * log(e**4 / (e**4 + e**2)))


def test_side_and_point_losses():
    a, b = torch.cat([EAST, EAST]), tensor([[0.6, 0.8], [0, 1]])
    same = tensor([True, False])
    assert doge.side_loss(a, b, same).item() == near(-(log(0.8) + log(0.5)) / 2)
    assert doge.point_loss(a, b, same).item() == near((log(1 + exp(-0.8)) + log(1 + exp(-4))) / 2)


@pytest.mark.parametrize(("verdict", "share"), [(0, 0.49), (1, 0.33), (2, 0.18)])
def test_verdict_loss_is_the_served_probability(verdict, share):
    # The sides are opposite with 0.38, the same with 0.26, and decide half of the time.
    logits = np.log([[[0.6, 0.2, 0.2]], [[0.25, 0.55, 0.2]], [[0.2, 0.3, 0.5]]])
    assert doge.verdict_loss(*tensor(logits), tensor([verdict])).item() == near(-log(share))
    assert verdict_shares(*np.exp(logits))[0, verdict] == near(share)


# Proposition 1 supports 0. Every pair has the odds 4 : 3 : 1 for none, support and attack.
LOGITS = tensor([4.0, 3, 1]).log().expand(3, 3, 3)
LABELS = tensor([[0, 0, 0], [1, 0, 0], [0, 0, 0]])
SCORED = ~torch.eye(3, dtype=torch.bool)


def test_relation_loss():
    assert ecase.relation_loss(LOGITS, LABELS, SCORED).item() == near(-5 * log(4 / 8) - log(3 / 8))


def test_a_corpus_without_attacks_does_not_punish_them():
    loss = ecase.relation_loss(ecase.without_attacks(LOGITS), LABELS, SCORED)
    assert loss.item() == near(-5 * log(5 / 8) - log(3 / 8))


def test_selection_loss():
    # Each source chooses among none (4) and two targets (3 + 1 each).
    loss = ecase.selection_loss(LOGITS, LABELS, SCORED)
    assert loss.item() == near(-2 * log(4 / 12) - log(3 / 12))


def test_similarity_loss():
    vectors, positions = tensor([[1.0, 0], [0.6, 0.8], [0, 1]]), tensor([0, 10, 50])
    linked, apart, neighbours = 1 - exp(0.1 - 1) * 0.6, 1, 1 + exp(-0.4) * 0.8
    loss = ecase.similarity_loss(vectors, LABELS, SCORED, positions, 100)
    assert loss.item() == near(2 * (linked + apart + neighbours))
