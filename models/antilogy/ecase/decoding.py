"""From the logits of a document's pairs to a graph without cycles."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from antilogy.core.graphs import reached
from antilogy.core.replies import Relation
from antilogy.ecase.outline import Excerpt
from antilogy.ecase.settings import ATTACK, NONE, SUPPORT, EcaseCalibration
from antilogy.ecase.windows import Window
from antilogy.runtime.sequences import Array

MOST_TARGETS = 3


@dataclass(frozen=True)
class Candidates:
    """Every pair that some window scored."""

    sources: Array
    targets: Array
    logits: Array
    """(pairs, 3), averaged over the windows that hold the pair."""

    @classmethod
    def gather(
        cls, windows: Sequence[Window | Excerpt], logits: Sequence[Array], reach: int
    ) -> "Candidates":
        pairs, values = [np.zeros((0, 2), int)], [np.zeros((0, 3))]
        for window, table in zip(windows, logits, strict=True):
            scored = np.argwhere(window.pairs(reach))
            pairs.append(window.members[scored])
            values.append(table[scored[:, 0], scored[:, 1]])
        distinct, which, counts = np.unique(
            np.concatenate(pairs), axis=0, return_inverse=True, return_counts=True
        )
        totals = np.zeros((len(distinct), 3))
        np.add.at(totals, which, np.concatenate(values))
        return cls(distinct[:, 0], distinct[:, 1], totals / counts[:, None])

    def into(self, heads: Collection[int]) -> "Candidates":
        kept = np.isin(self.targets, list(heads))
        return Candidates(self.sources[kept], self.targets[kept], self.logits[kept])


def thesis_shares(windows: Sequence[Window | Excerpt], logits: Sequence[Array]) -> dict[int, float]:
    """The probability that each proposition is a thesis, which is learnt as a link to itself."""
    margins: dict[int, list[float]] = defaultdict(list)
    for window, table in zip(windows, logits, strict=True):
        own = table[..., SUPPORT].diagonal() - table[..., NONE].diagonal()
        for member, margin in zip(window.members.tolist(), own, strict=False):
            margins[member].append(margin)
    return {member: float(1 + np.tanh(np.mean(seen) / 2)) / 2 for member, seen in margins.items()}


def link_shares(
    candidates: Candidates, calibration: EcaseCalibration, *, competition: bool, heads_given: bool
) -> Array:
    """(pairs, 2): the probabilities of support and of attack."""
    margins = candidates.logits[:, [SUPPORT, ATTACK]] - candidates.logits[:, [NONE]]
    bias = np.array([calibration.support_bias, calibration.attack_bias])
    log_odds = margins / calibration.temperature + bias + calibration.head_bias * heads_given
    odds = np.exp(log_odds.clip(-25, 25))
    total = odds.sum(-1)
    if not competition:
        alone: Array = odds / (1 + total[:, None])
        return alone
    shares: Array = odds / (1 + _summed_by(candidates.sources, total))[:, None]
    if heads_given:
        # Condition on what the caller knows: each head has at least one source.
        unlinked = _summed_by(candidates.targets, np.log1p(-shares.sum(-1)))
        shares = shares / -np.expm1(unlinked)[:, None]
    return shares.clip(0, 1)


def _summed_by(keys: Array, values: Array) -> Array:
    """For each entry, the sum of the values that share its key."""
    sums: Array = np.bincount(keys, weights=values)[keys]
    return sums


def relations(candidates: Candidates, shares: Array, least: tuple[float, float]) -> list[Relation]:
    """The pairs whose likelier type reaches its threshold, less any that would close a cycle."""
    attacks, best = shares.argmax(-1), shares.max(-1)
    found = (
        Relation(
            source=int(candidates.sources[index]),
            target=int(candidates.targets[index]),
            type="attack" if attacks[index] else "support",
            probability=float(best[index]),
        )
        for index in np.flatnonzero(best >= np.array(least)[attacks])
    )
    return acyclic(found)


def acyclic(found: Iterable[Relation]) -> list[Relation]:
    """The likeliest are kept first. They come back in the document's order."""
    kept = []
    targets: dict[int, list[int]] = defaultdict(list)
    for relation in sorted(found, key=lambda relation: -relation.probability):
        source, target = relation.source, relation.target
        if len(targets[source]) < MOST_TARGETS and source not in reached(target, targets):
            targets[source].append(target)
            kept.append(relation)
    return sorted(kept, key=lambda relation: (relation.source, relation.target))
