"""The themes that remarks are coded against: found among them, or given by the user."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from antilogy.analyses import subjects
from antilogy.analyses.themes.remarks import References, Remark
from antilogy.runtime.numerics import softmax
from antilogy.runtime.sequences import Array

# A fit is the cosine of a remark and a theme. A tuple runs from no variety among the remarks to
# full: the more varied they are, the more of them are one of a kind. The values were chosen on
# ArgKP's training topics, on the even rows of `checks/themes`, and by reading three Polis surveys.
# Those for lists and small sets were chosen on model-written comments.
_MOST_FOUND = 40
_SAME_SUBJECT = (0.08, 0.32)  # The mean cosine down to which two groups are joined.
_CORE_FIT = (0, 0.3)  # What a remark needs to shape a found theme, and not only to join it.
_LEAST_FOUND_FIT, _LEAST_GIVEN_FIT = (0.1, 0.23), 0.25
_FOUND_ITEM_FIT, _GIVEN_ITEM_FIT = (0.4, 0.26), (0.45, 0.35)  # For an item of a list.
_FEW_TO_MANY, _STRICTNESS = (40, 200), (0.3, 1)  # By the number of remarks: a factor on cosines.
_FURTHER_FIT = 0.3  # What a statement's second theme needs.
_LEAST_COHERENCE = 0.2  # The mean cosine within a found theme, at full variety.
_LEAST_LIKENESS, _SOME_VARIETY = 0.17, 0.2  # The fit without what all share, above that variety.
_CANDIDATE_MARGIN = (0.4, 0.2)  # How far below the best fit a given theme may still win.
_OTHER_SIDE = 0.5  # What opposite stances take off a cosine.
_OWN_WEIGHT, _PROPAGATIONS = 0.2, 3  # A remark's own words, against its neighbours' themes.
_RANK_TEMPERATURE, _FIT_TEMPERATURE = 0.1, 0.05  # These turn cosines into probabilities.


class Match(NamedTuple):
    theme: int
    remark: Remark
    probability: float
    fit: float
    """The cosine of the remark and the theme."""


class Codebook(Protocol):
    space: subjects.Space
    least_fit: float
    least_item_fit: float
    overlaps: Array
    """(themes, themes): their cosines with each other."""

    def scores(self, remarks: Sequence[Remark]) -> tuple[Array, Array]:
        """Two of (remarks, themes): what ranks a remark's themes, and how well each fits it."""


