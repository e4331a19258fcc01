"""JSON arrays, bare or wrapped in an object, and JSON Lines."""

import json
import math
from collections.abc import Iterator, Sequence

from antilogy.core.text import storable
from antilogy.formats.tables.cells import MOST_COLUMNS, Cell, is_filled
from antilogy.formats.tables.json_scanner import Scanner
from antilogy.formats.tables.names import DEFAULT_COLUMN, is_familiar, listed
from antilogy.formats.tables.source import Source
from antilogy.formats.tables.table import Table

LINES_SUFFIXES = (".jsonl", ".ndjson")


def read_json(source: Source, expect: Sequence[str]) -> Table:
    """The columns are the keys of all the objects, in the order of their first appearance."""
    wrapper = _wrapping_key(source, expect)
    keys: dict[str, None] = {}
    for fields in _objects(source, wrapper):
        keys.update(dict.fromkeys(fields))
        if len(keys) > MOST_COLUMNS:
            raise source.error(f"its objects have more than {MOST_COLUMNS:,} different keys")
    if not keys:
        raise source.error("it holds no rows")

    def rows() -> Iterator[list[Cell]]:
        for fields in _objects(source, wrapper):
            row = [_cell(fields.get(key)) for key in keys]
            if any(map(is_filled, row)):
                yield row

    return Table(source, [storable(key) for key in keys], rows)


def _wrapping_key(source: Source, expect: Sequence[str]) -> str | None:
    """Where the rows are, if the file is one object that is not itself a row."""
    with source.text() as stream:
        scanner = Scanner(source, stream)
        if scanner.peek() != "{":
            return None
        lengths, texts = _outline(scanner)
        if scanner.peek():
            return None
    lists = [key for key, length in lengths if length] or [key for key, _ in lengths]
    has_text, in_lines = is_familiar(texts, expect), source.suffix in LINES_SUFFIXES
    if (has_text and in_lines) if lists else (has_text or in_lines):
        return None
    if len(lists) != 1:
        found = f"several lists ({listed(lists)})" if lists else "no list"
        raise source.error(f"it is an object with {found}; save the rows as one array")
    return lists[0]


def _outline(scanner: Scanner) -> tuple[list[tuple[str, int]], list[str]]:
    """An object's lists with their lengths, and the keys of its strings."""
    lengths, texts = [], []
    for key in scanner.keys():  # noqa: SIM118
        if scanner.peek() == "[":
            lengths.append((key, sum(1 for _ in scanner.items())))
        elif isinstance(scanner.value(), str):
            texts.append(key)
    return lengths, texts


def _objects(source: Source, wrapper: str | None) -> Iterator[dict[str, object]]:
    kind = None
    with source.text() as stream:
        for line, value in _values(Scanner(source, stream), wrapper):
            if value is None or value == "" or value == {}:
                continue
            kind = kind or type(value)
            if not isinstance(value, dict | str) or type(value) is not kind:
                raise source.error("rows must be all objects or all strings", f"line {line}")
            yield value if isinstance(value, dict) else {DEFAULT_COLUMN: value}


def _values(scanner: Scanner, wrapper: str | None) -> Iterator[tuple[int, object]]:
    if wrapper is not None:
        for key in scanner.keys():  # noqa: SIM118
            if key == wrapper and scanner.peek() == "[":
                yield from scanner.items()
            else:
                scanner.value()
    elif scanner.peek() == "[":
        yield from scanner.items()
        if scanner.peek():
            raise scanner.error("more follows the array; save the rows as one array")
    else:
        while scanner.peek():
            yield scanner.line, scanner.value()


def _cell(value: object) -> Cell:
    if isinstance(value, str):
        return storable(value) or None
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    return storable(json.dumps(value, ensure_ascii=False))
