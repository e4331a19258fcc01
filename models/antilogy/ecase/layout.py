"""Tells which line ends matter: those that end a sentence, and those that end a paragraph."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from antilogy.core.text import Span, word_set

_LINE = re.compile(r"[^\r\n\u2028\u2029]*(?:\r\n|[\r\n\u2028\u2029]|$)")
ITEM = re.compile(r"\s*(?:[-*+•‣◦–—]|#{1,6}|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})[.)])\s+")
ENDS_SENTENCE = re.compile(r"[.?!…。？！][\"'”’)\]*_]*\Z")
_SHORT_LINE = 0.6
_NARROWEST_WRAP = 30
_WIDEST_WRAP = 130
_FULL_LINE = 0.9

_UNFINISHED = word_set("a an and as at by for from in of on or that the to with")
# Words that are capitalised only at the start of a sentence, and so never continue a name.
OPENERS = word_set(
    "After Also Although An And As At Because But For He Her His However I If In It Its Most My No "
    "Our She So Some That The Their There Therefore These They This Those Thus We What When Yet You"
)


class _LineEnd(NamedTuple):
    offset: int
    line: str
    following: str
    widest: int
    """Of the lines around it."""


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
    lines = list(_LINE.finditer(text))
    for index, (line, following) in enumerate(pairwise(lines)):
        widest = max(len(near[0]) for near in lines[max(0, index - 2) : index + 3])
        yield _LineEnd(line.end(), line[0].strip(), following[0], widest)


def _is_marked(end: _LineEnd) -> bool:
    """By a blank line, a heading or a list item."""
    is_blank = not end.line or not end.following.strip()
    return is_blank or end.line.startswith("#") or bool(ITEM.match(end.following))


def _ends_block(end: _LineEnd) -> bool:
    if _is_marked(end):
        return True
    if end.line.rsplit(maxsplit=1)[-1] in _UNFINISHED:
        return False
    first = end.following.split(maxsplit=1)[0]
    stops_early = len(end.line) + len(first) < max(_SHORT_LINE * end.widest, _NARROWEST_WRAP)
    opens = first.rstrip(",") in OPENERS - {"I"}
    return first[0].isupper() and (stops_early or opens)


def _ends_paragraph(end: _LineEnd) -> bool:
    if _is_marked(end):
        return True
    # Where the next word would not have fitted, a sentence may have ended there by chance.
    is_full = len(end.line) + 1 + len(end.following.split(maxsplit=1)[0]) > _FULL_LINE * end.widest
    if is_full and _NARROWEST_WRAP < end.widest <= _WIDEST_WRAP:
        return False
    return _ends_block(end) or bool(ENDS_SENTENCE.search(end.line[-5:]))
