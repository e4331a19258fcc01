"""Tells which line ends matter: those that end a sentence, and those that end a paragraph."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from antilogy.core.text import Span, word_set
from antilogy.text.conventions import Conventions, conventions_of
from antilogy.text.scripts import final_stop, length_in_print, unspaced_letters

_LINE = re.compile(r"[^\r\n\u2028\u2029]*(?:\r\n|[\r\n\u2028\u2029]|$)")
ITEM = re.compile(r"\s*(?:[-*+•‣◦–—]|#{1,6}|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})[.)])\s+")
_NUMBERED = re.compile(r"\s*\d{1,3}\.\s+(\w+)")
_SHORT_LINE = 0.6
_NARROWEST_WRAP = 30
_WIDEST_WRAP = 130
_FULL_LINE = 0.9

_UNFINISHED = word_set("a an and as at by for from in of on or that the to with")


class _LineEnd(NamedTuple):
    offset: int
    line: str
    following: str
    widest: int
    """Of the lines around it."""
    language: Conventions

    @property
    def next_word(self) -> str:
        """A script without spaces is wrapped at any letter."""
        word = self.following.split(maxsplit=1)[0]
        return word[0] if unspaced_letters(word[0]) else word

    @property
    def joined_length(self) -> int:
        return length_in_print(self.line) + length_in_print(self.next_word)


def blocks(text: str) -> Iterator[Span]:
    """Runs of lines that no sentence leaves. A line that was merely wrapped runs on."""
    return pairwise([0, *(end.offset for end in _line_ends(text) if _ends_block(end)), len(text)])


def paragraph_numbers(text: str, spans: Sequence[Span]) -> list[int]:
    """For each span, from 0. A heading or a list item is a paragraph."""
    ends = [end.offset for end in _line_ends(text) if _ends_paragraph(end)]
    places = [bisect_right(ends, start) for start, _ in spans]
    changes = (int(before != after) for before, after in pairwise(places))
    return list(accumulate(changes, initial=0))[: len(spans)]


def _line_ends(text: str) -> Iterator[_LineEnd]:
    lines, language = list(_LINE.finditer(text)), conventions_of(text)
    lengths = [length_in_print(line[0]) for line in lines]
    for index, (line, following) in enumerate(pairwise(lines)):
        widest = max(lengths[max(0, index - 2) : index + 3])
        yield _LineEnd(line.end(), line[0].strip(), following[0], widest, language)


def _is_marked(end: _LineEnd) -> bool:
    """By a blank line, a heading or a list item."""
    if not end.line or not end.following.strip() or end.line.startswith("#"):
        return True
    return bool(ITEM.match(end.following)) and not _is_before_ordinal(end)


def _is_before_ordinal(end: _LineEnd) -> bool:
    number, previous = _NUMBERED.match(end.following), end.line.rsplit(maxsplit=1)[-1]
    return number is not None and end.language.is_ordinal_between(previous, number[1])


def _ends_block(end: _LineEnd) -> bool:
    if _is_marked(end):
        return True
    if end.line.rsplit(maxsplit=1)[-1] in _UNFINISHED:
        return False
    first = end.next_word
    stops_early = end.joined_length < max(_SHORT_LINE * end.widest, _NARROWEST_WRAP)
    opens = first.rstrip(",") in end.language.openers - {"I"}
    # A script without capitals gives no sign either way.
    may_open = (first[0].isalpha() and not first[0].islower()) or first[0] in "¿¡"
    return may_open and (stops_early or opens)


def _ends_paragraph(end: _LineEnd) -> bool:
    if _is_marked(end):
        return True
    # Where the next word would not have fitted, a sentence may have ended there by chance.
    is_full = end.joined_length + 1 > _FULL_LINE * end.widest
    if is_full and _NARROWEST_WRAP < end.widest <= _WIDEST_WRAP:
        return False
    return _ends_block(end) or bool(final_stop(end.line))