class FoundThemes:
    """The clusters of a sample of the remarks."""

    def __init__(
        self,
        sample: Sequence[Remark],
        copies: Mapping[int, int],
        references: References,
        count: int | None,
    ) -> None:
        """A form letter is in the sample once. Its copies can only make it a theme of its own."""
        self.space = space = subjects.Space(*_unzipped(sample), references.context)
        # The fewer the remarks, the broader a theme must be to hold several.
        strictness = float(np.interp(len(sample), _FEW_TO_MANY, _STRICTNESS))
        self.least_fit = strictness * _by_variety(space, _LEAST_FOUND_FIT)
        self.least_item_fit = _by_variety(space, _FOUND_ITEM_FIT)
        smallest = max(min(2, len(sample)), min(4, len(sample) // 15), len(sample) // 150)
        weights = np.array([1 + copies.get(remark.number, 0) for remark in sample])
        labels = subjects.groups(
            space.smoothed,
            weights,
            smallest=smallest,
            most=count or _MOST_FOUND,
            alike=None if count else strictness * _by_variety(space, _SAME_SUBJECT),
        )
        if count is None:
            labels = subjects.cores(
                space.points, labels, strictness * _by_variety(space, _CORE_FIT)
            )
            labels = self._without_leftovers(labels, weights, smallest, strictness)
        self._smoothed = subjects.centres(space.smoothed, labels)
        self._centres = subjects.centres(space.points, labels)
        self.overlaps = self._centres @ self._centres.T

    def scores(self, remarks: Sequence[Remark]) -> tuple[Array, Array]:
        points = self.space.place(*_unzipped(remarks))
        return self.space.smooth(points) @ self._smoothed.T, points @ self._centres.T

    def _without_leftovers(
        self, labels: Array, weights: Array, smallest: int, strictness: float
    ) -> Array:
        """Remarks that fit nowhere end up together, in groups that have no subject."""
        least = _LEAST_COHERENCE * self.space.variety * strictness
        kept = [
            label
            for label in range(labels.max() + 1)
            if weights[labels == label].sum() >= smallest
            and subjects.mean_cosine(self.space.meanings[labels == label]) >= least
        ]
        return np.where(np.isin(labels, kept), np.searchsorted(kept, labels), -1)


class GivenThemes:
    """Label propagation: a remark's own words count for less than its neighbours' themes."""

    least_fit = _LEAST_GIVEN_FIT

    def __init__(
        self,
        sample: Sequence[Remark],
        texts: Sequence[str],
        references: References,
        stances: Sequence[float],
    ) -> None:
        self.space = space = subjects.Space(*_unzipped(sample), references.context)
        self._vectors, self._points = references.themes, space.place(texts, references.themes)
        self.stances, self._sample_stances = np.array(stances or [0] * len(texts)), _sides(sample)
        self._margin = _by_variety(space, _CANDIDATE_MARGIN)
        self.least_item_fit = _by_variety(space, _GIVEN_ITEM_FIT)
        self.overlaps = self._vectors @ self._vectors.T
        self._shares = self._own_shares(space.points, self._sample_stances)
        for _ in range(_PROPAGATIONS):
            self._shares = self._propagated(space.points, self._sample_stances)

    def scores(self, remarks: Sequence[Remark]) -> tuple[Array, Array]:
        """The encoder names the candidates. Neighbours and sides decide between those."""
        texts, vectors = _unzipped(remarks)
        points, fits = self.space.place(texts, vectors), vectors @ self._vectors.T
        if (variety := self.space.variety) > _SOME_VARIETY:
            # Half of a town's affairs resemble "Parking", until what they share is taken out.
            fits *= self.space.smooth(points) @ self._points.T >= _LEAST_LIKENESS * variety
        shares = self._propagated(points, _sides(remarks))
        best = fits.max(1, keepdims=True)
        is_candidate = fits >= np.minimum(best, np.maximum(best - self._margin, self.least_fit))
        return np.where(is_candidate, _RANK_TEMPERATURE * np.log(shares), -np.inf), fits

    def _own_shares(self, points: Array, stances: Array) -> Array:
        """(remarks, themes): how likely each theme is, going by the remark alone."""
        ranks = points @ self._points.T - _side_penalty(stances, self.stances)
        return softmax(ranks / _RANK_TEMPERATURE)

    def _propagated(self, points: Array, stances: Array) -> Array:
        cosines = points @ self.space.points.T - _side_penalty(stances, self._sample_stances)
        around = self.space.neighbour_weights(cosines) @ self._shares
        shares: Array = around + _OWN_WEIGHT * (self._own_shares(points, stances) - around)
        return shares


def _by_variety(space: subjects.Space, ends: tuple[float, float]) -> float:
    return float(np.interp(space.variety, (0, 1), ends))


def _sides(remarks: Sequence[Remark]) -> Array:
    return np.array([remark.stance for remark in remarks], np.float32)


def _side_penalty(xs: Array, ys: Array) -> Array:
    """(xs, ys): what is taken off a cosine where the two stances are opposite."""
    penalty: Array = _OTHER_SIDE * (-np.outer(xs, ys)).clip(0)
    return penalty


def _unzipped(remarks: Sequence[Remark]) -> tuple[list[str], Array]:
    return [remark.text for remark in remarks], np.stack([remark.vector for remark in remarks])


def odds(rank: float, other: float) -> float:
    return float(np.exp((rank - other) / _RANK_TEMPERATURE))


def code(
    codebook: Codebook, remarks: Sequence[Remark], overruled: Container[tuple[int, int]] = ()
) -> dict[int, list[Match]]:
    """By statement: its themes, best first, each with the remark that fits it best.

    A remark whose number and start are in `overruled` has its two best themes change places.
    """
    if not remarks or not len(codebook.overlaps):
        return {}
    found: dict[int, list[Match]] = {}
    for remark, ranks, fits in zip(remarks, *codebook.scores(remarks), strict=True):
        if (remark.number, remark.start) in overruled:
            best = (-ranks).argsort(kind="stable")[:2]
            ranks[best] = ranks[best[::-1]]
        found.setdefault(remark.number, []).extend(_matches(codebook, remark, ranks, fits))
    coded = {number: _distinct(matches) for number, matches in found.items()}
    for remark, listed in _listed(codebook, remarks):
        own = {match.theme: match for match in coded[remark.number]}
        for theme, match in listed.items():  # In a list, the item is what raises the theme.
            if theme not in own or (own[theme].remark is remark and len(listed) > 1):
                own[theme] = match
        coded[remark.number] = list(own.values())
    return coded


def _listed(
    codebook: Codebook, remarks: Sequence[Remark]
) -> Iterator[tuple[Remark, dict[int, Match]]]:
    """The themes of each remark's items. A few words can mislead, so they must fit better."""
    items = [item for remark in remarks for item in remark.items]
    all_fits: Iterator[Array] = iter(codebook.scores(items)[1] if items else ())
    least = codebook.least_item_fit
    for remark in remarks:
        listed: dict[int, Match] = {}
        for item, fits in zip(remark.items, all_fits, strict=False):
            if (fit := float(fits[theme := int(fits.argmax())])) >= least:
                listed.setdefault(theme, Match(theme, item, _clears(fit, least), fit))
        yield remark, listed


def _matches(codebook: Codebook, remark: Remark, ranks: Array, fits: Array) -> list[Match]:
    """Its best theme, and a second if that explains much of what the first leaves."""
    best = int(ranks.argmax())
    if fits[best] < codebook.least_fit:
        return []
    probability = softmax(ranks / _RANK_TEMPERATURE)[best] * _clears(fits[best], codebook.least_fit)
    matches = [Match(best, remark, float(probability), float(fits[best]))]
    left = fits - fits[best] * codebook.overlaps[best].clip(0)
    if left[second := int(left.argmax())] >= _FURTHER_FIT:
        probability *= _clears(left[second], _FURTHER_FIT)
        matches.append(Match(second, remark, float(probability), float(left[second])))
    return matches


def _clears(fit: float, least: float) -> float:
    return float(1 / (1 + np.exp((least - fit) / _FIT_TEMPERATURE)))


def _distinct(matches: list[Match]) -> list[Match]:
    kept: dict[int, Match] = {}
    for match in sorted(matches, key=lambda match: -match.probability):
        if not kept or match.fit >= _FURTHER_FIT:
            kept.setdefault(match.theme, match)
    return list(kept.values())
