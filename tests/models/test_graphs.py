from graphlib import TopologicalSorter
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from antilogy.core.graphs import with_roles
from antilogy.core.replies import Proposition
from antilogy.ecase.decoding import MOST_TARGETS, Candidates, link_shares, relations
from antilogy.ecase.settings import EcaseCalibration, EcaseSettings
from antilogy.ecase.windows import Window, windows

lengths = st.lists(st.integers(0, 30), min_size=2, max_size=80)


def settings(**changes):
    return EcaseSettings(max_tokens=64, proposition_tokens=30, **changes)


def candidates(odds):
    """From {(source, target): (odds of support, odds of attack)}."""
    sources, targets = np.array(list(odds)).T
    return Candidates(sources, targets, np.log([(1, *each) for each in odds.values()]))


def shares(found, *, competition=True, heads_given=False):
    return link_shares(found, EcaseCalibration(), competition=competition, heads_given=heads_given)


@given(lengths, st.integers(1, 20), st.sampled_from(["shared", "per-head"]))
def test_windows_fit_and_score_every_pair_of_neighbours(lengths, reach, layout):
    found = windows(lengths, settings(window=reach, layout=layout))
    assert all(sum(lengths[w.start : w.end]) + w.end - w.start + 1 <= 64 for w in found)
    scored = {tuple(pair + w.start) for w in found for pair in np.argwhere(w.pairs(reach))}
    assert all({(i, i + 1), (i + 1, i)} <= scored for i in range(len(lengths) - 1))
    assert all(0 < abs(source - target) <= reach for source, target in scored)


def test_the_papers_layout_has_two_windows_for_a_head():
    found = windows([1] * 9, settings(window=2, layout="per-head"), heads=[4])
    assert found == [Window(2, 5, 4), Window(4, 7, 4)]


def test_a_pair_in_two_windows_gets_their_mean():
    tables = [np.full((3, 3, 3), 2.0), np.full((3, 3, 3), 4.0)]
    found = Candidates.gather([Window(0, 3), Window(1, 4)], tables, 1)
    logits = dict(
        zip(zip(found.sources, found.targets, strict=True), found.logits[:, 0], strict=True)
    )
    assert logits == {(0, 1): 2, (1, 0): 2, (1, 2): 3, (2, 1): 3, (2, 3): 4, (3, 2): 4}


def test_a_sources_targets_compete():
    found = candidates({(0, 1): (4, 1), (0, 2): (3, 1)})
    assert shares(found) == pytest.approx(np.array([[4, 1], [3, 1]]) / 10)
    assert shares(found, competition=False) == pytest.approx(np.array([[4 / 6, 1 / 6], [0.6, 0.2]]))


def test_a_given_head_has_a_source_as_brute_force_says():
    found = candidates({(1, 0): (0.2, 0.1), (2, 0): (0.5, 0.3), (3, 0): (0.1, 0.1)})
    odds, expected = np.exp(found.logits), np.zeros((3, 3))
    for choice in filter(any, product(range(3), repeat=3)):
        expected[range(3), choice] += odds[range(3), choice].prod()
    expected /= expected.sum(-1, keepdims=True)
    assert shares(found, heads_given=True) == pytest.approx(expected[:, 1:])


def test_the_weakest_link_of_a_cycle_goes():
    found = candidates({(0, 1): (9, 1), (1, 2): (1, 8), (2, 0): (7, 1)})
    links = relations(found, shares(found), (0.5, 0.5))
    assert [(r.source, r.target, r.type) for r in links] == [(0, 1, "support"), (1, 2, "attack")]
    blank = {"start": 0, "end": 1, "text": "a", "role": "none", "truncated": False}
    found = with_roles([Proposition(id=id, **blank) for id in range(4)], links)
    assert [each.role for each in found] == ["premise", "premise", "claim", "none"]


@given(st.integers(2, 9), st.integers(0, 1000), st.floats(0, 1), st.booleans())
def test_a_graph_has_no_cycle(count, seed, threshold, competition):
    rng = np.random.default_rng(seed)
    found = candidates({pair: rng.lognormal(0, 3, 2) for pair in permutations(range(count), 2)})
    links = relations(found, shares(found, competition=competition), (threshold, threshold))
    graph = {node: [r.target for r in links if r.source == node] for node in range(count)}
    assert len(list(TopologicalSorter(graph).static_order())) == count
    assert max(map(len, graph.values())) <= MOST_TARGETS
    assert all(threshold <= link.probability <= 1 for link in links)
