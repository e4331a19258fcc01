"""JSON arrays, bare or wrapped in an object, and JSON Lines."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import takewhile
from typing import Any

import ijson

from antilogy.core.errors import InvalidInputError
from antilogy.core.text import listed, storable
from antilogy.formats.input_file import InputFile
from antilogy.formats.tables.cells import MOST_COLUMNS, Record, is_filled, json_cell
from antilogy.formats.tables.names import DEFAULT_COLUMN, folded, is_familiar
from antilogy.formats.tables.options import NO_SHEET, choose
from antilogy.formats.tables.table import Contents

LINES_SUFFIXES = (".jsonl", ".ndjson")

_DEEPEST = 200
_MOST_READ = 2**16

_Event = tuple[str, Any]
_Path = tuple[str, ...]


def read_json(file: InputFile, expect: Sequence[str], sheet: str | None) -> Contents:
    """The columns are the keys of all the objects, in the order of their first appearance."""
    path = _path_to_rows(file, expect, sheet)
    keys: dict[str, None] = {}
    for _, fields in _objects(file, path):
        keys.update(dict.fromkeys(fields))
        if len(keys) > MOST_COLUMNS:
            raise file.error(f"its objects have more than {MOST_COLUMNS:,} different keys")
    if not keys:
        raise file.error("it holds no rows")

    def records() -> Iterator[Record]:
        for number, fields in _objects(file, path):
            row = [json_cell(fields.get(key)) for key in keys]
            if any(map(is_filled, row)):
                yield Record(number, row)

    columns = [storable(key) for key in keys]
    return Contents(columns, records, sheet=".".join(path) if path else None)


class _Parser:
    """Builds values from ijson's events. Its own builder would let a repeated key lose text."""

    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._parts = self._line_parts()
        self._line = 1
        self.events = self._events()

    def read(self, size: int) -> bytes:
        """Gives ijson at most a line at a time, so that an error can name its line."""
        return next(self._parts, b"") if size else b""

    def error(self, cause: str) -> InvalidInputError:
        return self._file.error(cause, f"line {self._line}")

    def value(self, event: _Event, depth: int = 0) -> object:
        """The value that starts with this event."""
        kind, value = event
        if depth > _DEEPEST:
            raise self.error("it is nested too deeply")
        if kind == "start_array":
            return [self.value(item, depth + 1) for item in self.items()]
        if kind != "start_map":
            return float(value) if isinstance(value, Decimal) else value
        fields: dict[str, object] = {}
        for key, member in self.members():
            if key in fields:
                raise self.error(f"an object has the key {key!r} more than once")
            fields[key] = self.value(member, depth + 1)
        return fields

    def items(self) -> Iterator[_Event]:
        """The first event of each item. The caller reads the item before it asks for the next."""
        return takewhile(lambda event: event[0] != "end_array", self.events)

    def members(self) -> Iterator[tuple[str, _Event]]:
        """Like `items`, for an object."""
        for _, key in takewhile(lambda event: event[0] != "end_map", self.events):
            yield key, next(self.events)

    def leaves(self, path: _Path = ()) -> Iterator[tuple[_Path, _Event]]:
        """Like `members`, but it goes into nested objects."""
        if len(path) > _DEEPEST:
            raise self.error("it is nested too deeply")
        for key, event in self.members():
            if event[0] == "start_map":
                yield from self.leaves((*path, key))
            else:
                yield (*path, key), event

    def count(self, event: _Event) -> int:
        """Pass over a value in flat memory, and say how many items it has if it is an array."""
        items = self.items() if event[0] == "start_array" else ()
        return sum(1 for _ in map(self.value, items))

    def _line_parts(self) -> Iterator[bytes]:
        line = 1
        with self._file.text() as stream:
            while part := stream.readline(_MOST_READ):
                self._line = line
                line += part.endswith("\n")
                yield part.removeprefix("\ufeff").encode()

    def _events(self) -> Iterator[_Event]:
        try:
            yield from ijson.basic_parse(self, multiple_values=True)
        except UnicodeDecodeError as error:
            raise self.error("a string holds half of a character, such as \\udc00") from error
        except ijson.JSONError as error:
            cause = str(error).partition("\n")[0].rpartition("error: ")[2].rstrip(".")
            if cause in ("premature EOF", "Incomplete JSON content"):
                raise self.error("the JSON breaks off, so it may have been cut short") from error
            raise self.error(f"it is not valid JSON ({cause})") from error


def _path_to_rows(file: InputFile, expect: Sequence[str], sheet: str | None) -> _Path:
    """Where the rows are, if the file is one object that is not itself a row."""
    outline = _outline(_Parser(file))
    if sheet is not None:
        return _named_list(file, list(outline[0]) if outline else [], sheet)
    if outline is None:
        return ()
    lengths, texts = outline
    lists = [path for path, length in lengths.items() if length] or list(lengths)
    lists = [path for path in lists if len(path) == min(map(len, lists))]
    has_text, in_lines = is_familiar(texts, expect), file.suffix in LINES_SUFFIXES
    has_own_list = any(len(path) == 1 for path in lengths)
    if (has_text and in_lines) if has_own_list else (has_text or in_lines):
        return ()
    if not lists:
        raise file.error("it is an object with no list; save the rows as one array")
    if len(lists) > 1:
        names = [".".join(path) for path in lists]
        cause = f"it is an object with several lists ({listed(names)})"
        raise file.error(cause, remedy=choose("sheet", names))
    return lists[0]


def _named_list(file: InputFile, lists: Sequence[_Path], name: str) -> _Path:
    for path in lists:
        if folded(".".join(path)) == folded(name):
            return path
    if not lists:
        raise file.error(f"it has no list called {name!r}", remedy=NO_SHEET)
    names = listed([".".join(path) for path in lists])
    raise file.error(f"it has no list called {name!r}; its lists are {names}")


def _outline(parser: _Parser) -> tuple[dict[_Path, int], list[str]] | None:
    """If the file is one object: its lists with their lengths, and the keys of its strings."""
    if next(parser.events)[0] != "start_map":
        return None
    lengths, texts = {}, []
    for path, event in parser.leaves():
        if event[0] == "start_array":
            if path in lengths:
                raise parser.error(f"an object has the key {path[-1]!r} more than once")
            lengths[path] = parser.count(event)
        elif event[0] == "string" and len(path) == 1:
            texts.append(path[0])
    return None if next(parser.events, None) else (lengths, texts)


def _objects(file: InputFile, path: _Path) -> Iterator[tuple[int, dict[str, object]]]:
    parser, kind = _Parser(file), None
    for number, value in enumerate(map(parser.value, _row_starts(parser, path)), 1):
        if value is None or value == "" or value == {}:
            continue
        kind = kind or type(value)
        if not isinstance(value, dict | str) or type(value) is not kind:
            raise parser.error("rows must be all objects or all strings")
        yield number, value if isinstance(value, dict) else {DEFAULT_COLUMN: value}


def _row_starts(parser: _Parser, path: _Path) -> Iterator[_Event]:
    first = next(parser.events)
    if path:
        for at, event in parser.leaves():
            if at == path and event[0] == "start_array":
                yield from parser.items()
            else:
                parser.count(event)
    elif first[0] == "start_array":
        yield from parser.items()
        if next(parser.events, None):
            raise parser.error("more follows the array; save the rows as one array")
    else:
        yield first
        yield from parser.events
