"""Ridge regression on the mistakes of a first guess, and the choice of rows that would help it.

It is read as a Gaussian process: each label is its row's true score plus noise.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from antilogy.core.batching import grouped
from antilogy.runtime.sequences import Array

_NOISE = 0.25
"""The variance of a label of weight 1."""


class Trust(NamedTuple):
    """How much each kind of guess counts before any label, and how far labels may move that."""

    weights: tuple[float, ...]
    variance: float
    class_variance: float
    """Of the factor by which one class's guesses count more or less than the others'."""


class Regression:
    """`guesses` are (rows, classes, kinds). `targets` are (rows, classes), NaN if unknown."""

    def __init__(
        self, features: Array, guesses: Array, targets: Array, weights: Array, trust: Trust
    ) -> None:
        is_known = ~np.isnan(targets)
        alike = grouped((known.tobytes(), column) for column, known in enumerate(is_known.T))
        self._slopes = np.zeros(guesses.shape[1:], np.float32)
        self._coefficients = np.zeros((features.shape[1], targets.shape[1]), np.float32)
        leverages = np.zeros_like(targets)
        for columns in alike.values():
            rows = np.flatnonzero(is_known[:, columns[0]])
            ridge, cells = _Ridge(features[rows], weights[rows]), np.ix_(rows, columns)
            self._slopes[columns] = ridge.slopes(guesses[cells], targets[cells], trust)
            mistakes = targets[cells] - (guesses[cells] * self._slopes[columns]).sum(2)
            self._coefficients[:, columns] = ridge.gain @ mistakes
            leverages[cells] = ridge.leverages[:, None]
        fitted = self.scores(features, guesses)
        self.left_out = (fitted - leverages * np.nan_to_num(targets)) / (1 - leverages)
        """Each labelled row's scores, had its own label been left out."""

    def scores(self, features: Array, guesses: Array) -> Array:
        """(rows, classes)."""
        scores: Array = (guesses * self._slopes).sum(2) + features @ self._coefficients
        return scores


class _Ridge:
    def __init__(self, features: Array, weights: Array) -> None:
        """It inverts a matrix of the rows or of the features, whichever are fewer."""
        self._features, self._precisions = features, weights / np.float32(_NOISE)
        rows, width = features.shape
        if rows <= width:
            covariance = features @ features.T + np.diag(1 / self._precisions)
            self.gain = features.T @ np.linalg.inv(covariance)
        else:
            weighted = features.T * self._precisions
            precision = weighted @ features + np.eye(width, dtype=np.float32)
            self.gain = np.linalg.inv(precision) @ weighted
        self.leverages = np.einsum("rf,fr->r", features, self.gain)

    def slopes(self, guesses: Array, targets: Array, trust: Trust) -> Array:
        """(classes, kinds), by generalised least squares: first for all classes, then for each."""
        flat = guesses.reshape(len(guesses), guesses.shape[1] * guesses.shape[2])
        unexplained = self._precisions[:, None] * (flat - self._features @ (self.gain @ flat))
        whitened, shared = unexplained.reshape(guesses.shape), np.array(trust.weights)
        shared += np.linalg.solve(
            np.einsum("rck,rcl->kl", whitened, guesses) + np.eye(len(shared)) / trust.variance,
            np.einsum("rck,rc->k", whitened, targets - guesses @ shared),
        )
        guessed, whitened = guesses @ shared, whitened @ shared
        evidence = (whitened * guessed).sum(0) + 1 / trust.class_variance
        return np.outer(1 + (whitened * (targets - guessed)).sum(0) / evidence, shared)


def most_informative(
    candidates: Array, importance: Array, labelled: Array, weights: Array, count: int
) -> list[int]:
    """Every candidate's position, given the features of those and of the rows already `labelled`.

    Each of the first `count` is the one whose label would most cut the variance of the important
    rows, once those before it have labels. So it is typical of many, and unlike any that is known.
    """
    explained = (candidates @ _Ridge(labelled, weights).gain) @ (labelled @ candidates.T)
    greedy = _Greedy(candidates @ candidates.T - explained, importance.astype(np.float32))
    first = list(greedy.choose(min(count, len(candidates))))
    return [*first, *(-greedy.gains()).argsort(kind="stable")[: len(candidates) - len(first)]]


class _Greedy:
    def __init__(self, covariance: Array, importance: Array) -> None:
        self._covariance, self._importance = covariance, importance
        self._variances, self._reach = covariance.diagonal().copy(), covariance**2 @ importance
        self._is_chosen = np.zeros(len(importance), bool)

    def gains(self) -> Array:
        gains = self._reach * np.sqrt(self._importance) / (self._variances + _NOISE)
        return np.where(self._is_chosen, -np.inf, gains)

    def choose(self, count: int) -> Iterator[int]:
        """A label takes an outer product off the covariance. Their factors are kept apart."""
        factors = np.zeros((count, len(self._importance)), np.float32)
        for step in range(count):
            best, earlier = int(self.gains().argmax()), factors[:step]
            own = self._covariance[best] - earlier[:, best] @ earlier
            factors[step] = factor = own / np.sqrt(own[best] + _NOISE)
            weighted = self._importance * factor
            spread = self._covariance @ weighted - (earlier @ weighted) @ earlier
            self._reach += factor * (factor * (weighted @ factor) - 2 * spread)
            self._variances -= factor**2
            self._is_chosen[best] = True
            yield best
