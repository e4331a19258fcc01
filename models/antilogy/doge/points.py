"""Measures how alike the points of one camp's statements are."""

import re
import zlib
from collections.abc import Sequence

import numpy as np

from antilogy.doge.placement import unpacked
from antilogy.runtime.numerics import unit
from antilogy.runtime.sequences import Array

_WORD = re.compile(r"\w+")
_STEM = 5
_BUCKETS = 4096
_WORDING_SHARE = 0.3  # Chosen on ArgKP's training topics.


class PointSpace:
    """The model's point vectors beside the camp's telling words. Dot products are similarities.

    What the whole camp shares is its topic, and tells no points apart, so that is taken out.
    """

    def __init__(self, texts: Sequence[str], points: Sequence[str]) -> None:
        stems = _stems(texts)
        uses = stems.sum(0)
        self._rarity = np.log(len(texts) / uses.clip(1)) * (uses > 1)
        self._centres = unpacked(points).mean(0), unit(stems * self._rarity).mean(0)

    def vectors(self, texts: Sequence[str], points: Sequence[str]) -> Array:
        meaning = unit(unpacked(points) - self._centres[0])
        wording = unit(unit(_stems(texts) * self._rarity) - self._centres[1])
        return np.hstack([(1 - _WORDING_SHARE) ** 0.5 * meaning, _WORDING_SHARE**0.5 * wording])


def _stems(texts: Sequence[str]) -> Array:
    """(texts, buckets): 1 where the text has a word whose start hashes there."""
    found = np.zeros((len(texts), _BUCKETS), np.float32)
    for row, text in zip(found, texts, strict=True):
        row[
            [zlib.crc32(word[:_STEM].encode()) % _BUCKETS for word in _WORD.findall(text.lower())]
        ] = 1
    return found
