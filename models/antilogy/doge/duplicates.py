"""Finds repeated statements and form letters, without comparing every pair."""

import hashlib
import unicodedata
import zlib
from array import array
from collections.abc import Iterable

import numpy as np
import regex

from antilogy.runtime.sequences import Array

# The letters of scripts that put no spaces between words, such as Chinese, Japanese and Thai.
_UNSPACED = r"[\p{L}&&[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}]]"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"
_WORD = regex.compile(
    rf"""
      (?:(?<!\w)-)?\d+(?:[.,:/]\d+)+ | (?<!\w)-\d+    # 1.5 is not 1/5, and -5 is not 5.
    | {_LETTER}[{_LETTER}\p{{M}}]*
    | {_UNSPACED}\p{{M}}*
    | [\p{{Sc}}\p{{Sm}}\p{{So}}%‰]                    # Currencies, signs and emoji.
    | [:;]-?[()]
    """,
    regex.VERBOSE | regex.VERSION1,
)
_UNSPACED_LETTER = regex.compile(_UNSPACED, regex.VERSION1)
_LETTERS_A_WORD = 3
_SHINGLE = 3
_FEWEST_WORDS = 15  # In a shorter text, one changed word may be the whole point.
_BANDS, _BAND = 16, 3
_LEAST_SHARED = 0.55
_MULTIPLIERS = np.random.RandomState(0).randint(2**63, size=_BANDS * _BAND, dtype=np.uint64) * 2 + 1


def duplicates(statements: Iterable[tuple[int, str, str]]) -> dict[int, int]:
    """From (index, camp, text) in order: for each copy, the index of its original.

    A copy has the same words and symbols, or is a long text of the same camp that shares most of
    its phrases.
    """
    originals: dict[int, int] = {}
    seen: dict[bytes, int] = {}
    letters, signatures = array("q"), bytearray()
    for index, camp, text in statements:
        words = _WORD.findall(unicodedata.normalize("NFC", text.casefold())) or [text]
        key = hashlib.blake2b(" ".join([camp, *words]).encode(), digest_size=12).digest()
        if seen.setdefault(key, index) != index:
            originals[index] = seen[key]
        elif _word_count(words, text) >= _FEWEST_WORDS:
            letters.append(index)
            signatures += _signature(words, camp).tobytes()
    alike = _earliest_alike(np.frombuffer(signatures, np.uint32).reshape(-1, _BANDS * _BAND))
    originals |= {letters[row]: letters[first] for row, first in enumerate(alike) if first != row}
    for index in sorted(originals):
        originals[index] = originals.get(originals[index], originals[index])
    return originals


def _word_count(words: list[str], text: str) -> float:
    """In an unspaced script, `words` holds single letters."""
    unspaced = 0 if text.isascii() else len(_UNSPACED_LETTER.findall(text))
    return len(words) - unspaced + unspaced / _LETTERS_A_WORD


def _signature(words: list[str], camp: str) -> Array:
    """MinHash: two texts agree in about the share of places that they share of their phrases."""
    starts = range(len(words) - _SHINGLE + 1)
    phrases = [zlib.crc32(" ".join([camp, *words[i : i + _SHINGLE]]).encode()) for i in starts]
    hashes = np.array(phrases, np.uint64)[:, None] * _MULTIPLIERS >> np.uint64(32)
    least: Array = hashes.min(0).astype(np.uint32)
    return least


def _earliest_alike(signatures: Array) -> Array:
    earliest = np.arange(len(signatures))
    for band in np.split(signatures, _BANDS, axis=1):
        keys = band.astype(np.uint64) @ _MULTIPLIERS[:_BAND]
        _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
        is_alike = (signatures == signatures[firsts[which]]).mean(-1) >= _LEAST_SHARED
        earliest = np.where(is_alike, np.minimum(earliest, firsts[which]), earliest)
    return earliest
