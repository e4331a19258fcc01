"""Finds repeated statements and form letters, without comparing every pair."""

import hashlib
import unicodedata
import zlib
from array import array
from collections.abc import Iterable

import numpy as np
import regex

from antilogy.runtime.sequences import Array
from antilogy.text.scripts import UNSPACED, unspaced_letters

_LETTER = rf"[[\p{{L}}\p{{N}}]--{UNSPACED}]"
_MINUS = rf"(?:(?<!{_LETTER})-)"
_WORD = regex.compile(
    rf"""
      {_MINUS}?\d+(?:[.,:/]\d+)+ | {_MINUS}\d+        # 1.5 is not 1/5, and -5 is not 5.
    | {_LETTER}[{_LETTER}\p{{M}}]*
    | {UNSPACED}\p{{M}}*
    | [\p{{Sc}}\p{{Sm}}\p{{So}}%‰]                    # Currencies, signs and emoji.
    | [:;]-?[()]
    """,
    regex.VERBOSE | regex.VERSION1,
)
# Full-width forms, and the shapes of Arabic letters that a PDF may hold.
_PRESENTATION_FORMS = regex.compile("[\ufb50-\ufdff\ufe70-\ufefc\uff01-\uffee]+")
_OPTIONAL_MARKS = regex.compile("[\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u0652]")  # Hebrew, Arabic.
_OTHER_DIGIT = regex.compile(r"[^\D0-9]")
# Arabic is often typed without the hamza on an alef, and Russian without the dots on an e.
_VARIANTS = str.maketrans("أإآ٫٬٪ё", "ااا.,%е")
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
        words = _WORD.findall(_evened(text)) or [text]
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


def _evened(text: str) -> str:
    """Without the differences that come from a keyboard, and not from the writer's meaning."""
    if text.isascii():
        return text.lower()
    text = _PRESENTATION_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
    text = _OTHER_DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0], digit[0])), text)
    text = unicodedata.normalize("NFC", text.casefold())
    return _OPTIONAL_MARKS.sub("", text).translate(_VARIANTS)


def _word_count(words: list[str], text: str) -> float:
    """In an unspaced script, `words` holds single letters."""
    unspaced = unspaced_letters(text)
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
