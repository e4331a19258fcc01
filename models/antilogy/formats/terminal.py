"""Text for a terminal. A user's text never reaches one as a control sequence."""

import re
from collections.abc import Iterable, Sequence

import regex
from rich.cells import cell_len, set_cell_size

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_DIRECTION = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_LEFT_TO_RIGHT_MARK = "\u200e"


def one_line(text: str, longest: int | None = None) -> str:
    """`longest` counts the terminal's cells, of which a Chinese character fills two."""
    flat = _CONTROL.sub("\ufffd", " ".join(_DIRECTION.sub("", text).split()))
    if longest and cell_len(flat) > longest:
        flat = set_cell_size(flat, longest - 1).rstrip() + "…"
    # Without the mark, figures that follow Arabic or Hebrew are drawn as part of it, to its left.
    return flat + _LEFT_TO_RIGHT_MARK if _RIGHT_TO_LEFT.search(flat) else flat


def aligned(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    lines = [[one_line(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    return ["  ".join(map(set_cell_size, line, widths)).rstrip() for line in lines]
