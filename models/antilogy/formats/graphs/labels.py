"""Fits users' text to formats that cannot hold every character, or that break no lines."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

_SPACING_CONTROLS = re.compile("[\v\f\x1c-\x1f\x85]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Replace what XML and HTML forbid even when it is escaped."""
    return _UNPRINTABLE.sub("\ufffd", _SPACING_CONTROLS.sub(" ", text))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def wrapped(text: str, ems: float, most_lines: int) -> list[str]:
    """The font is the viewer's, so widths are guessed."""
    lines = list(islice(_lines(text, ems), most_lines + 1))
    if len(lines) > most_lines:
        return [*lines[: most_lines - 1], lines[most_lines - 1][:-2] + "…"]
    return lines


def _lines(text: str, ems: float) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = _fitting(text, start, ems)
        space = text.rfind(" ", start, end + 1)
        if end < len(text) and space > start:
            end = space
        yield text[start:end]
        start = end + text.startswith(" ", end)


def _fitting(text: str, start: int, ems: float) -> int:
    for end in range(start, len(text)):
        ems -= _width(text[end])
        if ems < 0:
            return max(end, start + 1)
    return len(text)


@lru_cache(maxsize=4096)
def _width(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.25
    if character in "MWmw@%—…\ufffd":
        return 1
    if character in " fijlrtI.,:;!'()/":
        return 0.32
    return 0.75 if character.isupper() else 0.58
