"""Compares groups of respondents: their order, and the differences that are more than chance."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from antilogy.analyses.reading import BLANK_GROUP
from antilogy.core.provenance import Provenance
from antilogy.core.records import Fields
from antilogy.core.replies import CAMPS
from antilogy.core.review import Difference
from antilogy.text.ordering import in_natural_order

MOST_GROUPS = 200
_FALSE_ALARMS = 0.05
"""The most reports that may show a difference, where the groups were assigned at random."""
_SMALLEST = 5

Grouping = Mapping[str, Counter[Any]]
"""By a group's name: its `size`, and how many of those are in each camp or theme."""


def ordered(groups: Grouping, most: int | None = None) -> Grouping:
    """The `most` largest, in natural order."""
    largest = heapq.nlargest(most or len(groups), sorted(groups), lambda n: groups[n]["size"])
    names = sorted(in_natural_order(largest), key=lambda name: name == BLANK_GROUP)
    return {name: groups[name] for name in names}


def differences(
    groupings: Mapping[str, Grouping], summary: Fields, provenance: Provenance
) -> list[Difference]:
    """Each group against the rest, in each theme or else each camp, the surest first.

    Holm's correction covers every column, and all of a report's questions share the risk.
    """
    subjects = [theme["id"] for theme in summary["themes"]] if "themes" in summary else [*CAMPS]
    questions = len(provenance.questions) or 1
    tests = [test for item in groupings.items() for test in _tests(*item, subjects)]
    found, corrected = [], 0.0
    for rank, test in enumerate(sorted(tests, key=lambda test: test.p)):
        corrected = max(corrected, test.p * (len(tests) - rank) * questions)
        if corrected > _FALSE_ALARMS:
            break
        found.append(test.model_copy(update={"p": corrected}))
    return found


def _tests(column: str, groups: Grouping, subjects: Sequence[str | int]) -> Iterator[Difference]:
    """Those who left the column blank are no group, and are not among the rest."""
    groups = {name: own for name, own in groups.items() if name != BLANK_GROUP and own["size"]}
    everyone, compared = Counter[Any](), ordered(groups, MOST_GROUPS)
    for counts in groups.values():
        everyone.update(counts)
    for subject in subjects:
        tests = [
            Difference(
                column=column,
                group=name,
                theme=subject if isinstance(subject, int) else None,
                camp=subject if isinstance(subject, str) else None,
                count=counts[subject],
                size=counts["size"],
                share=counts[subject] / counts["size"],
                rest_share=(everyone[subject] - counts[subject]) / rest,
                p=fisher(counts[subject], counts["size"], everyone[subject], everyone["size"]),
            )
            for name, counts in compared.items()
            if min(counts["size"], rest := everyone["size"] - counts["size"]) >= _SMALLEST
            and 0 < everyone[subject] < everyone["size"]
        ]
        # Either of two groups is the other's rest, which makes one comparison.
        yield from heapq.nlargest(1, tests, lambda test: test.share) if len(groups) == 2 else tests


def fisher(count: int, size: int, marked: int, total: int) -> float:
    """Fisher's exact test of `count` marked rows in a group of `size`: twice the nearer tail."""
    if count * total < size * marked:
        count, marked = size - count, total - marked
    unmarked = total - marked
    term = math.exp(
        _log_ways(marked, count) + _log_ways(unmarked, size - count) - _log_ways(total, size)
    )
    tail = 0.0
    while tail + term > tail:
        tail += term
        term *= (marked - count) * (size - count) / (count + 1) / (unmarked - size + count + 1)
        count += 1
    return min(1.0, 2 * tail)


def _log_ways(total: int, chosen: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)
