"""The classifier of a result's learned layer."""

from collections.abc import Sequence

import numpy as np

from antilogy.analyses.learning.features import Features
from antilogy.analyses.learning.lessons import Classes, Lesson
from antilogy.analyses.learning.regression import Regression, most_informative
from antilogy.analyses.vectors import dequantised_rows
from antilogy.core.batching import batches
from antilogy.core.records import Fields
from antilogy.core.text import storable
from antilogy.runtime.numerics import unit
from antilogy.runtime.sequences import Array
from antilogy.store.rows import BATCH_ROWS, EncodedRow
from antilogy.text.own_words import own_words

SAMPLE = 2000
"""How many of a job's rows show what is usual in it."""


class RowFeatures:
    """`Features` of stored rows, fitted to a sample of them."""

    def __init__(self, sample: Sequence[EncodedRow]) -> None:
        self._width = max((len(vector or b"") for _, vector in sample), default=0)
        read = self._read(sample)
        self._features = Features(*read)
        self.sample = self._features.of(*read)

    def of(self, rows: Sequence[EncodedRow]) -> Array:
        blocks = (self._features.of(*self._read(block)) for block in batches(rows, BATCH_ROWS))
        return np.concatenate([self.sample[:0], *blocks])

    def of_text(self, text: str) -> Array:
        """By its wording alone, since only a worker has the encoder."""
        features: Array = self._features.of([text], np.zeros((1, self._width), np.float32))[0]
        return features

    def _read(self, rows: Sequence[EncodedRow]) -> tuple[list[str], Array]:
        texts = [own_words(storable(row.sent)) for row, _ in rows]
        return texts, dequantised_rows([vector for _, vector in rows], self._width)


class Classifier:
    """It starts from the model's answers, and moves them as far as the lessons bear out."""

    def __init__(
        self,
        classes: Classes,
        sample: Sequence[EncodedRow],
        taught: Sequence[EncodedRow],
        lessons: Sequence[Lesson],
    ) -> None:
        """`taught` has the row of each lesson."""
        self._classes, self._features = classes, RowFeatures(sample)
        self._taught, rows = self._features.of(taught), [row for row, _ in taught]
        self._weights = np.array([lesson.weight for lesson in lessons], np.float32)
        self._targets = classes.targets(rows, [lesson.labels for lesson in lessons])
        self._places = {row.number: place for place, row in enumerate(rows)}
        answered = classes.answered([row for row, _ in sample])
        self._centres = unit(answered.T @ self._features.sample)
        guesses = self._guesses(taught, self._taught)
        self._regression = Regression(
            self._taught, guesses, self._targets, self._weights, classes.trust
        )

    def labels(self, rows: Sequence[EncodedRow]) -> list[Fields]:
        """A labelled row gets what the other lessons say of it, so that an audit can draw it."""
        scores = self._scores(rows, self._features.of(rows))
        for position, (row, _) in enumerate(rows):
            if row.number in self._places:
                scores[position] = self._regression.left_out[self._places[row.number]]
        return self._classes.labels(scores)

    def teaching_order(self, candidates: Sequence[EncodedRow], count: int) -> list[int]:
        """Their numbers. Only the first `count` are chosen to be unlike each other."""
        features = self._features.of(candidates)
        taught = (self._targets > 0).sum(0)
        importance = self._classes.importance(self._scores(candidates, features), taught)
        order = most_informative(features, importance, self._taught, self._weights, count)
        return [candidates[position].row.number for position in order]

    def _scores(self, rows: Sequence[EncodedRow], features: Array) -> Array:
        return self._regression.scores(features, self._guesses(rows, features))

    def _guesses(self, rows: Sequence[EncodedRow], features: Array) -> Array:
        answered = self._classes.answered([row for row, _ in rows])
        return self._classes.guesses(answered, features @ self._centres.T)
