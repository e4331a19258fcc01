"""Puts a page's lines in reading order.

Most programs draw text in that order, and know it better than geometry can tell. So the order of
drawing is kept, except where the layout plainly contradicts it.
"""

from itertools import pairwise
from statistics import median
from typing import NamedTuple

from antilogy.core.batching import runs
from antilogy.formats.documents.pdf.lines import DOUBLE_SPACING, GAP, Line, whole_lines

# Both bound the work on a page of scattered labels, such as a map.
_MOST_BLOCKS, _MOST_IN_COLUMNS = 200, 600
_FEWEST_WORDS = 3


def in_reading_order(parts: list[Line]) -> list[Line]:
    blocks = _blocks(whole_lines(_by_column(parts)))
    if len(blocks) <= _MOST_BLOCKS:
        blocks = _sorted(blocks)
    return [line for block in blocks for line in block.lines]


def _by_column(parts: list[Line]) -> list[Line]:
    """Separates columns of prose that were drawn row by row."""
    ordered: list[Line] = []
    while len(ordered) < len(parts):
        start = len(ordered)
        left, right = _beside_gutter(parts[start : start + _MOST_IN_COLUMNS])
        if _are_columns(left, right):
            ordered += left + _by_column(right)
        else:
            ordered.append(parts[start])
    return ordered


def _beside_gutter(parts: list[Line]) -> tuple[list[Line], list[Line]]:
    """The parts on each side of the gap after the first, until one of them crosses it."""
    left: list[Line] = []
    right: list[Line] = []
    if len(parts) < 2 or abs(parts[1].baseline - parts[0].baseline) > 2 * parts[0].size:
        return left, right
    if all(len(part.text.split()) < _FEWEST_WORDS for part in parts[:6]):  # A table's cells.
        return left, right
    start, end, width = parts[0].right, parts[1].left, GAP * parts[0].size
    for part in parts if end - start > width else ():
        if part.right < end - width and part.left < start:
            left.append(part)
            start = max(start, part.right)
        elif part.left > start + width:
            right.append(part)
            end = min(end, part.left)
        else:
            break
    return left, right


def _are_columns(left: list[Line], right: list[Line]) -> bool:
    """And not a table, whose rows are to be read across."""
    if len(left) < 2 or len(right) < 2:
        return False
    edge = min(part.left for part in right)
    aligned = sum(part.left - edge < 1 for part in right)
    is_wide = edge - max(part.right for part in left) > 2 * left[0].size
    # Wide spaces in two justified lines may happen to line up.
    return aligned >= (2 if is_wide else 3) and _is_prose(left) and _is_prose(right)


def _is_prose(parts: list[Line]) -> bool:
    """Its lines hold several words, and its sentences run on from one to the next."""
    lines = whole_lines(parts)
    runs_on = sum(
        not a.is_finished and (b.starts_small or b.text.isupper()) for a, b in pairwise(lines)
    )
    words = median(len(part.text.split()) for part in parts)
    has_sentences = any(line.is_finished or ". " in line.text for line in lines)
    return words >= _FEWEST_WORDS and has_sentences and runs_on >= max(1, (len(lines) - 1) / 4)


class _Block(NamedTuple):
    lines: list[Line]
    left: float
    right: float
    top: float
    bottom: float

    def precedes(self, other: "_Block") -> bool:
        if self.left < other.right and other.left < self.right:
            return self.bottom < other.top
        return self.right <= other.left and self.top < other.bottom and other.top < self.bottom


def _blocks(lines: list[Line]) -> list[_Block]:
    """Runs of lines that were drawn one under another."""
    return [
        _Block(
            run,
            left=min(line.left for line in run),
            right=max(line.right for line in run),
            top=run[0].baseline - 0.7 * run[0].size,
            bottom=run[-1].baseline,
        )
        for run in runs(lines, _is_above)
    ]


def _is_above(above: Line, line: Line) -> bool:
    overlaps = line.left < above.right and above.left < line.right
    return overlaps and 0 < line.baseline - above.baseline < DOUBLE_SPACING * line.size


def _sorted(blocks: list[_Block]) -> list[_Block]:
    """Each comes after those above it and to its left, and if it can, after the one drawn last."""
    waiting = {
        index: {i for i, other in enumerate(blocks) if i != index and other.precedes(block)}
        for index, block in enumerate(blocks)
    }
    ordered, index = [], -1
    while waiting:
        free = [i for i, earlier in waiting.items() if waiting.keys().isdisjoint(earlier)] or [
            *waiting
        ]
        index = index + 1 if index + 1 in free else free[0]
        del waiting[index]
        ordered.append(blocks[index])
    return ordered
