"""Text for a terminal. A user's text never reaches one as a control sequence."""

import re
from collections.abc import Iterable, Sequence

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(text: str, longest: int = 10**6) -> str:
    flat = _CONTROL.sub("\ufffd", " ".join(text.split()))
    return flat if len(flat) <= longest else flat[: longest - 1] + "…"


def aligned(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    lines = [[one_line(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
