"""The classifier of a result's learned layer."""

from collections.abc import Sequence

import numpy as np

from antilogy.analyses.learning.features import Features, sizes, wording_cosines
from antilogy.analyses.learning.lessons import Classes, Clues, Lesson
from antilogy.analyses.learning.regression import Regression
from antilogy.analyses.vectors import dequantised_rows
from antilogy.core.batching import batches
from antilogy.core.records import Fields
from antilogy.core.text import storable
from antilogy.runtime.numerics import softmax, unit
from antilogy.runtime.sequences import Array
from antilogy.store.rows import BATCH_ROWS, EncodedRow
from antilogy.text.own_words import own_words

SAMPLE = 2000
"""How many of a job's rows show what is usual in it."""
_MEMBER_SCORE, _TEMPERATURE = 0.3, 0.1
# Chosen by adding a theme from five rows, among those that the benchmark does not score.
_BACKGROUND_ROWS, _BACKGROUND_WEIGHT = 100, 0.03


class RowFeatures:
    """`Features` of stored rows, fitted to a sample of them."""

    def __init__(self, sample: Sequence[EncodedRow]) -> None:
        self._width = max((len(vector or b"") for _, vector in sample), default=0)
        read = self._read(sample)
        self._features = Features(*read)
        self.sample = self._features.of(*read)

    def of(self, rows: Sequence[EncodedRow]) -> Array:
        blocks = [self._features.of(*self._read(block)) for block in batches(rows, BATCH_ROWS)]
        return blocks[0] if len(blocks) == 1 else np.concatenate([self.sample[:0], *blocks])

    def of_texts(self, texts: Sequence[str]) -> Array:
        """By their wording alone, since only a worker has the encoder."""
        return self._features.of(texts, np.zeros((len(texts), self._width), np.float32))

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
        self._names = self._features.of_texts(classes.names)
        rows = [row for row, _ in taught]
        members = classes.answered([row for row, _ in sample])
        self._targets = classes.targets(rows, [lesson.labels for lesson in lessons])
        is_new = (members.sum(0) == 0) & (self._targets > 0).any(0)
        background, lacking = _background(sample, is_new)
        fitted = [*taught, *background]
        features = self._features.of(fitted)
        weights = [lesson.weight for lesson in lessons] + [_BACKGROUND_WEIGHT] * len(background)
        self._regression = Regression(
            features, np.r_[self._targets, lacking], np.array(weights, np.float32), classes.trust
        )
        # Each class's centre is first that of the model's rows, and then that of the learned ones.
        for _ in range(2):
            self._centres = unit(members.T @ self._features.sample)
            left_out = self._regression.fit(self._guesses(fitted, features))
            scores = self._scores(sample, self._features.sample)
            members = scores.clip(0, 1) * (scores > _MEMBER_SCORE)
        self._left_out = {row.number: own for row, own in zip(rows, left_out, strict=False)}

    def labels(self, rows: Sequence[EncodedRow]) -> list[Fields]:
        """A labelled row gets what the other lessons say of it, so that an audit can draw it."""
        scores = self._scores(rows, self._features.of(rows))
        for position, (row, _) in enumerate(rows):
            if row.number in self._left_out:
                scores[position] = self._left_out[row.number]
        return self._classes.labels(scores)

    def teaching_order(self, candidates: Sequence[EncodedRow], count: int) -> list[int]:
        """Their numbers. Only the first `count` are chosen to be unlike each other."""
        features = self._features.of(candidates)
        taught = (self._targets > 0).sum(0)
        importance = self._classes.importance(self._scores(candidates, features), taught)
        order = self._regression.most_informative(features, importance, count)
        return [candidates[position].row.number for position in order]

    def _scores(self, rows: Sequence[EncodedRow], features: Array) -> Array:
        return self._regression.scores(features, self._guesses(rows, features))

    def _guesses(self, rows: Sequence[EncodedRow], features: Array) -> Array:
        clues = Clues(
            answered=self._classes.answered([row for row, _ in rows]),
            resembled=softmax(features @ self._centres.T / sizes(features) / _TEMPERATURE),
            naming=wording_cosines(features, self._names),
        )
        return self._classes.guesses(clues, sizes(features))


def _background(sample: Sequence[EncodedRow], is_new: Array) -> tuple[Sequence[EncodedRow], Array]:
    """Ordinary rows, with targets which say that they lack each class that the model never gives.

    A theme that was just added has labels for it and none against, and so would spread too far.
    """
    rows = sample[:: 1 + len(sample) // _BACKGROUND_ROWS] if is_new.any() else []
    return rows, np.tile(np.where(is_new, 0, np.nan), (len(rows), 1)).astype(np.float32)
