"""The camps, as the classes that a result learns."""

from collections.abc import Hashable, Sequence

import numpy as np

from antilogy.analyses.learning.lessons import Clues
from antilogy.analyses.learning.regression import Trust
from antilogy.analyses.polarization.estimates import probabilities
from antilogy.core.records import Fields
from antilogy.core.replies import CAMPS
from antilogy.runtime.sequences import Array
from antilogy.store.rows import StoredRow

_EVEN = np.float32(1 / len(CAMPS))
_LEAST_PROBABILITY = 0.01
_SOFTENING = 0.6  # Chosen on `checks/reviews`, and on `checks/consultation` as one job.


class CampClasses:
    """A score is a camp's probability less a third."""

    field = "camp"
    names: Sequence[str] = ()
    trust = Trust((1.0, 0.5), variance=0.05, class_variance=1e-6, noise=0.25)

    def targets(self, rows: Sequence[StoredRow], labels: Sequence[Fields]) -> Array:
        positions = [CAMPS.index(label["camp"]) for label in labels]
        targets: Array = np.eye(len(CAMPS), dtype=np.float32)[positions] - _EVEN
        return targets

    def answered(self, rows: Sequence[StoredRow]) -> Array:
        found = (probabilities(row.model) for row in rows)
        lines = [[own[camp] for camp in CAMPS] for own in found]
        return np.array(lines, np.float32).reshape(len(rows), len(CAMPS))

    def guesses(self, clues: Clues, sizes: Array) -> Array:
        """The model's probabilities, softened so that labels can move them, and the resemblance."""
        softened = clues.answered.clip(0) ** _SOFTENING
        kinds = [softened / softened.sum(1, keepdims=True), clues.resembled]
        return np.stack(kinds, axis=2, dtype=np.float32) - _EVEN

    def labels(self, scores: Array) -> list[Fields]:
        shares = _shares(scores)
        stances = shares[:, CAMPS.index("for")] - shares[:, CAMPS.index("against")]
        columns = (scores.argmax(1), stances.round(4), shares.max(1).round(4))
        return [
            {"camp": CAMPS[best], "stance": stance, "confidence": confidence}
            for best, stance, confidence in zip(*(c.tolist() for c in columns), strict=True)
        ]

    def importance(self, scores: Array, taught: Array) -> Array:
        doubt: Array = 1 - _shares(scores).max(1)
        return doubt

    def named_by(self, tags: Sequence[str]) -> set[Hashable]:
        return {camp for camp in CAMPS if f"camp={camp}" in tags}


def _shares(scores: Array) -> Array:
    clipped = (scores.astype(np.float64) + _EVEN).clip(_LEAST_PROBABILITY)
    shares: Array = clipped / clipped.sum(1, keepdims=True)
    return shares
