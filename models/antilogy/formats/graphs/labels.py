"""Fits users' text to formats that cannot hold every character, or that break no lines."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

import regex

from antilogy.text.scripts import UNSPACED

_SPACING_CONTROLS = re.compile("[\v\f\x1c-\x1f\x85]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_IDEOGRAPH = rf"[{UNSPACED}--\p{{Line_Break=Complex_Context}}]"
# Searched backwards. Chinese and Japanese may break between letters, but not before a stop.
_BREAK = regex.compile(
    rf"(?r)(?= )|(?<={_IDEOGRAPH}|[，。、；：？！」』）])(?=[\p{{L}}\p{{N}}「『（“])"
    rf"|(?<=[\p{{L}}\p{{N}}])(?={_IDEOGRAPH})",
    regex.VERSION1,
)
_GRAPHEME = regex.compile(r"\X")


def printable(text: str) -> str:
    """Replace what XML and HTML forbid even when it is escaped."""
    return _UNPRINTABLE.sub("\ufffd", _SPACING_CONTROLS.sub(" ", text))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def wrapped(text: str, ems: float, most_lines: int) -> list[str]:
    """The font is the viewer's, so widths are guessed."""
    lines = list(islice(broken(text, ems), most_lines + 1))
    if len(lines) > most_lines:
        last = lines[most_lines - 1]
        return [*lines[: most_lines - 1], last[: _fitting(last, 0, ems - _width("…"))] + "…"]
    return lines


def broken(text: str, ems: float) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = _fitting(text, start, ems)
        if end < len(text) and (found := _BREAK.search(text, start, end + 1)):
            end = found.start() if found.start() > start else end
        yield text[start:end]
        start = end + text.startswith(" ", end)


def _fitting(text: str, start: int, ems: float) -> int:
    """A letter is never parted from its accents and vowel signs."""
    for grapheme in _GRAPHEME.finditer(text, start):
        ems -= sum(map(_width, grapheme[0]))
        if ems < 0:
            return grapheme.start() if grapheme.start() > start else grapheme.end()
    return len(text)


@lru_cache(maxsize=4096)
def _width(character: str) -> float:
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.25 if category[0] == "S" else 1.05  # Emoji are wider than ideographs.
    if character in "MWmw@%—…\ufffd":
        return 1
    if character in " fijlrtI.,:;!'()/":
        return 0.32
    return 0.75 if character.isupper() else 0.58
