"""Printing. A user's text never reaches a terminal as a control sequence."""

import re
import sys
from collections.abc import Iterable, Sequence

from pydantic import BaseModel

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(text: str, longest: int = 10**6) -> str:
    flat = _CONTROL.sub("\ufffd", " ".join(text.split()))
    return flat if len(flat) <= longest else flat[: longest - 1] + "…"


def warn(message: str) -> None:
    print(f"antilogy: {one_line(message)}", file=sys.stderr)


def show_json(value: BaseModel) -> None:
    for warning in getattr(value, "warnings", ()):
        warn(warning)
    sys.stdout.buffer.write(value.model_dump_json(indent=2).encode() + b"\n")


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [list(header), *([one_line(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
