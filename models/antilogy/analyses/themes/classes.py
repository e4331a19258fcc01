"""The themes, as the classes that a result learns."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from antilogy.analyses.learning.lessons import Clues
from antilogy.analyses.learning.regression import Trust
from antilogy.analyses.themes.tree import ThemeTree
from antilogy.core.records import Fields
from antilogy.runtime.sequences import Array
from antilogy.store.rows import StoredRow

# Chosen on the rows of `checks/patients` and `checks/themes` that the benchmark does not score.
_LEAST_SCORE = 0.33  # What a theme needs, unless it is the row's best.
_NONE_WEIGHT = 0.5  # A user's theme must beat this much of a row's score for having none.
_NAMING_RANGE = (0.03, 0.2)  # The cosines from which a row may use a name, and surely does.
_DOUBT_WIDTH, _LEAST_IMPORTANCE = 0.15, 0.5


class ThemeClasses:
    """The last class is that of rows with no theme. A parent's rows are those of no sub-theme."""

    field = "themes"
    trust = Trust((0.35, 0.1, 0.25, 0.15), variance=0.3, class_variance=1.0, noise=0.4)

    def __init__(self, tree: ThemeTree) -> None:
        self._tree, self._ids = tree, list(tree.parents)
        self._columns = {id: column for column, id in enumerate(self._ids)}
        self.names: Sequence[str] = [*map(tree.wording, self._ids), ""]
        # A found theme already has the rows that resemble it, and the rest hold the missed themes.
        self._none_weights = np.where([*map(tree.is_found, self._ids)], 1, _NONE_WEIGHT)

    def targets(self, rows: Sequence[StoredRow], labels: Sequence[Fields]) -> Array:
        tree, targets = self._tree, self._zeros(rows)
        added = [id for id in self._ids if tree.themes[id].get("added")]
        for line, row, own in zip(targets, rows, labels, strict=True):
            line[[self._columns[id] for id in added if id >= tree.known_to(own)]] = np.nan
            ids = tree.narrowest(tree.divided(row, own)["themes"])
            line[[self._columns[id] for id in ids] or -1] = 1
        return targets

    def answered(self, rows: Sequence[StoredRow]) -> Array:
        homes, answered = self._tree.homes, self._zeros(rows)
        for position, row in enumerate(rows):
            for mention in self._tree.model_mentions(row):
                if (id := mention["id"]) in homes:
                    cell = position, self._columns[homes[id]]
                    answered[cell] = max(answered[cell], mention["probability"], 1e-4)
        answered[:, -1] = ~answered.any(1)
        return answered

    def guesses(self, clues: Clues, sizes: Array) -> Array:
        """The model's themes, how sure it was, those that a row resembles, and those it names."""
        named = np.interp(clues.naming, _NAMING_RANGE, (0, 1))
        kinds = [clues.answered > 0, clues.answered, clues.resembled, named]
        return np.stack(kinds, axis=2, dtype=np.float32) * sizes[:, :, None]

    def labels(self, scores: Array) -> list[Fields]:
        own, none = scores[:, :-1], scores[:, -1:]
        least = own.max(1, keepdims=True, initial=-np.inf).clip(max=_LEAST_SCORE)
        is_chosen = (own >= least) & (own >= self._none_weights * none)
        found: list[list[tuple[float, int]]] = [[] for _ in scores]
        positions, columns = is_chosen.nonzero()
        chosen = scores[positions, columns].astype(np.float64).clip(0.01, 1).round(2)
        for position, column, score in zip(positions, columns, chosen.tolist(), strict=True):
            found[position].append((score, self._ids[column]))
        return [self._labels(sorted(own, reverse=True)) for own in found]

    def importance(self, scores: Array, taught: Array) -> Array:
        """Most for a row that is on the edge of a theme that has few labels."""
        nearness = np.exp(-(((scores - _LEAST_SCORE) / _DOUBT_WIDTH) ** 2))
        doubt = nearness @ (1 + taught) ** -0.5
        importance: Array = _LEAST_IMPORTANCE + doubt / max(doubt.mean(), 1e-9)
        return importance

    def named_by(self, tags: Sequence[str]) -> set[Hashable]:
        return {*self._tree.shown(tagged_ids(tags))}

    def _labels(self, chosen: Sequence[tuple[float, int]]) -> Fields:
        probabilities = [score for score, _ in chosen]
        return self._tree.label(id for _, id in chosen) | {"probabilities": probabilities}

    def _zeros(self, rows: Sequence[StoredRow]) -> Array:
        return np.zeros((len(rows), len(self._ids) + 1), np.float32)


def tagged_ids(tags: Iterable[str]) -> list[int]:
    return [int(tag.removeprefix("theme=")) for tag in tags if tag.startswith("theme=")]
