"""Places texts by their subject, and groups them. Themes and representatives both rest on this.

Comments on one question all resemble each other, so what they share is taken out first. Half of a
text's place then comes from the encoder, and half from its rarer words. The constants were chosen
on ArgKP's training topics, and on the even rows of `checks/themes`.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from antilogy.runtime.numerics import unit
from antilogy.runtime.sequences import Array
from antilogy.text.words import stems

_WORDS_SHARE, _ENOUGH_FOR_WORDS = 0.5, 150
_FEWEST_USES, _MOST_WORDS = 3, 1500
_NAME = re.compile(r"\b[A-Z]\w+(?: [A-Z]\w+)+|(?<=[a-z,] )[A-Z]\w+|\b[A-Z]{2,4}\b")
_COMMON_NAME, _FEWEST_MENTIONS, _SHARED_WORDING = 0.025, 10, 0.03
_SMOOTHINGS, _FEWEST_NEIGHBOURS = 3, 3
_ONE_QUESTION, _WHOLE_TOWN = 0.33, 0.18  # The mean cosine of texts about either.
_REFINEMENTS = 5


class Space:
    """Fitted to a sample of texts and their vectors. `context` is a text and its vector."""

    def __init__(
        self, texts: Sequence[str], vectors: Array, context: tuple[str, Array] | None = None
    ) -> None:
        bags = [stems(text) for text in texts]
        self._bags = dict(zip(texts, bags, strict=True))
        self._context = context[1] if context else np.zeros_like(vectors[0])
        self._words_share = _WORDS_SHARE * min(1, len(texts) / _ENOUGH_FOR_WORDS)
        self._neighbours = max(
            _FEWEST_NEIGHBOURS * (len(texts) >= 4 * _FEWEST_NEIGHBOURS),
            min(len(texts) // 10, 10),
            len(texts) // 80,
        )
        given = stems(context[0]) if context else set()
        self._fit_words(bags, given)
        self._names = [name for name in _common_names(texts, bags) if self._is_setting(name, bags)]
        self.setting = given.union(*self._names)
        """The stems that say where the texts are from, or what they answer, and name no subject."""
        self._fit_words(bags, self.setting)
        self.variety = float(np.interp(mean_cosine(vectors), (_WHOLE_TOWN, _ONE_QUESTION), (1, 0)))
        """From 0, for arguments on one question, to 1, for remarks on anything at all."""
        # With few texts, their mean says as much of each as of what they share.
        mentions = self._mentions(bags)
        self._shared = np.linalg.solve(
            mentions.T @ mentions + np.eye(mentions.shape[1], dtype=np.float32),
            mentions.T @ vectors,
        )
        self.points = self.place(texts, vectors)
        """(texts, dimensions), at unit length."""
        self.meanings = unit(self.points[:, : vectors.shape[1]])
        """The vectors' part of them."""

    @cached_property
    def smoothed(self) -> Array:
        return _smoothed(self.points, self._neighbours)

    def stems(self, text: str) -> set[str]:
        """The sample's are at hand."""
        return self._bags[text] if text in self._bags else stems(text)

    def place(self, texts: Sequence[str], vectors: Array) -> Array:
        bags = list(map(self.stems, texts))
        meaning = vectors - self._mentions(bags) @ self._shared
        meaning -= np.outer(meaning @ self._context, self._context)
        parts = unit(meaning) * (1 - self._words_share) ** 0.5, self._wording(bags)
        return unit(np.hstack([parts[0], parts[1] * self._words_share**0.5]))

    def smooth(self, points: Array) -> Array:
        """Any texts' points, each moved towards its neighbours in the sample."""
        return unit(points + self.neighbour_weights(points @ self.points.T) @ self.smoothed)

    def neighbour_weights(self, cosines: Array) -> Array:
        """(texts, sample): shares of 1 for each text's nearest, given its cosines with them all."""
        return _weights(cosines, self._neighbours)

    def _fit_words(self, bags: Sequence[set[str]], ignored: set[str]) -> None:
        uses = Counter(word for bag in bags for word in sorted(bag - ignored))
        common = [(word, n) for word, n in uses.most_common(_MOST_WORDS) if n >= _FEWEST_USES]
        self._columns = {word: column for column, (word, _) in enumerate(common)}
        self._rarity = np.log([(1 + len(bags)) / count for _, count in common], dtype=np.float32)
        self._usual_words = self._tf_idf(bags).mean(0)

    def _tf_idf(self, bags: Sequence[set[str]]) -> Array:
        found = np.zeros((len(bags), len(self._columns)), np.float32)
        for row, bag in enumerate(bags):
            found[row, [self._columns[word] for word in bag if word in self._columns]] = 1
        return unit(found * self._rarity)

    def _wording(self, bags: Sequence[set[str]]) -> Array:
        found = self._tf_idf(bags)
        return unit(found - self._usual_words * found.any(1, keepdims=True))

    def _is_setting(self, name: set[str], bags: Sequence[set[str]]) -> bool:
        """A town's name is no subject: the texts that use it have no other words in common."""
        others = self._wording([bag - name for bag in bags if name <= bag])
        return mean_cosine(others) < _SHARED_WORDING

    def _mentions(self, bags: Sequence[set[str]]) -> Array:
        """(texts, 1 + names): a column of ones, and whether each name is used."""
        return np.array([[1, *(name <= bag for name in self._names)] for bag in bags], np.float32)


