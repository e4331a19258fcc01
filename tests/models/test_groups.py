from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import hypergeom

from antilogy.analyses.groups import differences, fisher, ordered
from antilogy.core.provenance import Provenance


def found(groupings, themes=1, questions=()):
    summary = {"themes": [{"id": id} for id in range(themes)]}
    return differences(groupings, summary, Provenance(questions=list(questions)))


def wards(**groups):
    return {"Ward": {name: Counter({0: n, "size": size}) for name, (n, size) in groups.items()}}


@settings(deadline=None)
@given(st.lists(st.integers(0, 300), min_size=4, max_size=4).filter(any))
def test_fishers_test_agrees_with_scipy(cells):
    count, size, marked, total = cells[0], cells[0] + cells[1], cells[0] + cells[2], sum(cells)
    chances = hypergeom(total, marked, size)
    tail = chances.cdf(count) if count * total < size * marked else chances.sf(count - 1)
    assert fisher(count, size, marked, total) == pytest.approx(min(1, 2 * tail))


def test_two_groups_make_one_difference_and_blanks_none():
    (difference,) = found(wards(North=(5, 100), South=(30, 100), **{"(blank)": (50, 50)}))
    assert (difference.group, difference.share, difference.rest_share) == ("South", 0.3, 0.05)


def test_a_report_of_several_questions_needs_more_proof():
    groups = wards(North=(10, 100), South=(23, 100))
    assert (len(found(groups)), found(groups, questions="abc")) == (1, [])


def test_groups_at_random_seldom_differ():
    rng, shown = np.random.default_rng(0), 0
    raised = rng.random((600, 12)) < np.linspace(0.02, 0.4, 12)
    for _ in range(200):
        groupings = {}
        for column, count in (("Ward", 6), ("Sex", 2)):
            own = rng.integers(count, size=len(raised))
            groupings[column] = {
                str(n): Counter(dict(enumerate(raised[own == n].sum(0).tolist())), size=int(size))
                for n, size in enumerate(np.bincount(own))
            }
        shown += bool(found(groupings, themes=12))
    assert shown <= 0.07 * 200


def test_the_largest_groups_are_shown_in_natural_order():
    groups = wards(**{"(blank)": (0, 9), "10": (0, 8), "9": (0, 7), "1": (0, 1)})["Ward"]
    assert list(ordered(groups, 3)) == ["9", "10", "(blank)"]
