"""Turns a statement into numbers: its encoder vector, and the TF-IDF of its runs of letters."""

import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

from antilogy.runtime.numerics import unit
from antilogy.runtime.sequences import Array

_RUN_LENGTHS = (4, 5)
_FIRST_IDEOGRAPH, _IDEOGRAPH_RUN = 0x3040, 2  # Chinese and Japanese words are short, and unspaced.
_MOST_CHARACTERS = 2000
_HASH_BITS, _WORDING_WIDTH = 18, 2048
_MULTIPLIER = np.uint32(0x9E3779B1)
_SPACE = ord(" ")
# Chosen on the rows of `checks/patients` and `checks/themes` that the benchmark does not score.
_WORDING_SHARE, _INTERCEPT = 0.5, 0.17
_SIZE_POWER, _SIZE_RANGE, _LENGTH_OFFSET = 0.2, (0.4, 6), 10


class Features:
    """Fitted to a sample of a job's statements. One that has no vector has zeros in its place."""

    def __init__(self, texts: Sequence[str], vectors: Array) -> None:
        self._mean = vectors.sum(0) / (1 + vectors.any(1).sum(dtype=np.float32))
        self._usual_length = np.median(_lengths(texts or [""]))
        owners, runs = _runs(texts)
        pairs = np.sort(owners << _HASH_BITS | runs)  # `np.unique` hashes, which is far slower.
        distinct = pairs[np.diff(pairs, prepend=-1) > 0] % 2**_HASH_BITS
        uses = np.bincount(distinct, minlength=2**_HASH_BITS)
        # Runs that share a column have opposite signs half the time, and so cancel on average.
        signs = np.where(np.arange(len(uses)) < len(uses) // 2, 1, -1)
        self._weights = signs * np.log((1 + len(texts)) / (1 + uses)) * (uses > 1)

    def of(self, texts: Sequence[str], vectors: Array) -> Array:
        """(statements, features), each about as long as its `size`."""
        meaning = unit(vectors - self._mean) * vectors.any(1, keepdims=True)
        parts = [
            meaning * (1 - _WORDING_SHARE) ** 0.5,
            self._wording(texts) * _WORDING_SHARE**0.5,
            np.full((len(texts), 1), _INTERCEPT),
        ]
        features = np.concatenate(parts, axis=1, dtype=np.float32)
        relative = (_lengths(texts) / self._usual_length).clip(*_SIZE_RANGE)
        features *= (relative**_SIZE_POWER).astype(np.float32)[:, None]
        return features

    def _wording(self, texts: Sequence[str]) -> Array:
        owners, runs = _runs(texts)
        cells = owners * _WORDING_WIDTH + runs % _WORDING_WIDTH
        sums = np.bincount(cells, self._weights[runs], len(texts) * _WORDING_WIDTH)
        return unit(sums.reshape(len(texts), _WORDING_WIDTH).astype(np.float32))


def sizes(features: Array) -> Array:
    """(statements, 1): 1 at the usual length. A longer one has room for more subjects."""
    return features[:, -1:] / _INTERCEPT


def wording_cosines(features: Array, others: Array) -> Array:
    """(statements, others), where the others have no vector."""
    cosines: Array = features[:, :-1] @ directions(others).T / sizes(features)
    return cosines / np.float32(_WORDING_SHARE**0.5)


def directions(features: Array) -> Array:
    """Without the intercept and the size, so that a product is a cosine."""
    return unit(features[..., :-1])


def _lengths(texts: Sequence[str]) -> Array:
    return np.array([len(text) + _LENGTH_OFFSET for text in texts])


def _runs(texts: Sequence[str]) -> tuple[Array, Array]:
    """For every run of characters in the texts: the position of its text, and its hash."""
    folded = [f" {text[:_MOST_CHARACTERS].casefold()} " for text in texts]
    codes = np.frombuffer("".join(folded).encode("utf-32-le"), np.uint32)
    codes = _letters()[codes.clip(max=len(_letters()) - 1)]
    owners = np.repeat(np.arange(len(texts)), [len(text) for text in folded])
    is_kept = np.ones(len(codes), bool)
    is_kept[1:] = (codes[1:] != _SPACE) | (codes[:-1] != _SPACE) | (owners[1:] != owners[:-1])
    codes, owners = codes[is_kept], owners[is_kept]
    hashes, found = codes * _MULTIPLIER, []
    for length in range(2, max(_RUN_LENGTHS) + 1):
        hashes = ((hashes ^ hashes >> 15)[:-1] + codes[length - 1 :]) * _MULTIPLIER
        if length in (*_RUN_LENGTHS, _IDEOGRAPH_RUN):
            is_run = owners[: len(hashes)] == owners[length - 1 :]
            if length == _IDEOGRAPH_RUN:
                is_run &= codes[:-1] >= _FIRST_IDEOGRAPH
            found.append((owners[length - 1 :][is_run], hashes[is_run] >> 32 - _HASH_BITS))
    positions, runs = map(np.concatenate, zip(*found, strict=True))
    return positions, runs.astype(np.int64)


@cache
def _letters() -> Array:
    """Each code point of the basic plane, or a space for one that is no part of a word."""
    categories = (unicodedata.category(chr(code))[0] for code in range(2**16))
    return np.array([n if kind in "LMN" else _SPACE for n, kind in enumerate(categories)], "uint32")