def mean_cosine(points: Array) -> float:
    """Over all pairs. It is 1 where there are none."""
    total = np.square(points.sum(0)).sum() - np.square(points).sum()
    return float(total / (len(points) * (len(points) - 1))) if len(points) > 1 else 1


def _common_names(texts: Sequence[str], bags: Sequence[set[str]]) -> Iterator[set[str]]:
    """Where most writers capitalise a name, the uses of those who do not count too."""
    uses = Counter(name for text in texts for name in dict.fromkeys(_NAME.findall(text)))
    least = max(_FEWEST_MENTIONS, _COMMON_NAME * len(texts))
    for name, count in uses.items():
        if 2 * count < least or not (own := stems(name)):
            continue
        if count >= least or least <= sum(own <= bag for bag in bags) <= 2 * count:
            yield own


def _weights(cosines: Array, count: int) -> Array:
    """For each row, shares of 1 for its `count` highest cosines."""
    if not count:
        return np.zeros_like(cosines)
    least = np.partition(cosines, -count, axis=1)[:, -count, None]
    weights = np.where(cosines >= least, cosines.clip(0), 0)
    shares: Array = weights / weights.sum(1, keepdims=True).clip(1e-9)
    return shares


def _smoothed(points: Array, neighbours: int) -> Array:
    """Each moves towards its neighbours, which evens out differences of mere wording."""
    for _ in range(_SMOOTHINGS):
        cosines = points @ points.T
        np.fill_diagonal(cosines, -1)
        links = cosines * (_weights(cosines, neighbours) > 0)
        links += links.T
        points = unit(points + links @ points / links.sum(1, keepdims=True).clip(1e-9))
    return points


def groups(
    points: Array, weights: Array, *, smallest: float, most: int, alike: float | None
) -> Array:
    """The group of each point, numbered from 0, or -1 if there is none.

    Groups are joined while their mean cosine is `alike`, and until at most `most` weigh `smallest`
    or more. Without `alike`, they are joined until there are that many. k-means then tidies them.
    """
    chosen = np.arange(len(points))
    for labels, likeness in _joinings(points):
        count = int((np.bincount(labels, weights) >= smallest).sum())
        if alike is None:
            if count >= most:
                chosen = labels.copy()
        elif likeness < alike and count <= most:
            chosen = labels
            break
    totals = np.bincount(chosen, weights)
    if alike is None and (totals >= smallest).sum() < most and smallest > 1:
        return groups(points, weights, smallest=smallest // 2, most=most, alike=None)
    kept = np.flatnonzero(totals >= smallest)
    if not len(kept):
        return np.full(len(points), -1)
    labels = np.where(np.isin(chosen, kept), np.searchsorted(kept, chosen), -1)
    for _ in range(_REFINEMENTS):
        nearest = (points @ centres(points, labels).T).argmax(1)
        if len(set(nearest.tolist())) < len(kept):
            break
        labels = nearest
    return labels


def centres(points: Array, labels: Array) -> Array:
    """(groups, dimensions), at unit length."""
    return unit((labels == np.arange(labels.max() + 1)[:, None]).astype(np.float32) @ points)


def cores(points: Array, labels: Array, least: float) -> Array:
    """The labels, with -1 for each point whose cosine with the rest of its group is under `least`.

    A small group's centre is near each member, since that member is part of it.
    """
    labels = labels.copy()
    for label in range(labels.max() + 1):
        while len(members := np.flatnonzero(labels == label)) > 1:
            own = points[members]
            total = own.sum(0)
            shared = own @ total
            fits = (shared - 1) / np.sqrt((total @ total - 2 * shared + 1).clip(1e-9))
            if fits.min() >= least:
                break
            labels[members[fits <= min(least, np.quantile(fits, 0.2))]] = -1
    return labels


def silhouette(points: Array, labels: Array) -> float:
    """Rousseeuw's, by cosine: near 1 where the groups are tight and far apart."""
    members = (labels[:, None] == np.unique(labels)).astype(np.float32)
    if members.shape[1] < 2:
        return -1
    others = members.sum(0) - members
    distances = 1 - (points @ (points.T @ members) - members) / others.clip(1)
    own, nearest = distances[members > 0], np.where(members, np.inf, distances).min(1)
    widths = (nearest - own) / np.maximum(own, nearest).clip(1e-6)
    return float(np.mean(widths * (others[members > 0] > 0)))


def _joinings(points: Array) -> Iterator[tuple[Array, float]]:
    """Average linkage: the groups at each step, and the mean cosine of the next two to join."""
    cosines, rows = points @ points.T, np.arange(len(points))
    np.fill_diagonal(cosines, -np.inf)
    labels, sizes, nearest = rows.copy(), np.ones(len(points)), cosines.argmax(1)
    for _ in rows[1:]:
        x = cosines[rows, nearest].argmax()
        y = nearest[x]
        yield labels, float(cosines[x, y])
        joined = (sizes[x] * cosines[x] + sizes[y] * cosines[y]) / (sizes[x] + sizes[y])
        cosines[x] = cosines[:, x] = joined
        cosines[y] = cosines[:, y] = -np.inf
        sizes[x] += sizes[y]
        labels[labels == y] = x
        stale = ((nearest == x) | (nearest == y)) & (labels == rows)
        nearest[stale] = cosines[stale].argmax(1)
    yield labels, -np.inf
