"""How each class changes from one model to another, and whether chance explains that."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from scipy.stats import binom

from antilogy.training.judging.marks import Marks


class Change(NamedTuple):
    examples: int
    before: float
    after: float
    """With `before`, the mean mark out of 100."""
    better: int
    worse: int
    """With `better`, a count of examples."""

    @property
    def loss(self) -> float:
        return self.before - self.after

    @property
    def chance_of_gain(self) -> float:
        """Of doing this well, if each changed answer were a coin's toss: a one-sided sign test."""
        return float(binom.cdf(self.worse, self.better + self.worse, 0.5))

    @property
    def chance_of_loss(self) -> float:
        return float(binom.cdf(self.better, self.better + self.worse, 0.5))


Changes = dict[str, Change]
"""By class."""


def changes(before: Sequence[Marks], after: Sequence[Marks]) -> Changes:
    """Both are the marks of the same examples."""
    paired = defaultdict(list)
    for old, new in zip(before, after, strict=True):
        for name in filter(new.__contains__, old):
            paired[name].append((old[name], new[name]))
    return {
        name: Change(
            examples=len(pairs),
            before=100 * fmean(old for old, _ in pairs),
            after=100 * fmean(new for _, new in pairs),
            better=sum(new > old for old, new in pairs),
            worse=sum(new < old for old, new in pairs),
        )
        for name, pairs in paired.items()
    }
