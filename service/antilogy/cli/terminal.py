"""Printing."""

import sys
from collections.abc import Iterable, Sequence

from pydantic import BaseModel

from antilogy.formats.terminal import aligned, one_line


def warn(message: str) -> None:
    print(f"antilogy: {one_line(message)}", file=sys.stderr)


def show_json(value: BaseModel) -> None:
    for warning in getattr(value, "warnings", ()):
        warn(warning)
    sys.stdout.buffer.write(value.model_dump_json(indent=2).encode() + b"\n")


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(*aligned(header, rows), sep="\n")
