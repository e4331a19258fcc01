"""Turns the grid into pixels: boxes, and arrows in the gaps between its rows and columns."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from antilogy.core.batching import grouped
from antilogy.core.replies import Proposition, Relation
from antilogy.formats.graphs.labels import one_line, wrapped
from antilogy.formats.graphs.layout import Slot

WIDTH = 200
PADDING = 10
GUTTER = 30
FONT_SIZE = 13
LINE_HEIGHT = 17
MOST_LINES = 12
ROW_GAP = 72
_HEAD = 12
_STEM = 20
_SIGN_SPACING = 26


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
    propositions: Sequence[Proposition], slots: Mapping[int, Slot], *, top: int, gap: int
) -> dict[int, Box]:
    rows = grouped((slots[proposition.id].row, proposition) for proposition in propositions)
    placed = {}
    for _, row in sorted(rows.items()):
        labels = [_label(proposition) for proposition in row]
        height = (1 + max(map(len, labels))) * LINE_HEIGHT + 2 * PADDING
        for proposition, lines in zip(row, labels, strict=True):
            x = GUTTER + slots[proposition.id].column * (WIDTH + GUTTER)
            placed[proposition.id] = Box(proposition, lines, x, top, height)
        top += height + gap
    return placed


def _label(proposition: Proposition) -> list[str]:
    return wrapped(one_line(proposition.text), (WIDTH - 2 * PADDING) / FONT_SIZE, MOST_LINES)


class _Look(NamedTuple):
    colour: str
    dashes: str
    head: str
    sign: str
    side: int
    """Keeps a support and an attack on one target from sharing a line."""


_SUPPORT = _Look("#1b6b45", "none", "m0 2l5 10h-10z", "m-4 0h8m-4 -4v8", 0)
_ATTACK = _Look("#b3261e", "6 4", "m-9 5h18v3h-18z", "m-4 0h8", 1)


def arrows(relations: Sequence[Relation], boxes: Mapping[int, Box]) -> Iterator[str]:
    left_to_right = sorted(relations, key=lambda link: boxes[link.target].x)
    for source, leaving in grouped((link.source, link) for link in left_to_right).items():
        first = boxes[source].x + (WIDTH - _SIGN_SPACING * (len(leaving) - 1)) // 2
        for place, relation in enumerate(leaving):
            start = first + place * _SIGN_SPACING
            yield _arrow(relation, boxes[source], boxes[relation.target], start)


def legend(x: int, y: int) -> Iterator[str]:
    for left, look, word in ((x + 8, _SUPPORT, "supports"), (x + 112, _ATTACK, "attacks")):
        yield _marks(look, f"M{left} {y + 36}V{y + 8}", (left, y + 36), (left, y))
        yield f'<text x="{left + 16}" y="{y + 28}">{word}</text>'


def _arrow(relation: Relation, source: Box, target: Box, start: int) -> str:
    look, verb = (_ATTACK, "attacks") if relation.type == "attack" else (_SUPPORT, "supports")
    end = target.x + WIDTH // 2 + look.side * 2 * _SIGN_SPACING
    route = _route(source, target, start, end, lane=2 * (relation.target % 2) + look.side)
    title = f"{relation.source} {verb} {relation.target} (probability {relation.probability:.2f})"
    marks = _marks(look, route, (start, source.y - 9), (end, target.bottom))
    return f'<g class="relation"><title>{title}</title>{marks}</g>'


def _route(source: Box, target: Box, start: int, end: int, lane: int) -> str:
    x, y = start, source.y - _STEM
    route = f"M{x} {source.y}V{y}"
    if source.y - target.bottom > ROW_GAP:
        # Climbing in a gutter keeps the line from passing behind the boxes in between.
        side = source.x + WIDTH if target.x > source.x else source.x - GUTTER
        x, y = side + (lane + 1) * GUTTER // 5, target.bottom + ROW_GAP - _STEM
        route += f"H{x}V{y}"
    neck = target.bottom + _HEAD
    return f"{route}C{x} {neck + 8} {end} {y - 8} {end} {neck}v-4"


def _marks(look: _Look, route: str, tail: tuple[int, int], tip: tuple[int, int]) -> str:
    return (
        f'<g stroke="{look.colour}" stroke-width="1.5" fill="none">'
        f'<path d="{route}" stroke-dasharray="{look.dashes}"/>'
        f'<path d="M{tip[0]} {tip[1]}{look.head}" fill="{look.colour}"/>'
        f'<circle cx="{tail[0]}" cy="{tail[1]}" r="8" fill="#fff"/>'
        f'<path d="M{tail[0]} {tail[1]}{look.sign}"/></g>'
    )
