"""Each expected value is counted out from the definition."""

from collections import Counter

import numpy as np
import pytest

from antilogy.core.replies import Proposition, Relation, StructureReply
from antilogy.core.text import joined
from antilogy.doge.settings import AGAINST, FOR, NEUTRAL
from antilogy.ecase.settings import ATTACK, NONE, SUPPORT
from antilogy.training.corpora.examples import Document, Group, Link, Statement
from antilogy.training.doge import metrics as doge
from antilogy.training.doge import trainee
from antilogy.training.ecase import metrics as ecase
from antilogy.training.evaluation import structure
from antilogy.training.evaluation.figures import bootstrap, percentage


def at(*degrees):
    return np.stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], -1)


def document(propositions, *links):
    text, spans = joined(list(propositions))
    return Document(text, tuple(spans), tuple(Link(*link) for link in links))


def said(*links):
    return [Relation(source=s, target=t, type=kind, probability=1) for s, t, kind in links]


def test_opposition_auc_and_oppo_angle():
    # The same-side pair is 120° apart, and the opposite ones 180° and 60°.
    pairs = doge.pair_scores(at(0, 120, 180, 90), np.array([FOR, FOR, AGAINST, NEUTRAL]))
    assert pairs == pytest.approx(np.array([[1.5, 0], [2, 1], [0.5, 1]]))
    assert doge.opposition_auc(pairs) == 50
    assert doge.oppo_angle(pairs) == pytest.approx(125)


def test_a_tie_counts_a_half():
    assert doge.opposition_auc(np.array([[1, 0], [1, 1], [2, 1]])) == 75


def test_a_context_with_one_side_gives_no_pairs():
    assert len(doge.pair_scores(at(0, 10), np.array([FOR, FOR]))) == 0


def test_dcf():
    # X and Y are 90° apart. W is between them, near X only, near X only, and far from both.
    x, y, w = at(0, 0, 0, 0), at(90, 90, 90, 90), at(45, -30, -10, 225)
    assert doge.dcf(x, y, w).tolist() == [25, 75, 25]


def test_stance_accuracy_leaves_neutrals_out():
    hits = doge.stance_hits(np.array([0.2, 0.2, -1, 1]), np.array([FOR, AGAINST, AGAINST, NEUTRAL]))
    assert hits.tolist() == [True, False, True]


def test_calibration_error_and_mean_recall():
    shares = np.array([[0.95, 0.05, 0], [0.95, 0, 0.05], [0.2, 0.65, 0.15], [0, 0, 1]])
    true = np.array([0, 1, 1, 2])
    # The top bin claims 2.9 right and has 2. The seventh claims 0.65 and has 1.
    assert doge.calibration_error(shares, true) == pytest.approx((0.9 + 0.35) / 4)
    assert doge.mean_recall(shares, true) == pytest.approx(100 * (1 + 0.5 + 1) / 3)


def test_an_even_mix_borrows_a_neutral_from_another_context():
    camps = [FOR, FOR, FOR, AGAINST]
    groups = [Group(c, tuple(Statement(f"{c}{i}", k) for i, k in enumerate(camps))) for c in "ab"]
    mix, _ = doge.even_mix(groups, 2)
    assert Counter(q.verdict for q in mix) == {"opposed": 2, "aligned": 2, "unrelated": 2}
    assert all(q.y.startswith("b") == (q.verdict == "unrelated") for q in mix)


TRUE = document("abcd", (1, 0, "support"), (2, 0, "support"), (3, 0, "attack"))
SAID = said((1, 0, "support"), (3, 0, "support"), (2, 1, "support"))


def test_all_pairs_f1():
    counts = ecase.all_pairs(TRUE, SAID)
    assert counts.tolist() == [[8, 1, 0], [1, 1, 0], [0, 1, 0]]
    assert [ecase.f1(counts, kind) for kind in (SUPPORT, ATTACK)] == [40, 0]
    assert ecase.f1(counts, NONE) == pytest.approx(100 * 16 / 18)
    assert ecase.f1(counts, SUPPORT, ATTACK) == pytest.approx(100 * 2 / 6)
    # With attack as no relation, 10 pairs are that, 9 are said to be, and 8 agree.
    assert ecase.macro_f1(counts) == pytest.approx((40 + 100 * 16 / 19) / 2)


def test_head_given_counts_only_pairs_into_heads():
    assert ecase.head_given(TRUE, SAID).tolist() == [[0, 0, 0], [1, 1, 0], [0, 1, 0]]


def test_a_far_link_is_missed_over_all_pairs_and_left_out_given_heads():
    far = document("a" * 30, (25, 0, "support"))
    assert ecase.all_pairs(far, [])[SUPPORT].sum() == 1
    assert ecase.head_given(far, []).tolist() == [[20, 0, 0], [0, 0, 0], [0, 0, 0]]


def test_raw_units_are_matched_by_overlap():
    true = document(["aaaa", "bbbb", "cccc"], (1, 0, "support"), (2, 0, "support"))
    units = [
        Proposition(id=i, start=start, end=end, text="", role="none", truncated=False)
        for i, (start, end) in enumerate([(0, 6), (6, 9), (10, 12), (12, 14)])
    ]
    links = said((1, 0, "support"), (3, 2, "support"))
    reply = StructureReply.model_construct(propositions=units, relations=links)
    assert ecase.f1(structure.matched_by_overlap(true, reply), SUPPORT) == 50


def test_f1_by_distance_and_by_marker():
    true = document(["a", "because b", "c"], (1, 0, "support"), (2, 0, "support"))
    graphs = [structure.Graphs(true, said((1, 0, "support")), [])]
    assert list(structure.f1_by_distance(graphs).values())[:2] == [100, 0]
    assert structure.f1_by_marker(graphs) == {"with a marker": 100, "without": 0}


def test_the_bootstrap_resamples_whole_units():
    assert bootstrap("", [np.ones(500), np.zeros(500)], percentage)[1:] == (50, 0, 100)
    _, _, low, high = bootstrap("", list(np.arange(400)[:, None] % 2), percentage)
    assert (low, high) == pytest.approx((50 - 4.9, 50 + 4.9), abs=1)  # 1.96 × 50 / √400


def test_macro_f1_is_over_the_camps_that_occur():
    assert doge.macro_f1(np.array([0, 2, 1, 1]), np.array([0, 0, 1, 1])) == pytest.approx(250 / 3)


def test_an_overconfident_model_gets_a_temperature_above_one():
    logits, true = np.tile(np.float32([8, 0, 0]), (4, 1)), np.array([0, 0, 1, 2])
    # The best fit gives the first camp a half and the second a quarter, which needs 8 / ln 2.
    calibration = trainee._calibrate([trainee._Camps({"stance": logits}, true)], [])
    assert calibration.stance_temperature == 5  # The bound.
