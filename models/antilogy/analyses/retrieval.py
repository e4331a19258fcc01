"""Finds the passages that bear on a text, by their words and figures as well as their meaning."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

import numpy as np

from antilogy.runtime.sequences import Array
from antilogy.text.words import stems

_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_WEIGHT_OF_WORDS = 0.5


def search_terms(text: str) -> set[str]:
    return stems(text) | {figure.replace(",", "") for figure in _FIGURE.findall(text)}


class Index:
    """An exact search. It holds only the terms that its queries have, and so stays small."""

    def __init__(self, passages: Iterable[str], vectors: Array, terms: Collection[str]) -> None:
        self._vectors = vectors
        holders = defaultdict(list)
        for number, passage in enumerate(passages):
            for term in search_terms(passage):
                if term in terms:
                    holders[term].append(number)
        self._holders = {term: np.array(holders[term], np.int32) for term in terms}

    def weight(self, terms: Iterable[str]) -> float:
        """Their inverse document frequencies, added up."""
        counts = np.array([len(self._holders[term]) for term in sorted(terms)])
        return float(np.log1p(len(self._vectors) / (counts + 1)).sum())

    def scores(self, terms: Collection[str], vector: Array) -> Array:
        """For each passage its cosine, plus a half if it has all the terms, by their weights."""
        found: Array = self._vectors @ vector
        whole = self.weight(terms)
        for term in sorted(terms):
            found[self._holders[term]] += _WEIGHT_OF_WORDS * self.weight([term]) / whole
        return found


def best(scores: Array, count: int, *, least: float) -> list[int]:
    """The places of the highest, best first."""
    near = np.flatnonzero(scores >= least)
    return [*map(int, near[np.argsort(-scores[near], kind="stable")[:count]])]
