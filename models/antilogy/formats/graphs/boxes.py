"""Turns the grid into pixels. Relations run in the gaps between its rows and its columns."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from antilogy.core.replies import Proposition
from antilogy.formats.graphs.labels import one_line
from antilogy.formats.graphs.layout import Cell
from antilogy.formats.graphs.wrapping import wrapped

WIDTH = 200
PADDING = 10
GUTTER = 30
FONT_SIZE = 13
LINE_HEIGHT = 17
MOST_LINES = 12


class Box(NamedTuple):
    proposition: Proposition
    lines: list[str]
    x: int
    y: int
    height: int

    @property
    def bottom(self) -> int:
        return self.y + self.height


def boxes(
    propositions: Sequence[Proposition], cells: Mapping[int, Cell], *, top: int, gap: int
) -> dict[int, Box]:
    rows: dict[int, list[Proposition]] = defaultdict(list)
    for proposition in propositions:
        rows[cells[proposition.id].row].append(proposition)
    placed = {}
    for _, row in sorted(rows.items()):
        labels = [_label(proposition) for proposition in row]
        height = (1 + max(map(len, labels))) * LINE_HEIGHT + 2 * PADDING
        for proposition, lines in zip(row, labels, strict=True):
            x = GUTTER + cells[proposition.id].column * (WIDTH + GUTTER)
            placed[proposition.id] = Box(proposition, lines, x, top, height)
        top += height + gap
    return placed


def _label(proposition: Proposition) -> list[str]:
    return wrapped(one_line(proposition.text), (WIDTH - 2 * PADDING) / FONT_SIZE, MOST_LINES)
