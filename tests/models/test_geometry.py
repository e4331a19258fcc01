import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from antilogy.core.replies import ModelInfo
from antilogy.doge.model import Doge
from antilogy.doge.network import embed
from antilogy.doge.settings import DogeCalibration, DogeSettings
from antilogy.doge.verdicts import camp_shares, pair_shares, score, stance, verdict_shares
from antilogy.runtime.tokens import Tokenizer
from support import tiny

FOR, AGAINST, NEUTRAL = RESTATES, CONTRADICTS, NEITHER = 30 * np.eye(3)
PLAIN = DogeCalibration()
MODEL = Doge(
    ModelInfo(name="doge", version=1, digest=""),
    Tokenizer(tiny.tokenizer().to_str()),
    DogeSettings(max_tokens=35),
    PLAIN,
)

logits = st.lists(st.floats(-20, 20), min_size=3, max_size=3).map(np.array)
tokens = st.lists(st.integers(5, 9), max_size=60).map(tuple)


def vector(stance_logits, phase=0.0):
    point = torch.tensor([[0.6, 0.8]], dtype=torch.float64)
    return embed(torch.tensor(stance_logits[None]), point, torch.tensor([[phase]]))[0].numpy()


@pytest.mark.parametrize(
    ("other", "expected"), [(vector(FOR), 0), (vector(NEUTRAL), 1), (vector(AGAINST), 2)]
)
def test_a_neutral_lies_between_the_sides(other, expected):
    assert score(vector(FOR), other) == pytest.approx(expected, abs=0.002)


def test_neutral_statements_can_still_be_opposite():
    assert score(vector(NEUTRAL), vector(NEUTRAL, math.pi)) == pytest.approx(2)


@given(logits, st.floats(-10, 10))
def test_embeddings_have_unit_length(stance_logits, phase):
    assert np.linalg.norm(vector(stance_logits, phase)) == pytest.approx(1, abs=1e-5)


def verdicts(x, y, pair):
    camps = (camp_shares({"stance": logits}, PLAIN) for logits in (x, y))
    return verdict_shares(*camps, pair_shares(pair, PLAIN))


@pytest.mark.parametrize(
    ("x", "y", "pair", "expected"),
    [
        (FOR, AGAINST, NEITHER, [1, 0, 0]),
        (AGAINST, AGAINST, NEITHER, [0, 1, 0]),
        (FOR, NEUTRAL, NEITHER, [0, 0, 1]),
        (NEUTRAL, NEUTRAL, NEITHER, [0, 0, 1]),
        (NEUTRAL, NEUTRAL, CONTRADICTS, [1, 0, 0]),
        (NEUTRAL, NEUTRAL, RESTATES, [0, 1, 0]),
    ],
)
def test_verdicts(x, y, pair, expected):
    assert verdicts(x, y, pair) == pytest.approx(expected, abs=1e-6)


@given(logits, logits, logits)
def test_probabilities_sum_to_one_in_either_order(x, y, pair):
    shares = verdicts(x, y, pair)
    assert shares.sum() == pytest.approx(1)
    assert shares.min() >= 0
    assert shares == pytest.approx(verdicts(y, x, pair))
    assert -1 <= stance(camp_shares({"stance": x}, PLAIN)) <= 1


@given(tokens, tokens)
def test_sequences_fit_the_window(x, y):
    assert len(MODEL.in_context(x, y)) <= 35
    assert len(MODEL.side_by_side(x, y)) <= 35
    assert MODEL.side_by_side(x, y) == MODEL.side_by_side(y, x)


@pytest.mark.parametrize(("statement", "kept"), [(10, (10, 20)), (25, (25, 7)), (90, (28, 4))])
def test_the_context_gives_way_before_the_statement(statement, kept):
    ids = MODEL.in_context((7,) * statement, (8,) * 20).ids
    assert (ids.count(7), ids.count(8)) == kept


def test_only_what_seems_off_topic_gets_the_off_topic_bias():
    leaning_for = np.array([[1.0, 0, 0]] * 3)
    outputs = {"stance": leaning_for, "reason": 9 * np.eye(3)}
    shares = camp_shares(outputs, DogeCalibration(off_topic_bias=2))
    assert shares.argmax(-1).tolist() == [0, 2, 0]
