"""The words that carry a text's point, in any script."""

import unicodedata
from collections.abc import Iterator
from itertools import pairwise

import regex

from antilogy.text.function_words import CHINESE, FUNCTION_WORDS

Term = tuple[str, ...]
"""The stems of a word or a phrase. In Chinese, its characters."""

_LETTER = r"[[\p{L}\p{M}]--[\p{Han}\p{Hiragana}]]"
_WORD = regex.compile(rf"[\p{{Han}}--[{CHINESE}]]+|{_LETTER}+(?:'{_LETTER}+)?", regex.VERSION1)
_ELIDED = regex.compile(r"\b(?:[cdjlmnst]|qu|un|(?:d[ae]|ne|su|a)ll)'(?=\w)")  # As in "l'école".
_HAN = regex.compile(r"\p{Han}")
_HAN_TERMS = (2, 3, 4)


def content_words(text: str) -> list[str]:
    """In lower case and in order, with an empty string wherever a phrase is broken.

    Chinese has no spaces, so there a word is a whole run of characters.
    """
    text = _ELIDED.sub(" ", unicodedata.normalize("NFC", text.lower().replace("’", "'")))
    matches = list(_WORD.finditer(text))
    bare = [match[0].partition("'")[0] for match in matches]
    # A function word of one language may be a subject in another, as "war" and "car" are.
    ignored = max(FUNCTION_WORDS.values(), key=lambda listed: len(listed.intersection(bare)))
    if len(ignored.intersection(bare)) < 2 and text.isascii():
        ignored = FUNCTION_WORDS["en"]
    words, end = [], 0
    for match, word in zip(matches, bare, strict=True):
        if text[end : match.start()] not in ("", " ", "-"):
            words.append("")
        is_content = len(word) > 1 and word not in ignored and not match[0].endswith("n't")
        words.append(word if is_content else "")
        end = match.end()
    return words


def stem(word: str) -> str:
    """Crude, and enough to make one of "school" and "schools", or "addict" and "addiction"."""
    return word[:6].rstrip("s")


def stems(text: str) -> set[str]:
    """In Chinese, each pair of characters counts as one."""
    return {
        each
        for word in filter(None, content_words(text))
        for each in (_runs(word, 2) if _HAN.match(word) else [stem(word)])
    }


def terms(text: str) -> dict[Term, str]:
    """Its words and short phrases, each with its spelling."""
    words, found = content_words(text), dict[Term, str]()
    for word in filter(_HAN.match, words):
        found |= {tuple(run): run for length in _HAN_TERMS for run in _runs(word, length)}
    spaced = ["" if _HAN.match(word) else word for word in words]
    phrases = [(word,) for word in spaced if word] + list(filter(all, pairwise(spaced)))
    return found | {tuple(map(stem, phrase)): " ".join(phrase) for phrase in phrases}


def _runs(word: str, length: int) -> Iterator[str]:
    return (word[start : start + length] for start in range(len(word) - length + 1))
