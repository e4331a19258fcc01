"""Ridge regression on the mistakes of a first guess, and the choice of rows that would help it.

It is read as a Gaussian process: each label is its row's true score plus noise.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from antilogy.core.batching import grouped
from antilogy.runtime.sequences import Array


class Trust(NamedTuple):
    """How much each kind of guess counts before any label, and how far labels may move that."""

    weights: tuple[float, ...]
    variance: float
    class_variance: float
    """Of the factor by which one class's guesses count more or less than the others'."""
    noise: float
    """The variance of a label of weight 1."""


class Regression:
    """`targets` are (rows, classes), and NaN where unknown. Guesses are (rows, classes, kinds)."""

    def __init__(self, features: Array, targets: Array, weights: Array, trust: Trust) -> None:
        self._features, self._targets, self._trust = features, targets, trust
        self._precisions, is_known = weights / np.float32(trust.noise), ~np.isnan(targets)
        self._slopes = np.zeros((targets.shape[1], len(trust.weights)), np.float32)
        self._coefficients = np.zeros((features.shape[1], targets.shape[1]), np.float32)
        self._ridges = []
        for columns in grouped((own.tobytes(), n) for n, own in enumerate(is_known.T)).values():
            rows = np.flatnonzero(is_known[:, columns[0]])
            self._ridges.append((rows, columns, _Ridge(features[rows], self._precisions[rows])))

    def fit(self, guesses: Array) -> Array:
        """Gives each labelled row's scores, had its own label been left out."""
        leverages = np.zeros_like(self._targets)
        for rows, columns, ridge in self._ridges:
            cells = np.ix_(rows, np.asarray(columns))
            own, targets = guesses[cells], self._targets[cells]
            self._slopes[columns] = slopes = ridge.slopes(own, targets, self._trust)
            self._coefficients[:, columns] = ridge.gain @ (targets - (own * slopes).sum(2))
            leverages[cells] = ridge.leverages[:, None]
        fitted = self.scores(self._features, guesses)
        left_out: Array = (fitted - leverages * np.nan_to_num(self._targets)) / (1 - leverages)
        return left_out

    def scores(self, features: Array, guesses: Array) -> Array:
        """(rows, classes)."""
        scores: Array = (guesses * self._slopes).sum(2) + features @ self._coefficients
        return scores

    def most_informative(self, candidates: Array, importance: Array, count: int) -> list[int]:
        """Every candidate's position, given their features.

        Each of the first `count` is the one whose label would most cut the variance of the
        important rows, once those before it have labels. So it is typical of many, and new.
        """
        gain = _Ridge(self._features, self._precisions).gain
        explained = np.linalg.multi_dot([candidates, gain, self._features, candidates.T])
        covariance = candidates @ candidates.T - explained
        greedy = _Greedy(covariance, importance.astype(np.float32), self._trust.noise)
        first = list(greedy.choose(min(count, len(candidates))))
        return [*first, *(-greedy.gains()).argsort(kind="stable")[: len(candidates) - len(first)]]


class _Ridge:
    def __init__(self, features: Array, precisions: Array) -> None:
        """It inverts a matrix of the rows or of the features, whichever are fewer."""
        self._features, self._precisions = features, precisions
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
        factors = 1 + (whitened * (targets - guessed)).sum(0) / evidence
        return np.outer(factors, shared).astype(np.float32)


class _Greedy:
    def __init__(self, covariance: Array, importance: Array, noise: float) -> None:
        self._covariance, self._importance, self._noise = covariance, importance, noise
        self._variances, self._reach = covariance.diagonal().copy(), covariance**2 @ importance
        self._is_chosen = np.zeros(len(importance), bool)

    def gains(self) -> Array:
        gains = self._reach * np.sqrt(self._importance) / (self._variances + self._noise)
        return np.where(self._is_chosen, -np.inf, gains)

    def choose(self, count: int) -> Iterator[int]:
        """A label takes an outer product off the covariance. Their factors are kept apart."""
        factors = np.zeros((count, len(self._importance)), np.float32)
        for step in range(count):
            best, earlier = int(self.gains().argmax()), factors[:step]
            own = self._covariance[best] - earlier[:, best] @ earlier
            factors[step] = factor = own / np.sqrt(own[best] + self._noise)
            weighted = self._importance * factor
            spread = self._covariance @ weighted - (earlier @ weighted) @ earlier
            self._reach += factor * (factor * (weighted @ factor) - 2 * spread)
            self._variances -= factor**2
            self._is_chosen[best] = True
            yield best
