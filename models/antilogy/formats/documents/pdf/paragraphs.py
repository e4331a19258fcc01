"""Tells the line ends that close a paragraph from those where the text was merely wrapped."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from antilogy.core.batching import runs
from antilogy.formats.documents.pdf.lines import DOUBLE_SPACING, Line
from antilogy.text.layout import ITEM
from antilogy.text.scripts import length_in_print, unspaced_letters

# Of the usual step between lines. A raised figure may widen a step within a sentence.
_GAP_AFTER_STOP, _GAP_WITHOUT_STOP = 1.15, 1.3
# Of the text's width: the room that must be left, had the next word been added to the line.
_ROOM_AFTER_STOP, _ROOM_WITHOUT_STOP = 0.1, 0.25
_USUAL_LEADING = 1.4  # In type sizes, for text that is never wrapped.
_INDENT, _RAGGED = 0.7, 4  # In type sizes. The room after a stop must be at least the second.
_LONG_LINE = 45  # In characters.


class _Setting(NamedTuple):
    """How a document sets the wrapped lines of one size of type."""

    leading: float
    width: float


class _Measure(NamedTuple):
    """That of a stretch of lines with no gap between them."""

    margins: dict[Line, float]
    """The left edge of each line's column."""
    width: float
    is_justified: bool


class Typesetting:
    def __init__(self, lines: list[Line]) -> None:
        wrapped: defaultdict[float, list[_Setting]] = defaultdict(list)
        for line, following in pairwise(lines):
            step = following.baseline - line.baseline
            if _seems_wrapped(line, following) and 0 < step < DOUBLE_SPACING * line.size:
                wrapped[line.size].append(_Setting(step, line.right - line.left))
        self._settings = {
            size: _Setting(*map(median_low, zip(*found, strict=True)))
            for size, found in wrapped.items()
        }

    def paragraphs(self, lines: list[Line]) -> Iterator[list[Line]]:
        for stretch in runs(lines, self._are_close):
            yield from runs(stretch, partial(_is_wrapped, self._measure(stretch)))

    def _are_close(self, line: Line, following: Line) -> bool:
        change = max(line.size, following.size) - min(line.size, following.size)
        if _is_cut(line, following):
            return change <= 0.2 * line.size
        if change > 0.07 * line.size or (line.is_bold and not following.is_bold):
            return False
        if following.is_bold and not line.is_bold and line.is_finished:
            return False
        setting = self._settings.get(line.size)
        leading = setting.leading if setting else _USUAL_LEADING * line.size
        most = leading * (_GAP_AFTER_STOP if line.is_finished else _GAP_WITHOUT_STOP)
        return line.ends_column(following) or following.baseline - line.baseline <= most

    def _measure(self, stretch: list[Line]) -> _Measure:
        margins: dict[Line, float] = {}
        for column in runs(stretch, lambda line, following: not line.ends_column(following)):
            margins |= dict.fromkeys(column, min(line.left for line in column))
        width = max(line.right - margins[line] for line in stretch)
        wrapped = [line for line, following in pairwise(stretch) if _seems_wrapped(line, following)]
        if not wrapped:  # Its longest line may be short too.
            setting = self._settings.get(stretch[0].size)
            width = (
                max(width, setting.width) if setting else 2 * (width + _RAGGED * stretch[0].size)
            )
        full = sum(line.right - margins[line] > width - 1 for line in wrapped)
        return _Measure(margins, width, is_justified=full >= max(3, 0.7 * len(wrapped)))


def _is_wrapped(measure: _Measure, line: Line, following: Line) -> bool:
    if _is_cut(line, following):
        return True
    if ITEM.match(following.text) and (line.is_finished or _opens_item(line, following)):
        return False
    if line.is_finished and following.parts[1:] and following.text[0].isdecimal():
        return False  # A paragraph's number, which stands in the margin.
    room = measure.width - (line.right - measure.margins[line])
    if not line.is_finished:
        return room - _first_word_width(following) <= _ROOM_WITHOUT_STOP * measure.width
    indent = (following.left - measure.margins[following]) - (line.left - measure.margins[line])
    if indent > _INDENT * line.size and not ITEM.match(line.text):
        return False
    if measure.is_justified:
        return room < line.size
    return room - _first_word_width(following) <= max(
        _ROOM_AFTER_STOP * measure.width, _RAGGED * line.size
    )


def _is_cut(line: Line, following: Line) -> bool:
    """Whether the line plainly ends within a sentence."""
    if line.is_finished or ITEM.match(following.text):
        return False
    return following.starts_small or line.text.endswith(("-", "\u2010", "\u00ad"))


def _seems_wrapped(line: Line, following: Line) -> bool:
    is_caseless = not following.text[0].isupper() or following.text.isupper()
    is_long = length_in_print(line.text) >= (_LONG_LINE / 2 if is_caseless else _LONG_LINE)
    may_be = is_long and not line.is_finished and not ITEM.match(following.text)
    return line.size == following.size and (may_be or _is_cut(line, following))


def _opens_item(line: Line, following: Line) -> bool:
    """A number or a dash may also begin a line by chance, within a sentence."""
    is_listing = ITEM.match(line.text) or line.text.endswith((";", "; and", "; or"))
    return bool(is_listing) or following.text[0] in "•‣◦" or following.left < line.left - 1


def _first_word_width(line: Line) -> float:
    letters = 1 if unspaced_letters(line.text[0]) else len(line.text.partition(" ")[0]) + 1
    return (line.right - line.left) * letters / len(line.text)
