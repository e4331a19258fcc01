"""Reads a job's JSON from disk in flat memory, a row at a time."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import ijson

from antilogy.analyses.registry import ANALYSES
from antilogy.core.errors import InvalidInputError, TooLargeError
from antilogy.core.limits import enforce
from antilogy.core.settings import Settings

_BLOCK_CHARACTERS = 2**18
_MOST_VALUES = 500_000
"""In one row. `{},` takes 25 times as much memory once it is decoded."""
_ESCAPED = 12
"""The most characters of JSON that one character of text takes."""

_ESCAPE = re.compile(
    r"""\\(?: (?P<cut>.{0,10}\Z) | \\ | u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w
            | (?P<half>u[dD][89a-fA-F]\w\w) )""",
    re.DOTALL | re.VERBOSE,
)
"""One that the block may cut off, a backslash, a surrogate pair, or half of a pair."""
_DIGITS = re.compile(r"([0-9](?<![0-9]{2})[0-9]{2000})([0-9])")
"""ijson mishandles a number too long for `int`. An escape makes one invalid, but not a text."""


class _Unread(NamedTuple):
    """A list under a name that some task gives its rows."""

    position: int


def read_job(path: Path, settings: Settings) -> dict[str, Any]:
    """The body's fields. The task's rows are an iterator, which reads them again from the file.

    The first pass keeps no row, since `task` and the options may come after them.
    """
    with _parser(path, settings) as parser:
        if parser.event != "start_map":
            raise InvalidInputError("The body must be a JSON object.")
        fields = {
            name: _input(parser, settings) if name == "input" else parser.value()
            for name in parser.names()
        }
        parser.advance()  # It raises if anything follows.
    own = next((kind.rows_field for kind in ANALYSES if kind.name == fields.get("task")), "")
    given = fields.get("input")
    if isinstance(given, dict) and isinstance(given.get(own), _Unread):
        given[own] = _rows(path, given[own], settings)
        for name in [name for name, value in given.items() if isinstance(value, _Unread)]:
            with _parser(path, settings, given[name].position) as parser:
                given[name] = parser.value()
    return fields


def _input(parser: "_Parser", settings: Settings) -> Any:
    if parser.event != "start_map":
        return parser.value()
    fields: dict[str, Any] = {}
    for name in parser.names():
        limits = [kind.rows_setting for kind in ANALYSES if kind.rows_field == name]
        if limits and parser.event == "start_array":
            fields[name] = _Unread(parser.position)
            setting = max(limits, key=lambda limit: getattr(settings, limit))
            for rows, _ in enumerate(parser.rows(), 1):
                enforce(settings, setting, name, rows, "rows or more")
        else:
            fields[name] = parser.value()
    return fields


def _rows(path: Path, rows: _Unread, settings: Settings) -> Iterator[Any]:
    with _parser(path, settings, rows.position) as parser:
        yield from parser.rows()


@contextmanager
def _parser(path: Path, settings: Settings, position: int = 1) -> Iterator["_Parser"]:
    with path.open("rb") as start:
        encoding = json.detect_encoding(start.read(4))
    longest = max(
        _ESCAPED * settings.max_job_document_characters, 2 * settings.max_job_source_characters
    )
    with path.open(encoding=encoding, newline="") as stream:
        parser = _Parser(_blocks(stream), longest)
        try:
            parser.skip_to(position)
            yield parser
        except ijson.JSONError as error:
            reason = str(error).partition("\n")[0].rstrip(".")  # The rest quotes the text.
            raise InvalidInputError(
                f"The body is not valid JSON{parser.place}: {reason}."
            ) from None
        except (ValueError, ArithmeticError, RecursionError):
            raise InvalidInputError("The body cannot be read. Send JSON in UTF-8.") from None


def _blocks(stream: TextIO) -> Iterator[str]:
    """JSON allows half an emoji, which ijson would garble. It becomes U+FFFD, as in any request."""
    held = ""

    def replaced(escape: re.Match[str]) -> str:
        nonlocal held
        if escape["cut"] is not None:
            held = escape[0]
            return ""
        return "\ufffd" if escape["half"] else escape[0]

    while more := stream.read(_BLOCK_CHARACTERS):
        text, held = held + more, ""
        yield _DIGITS.sub(r"\1\\u003\2", _ESCAPE.sub(replaced, text))
    yield _ESCAPE.sub(replaced, held + " " * _ESCAPED)


class _Parser:
    """Builds values from ijson's events. Each row has a bound, and all the options share one."""

    def __init__(self, blocks: Iterator[str], longest: int) -> None:
        self.event, self.position, self.place = "", 0, ""
        self._scalar: Any = None
        self._blocks, self._longest = filter(None, blocks), longest
        self._characters = self._values = 0
        self._events = ijson.basic_parse(self)

    def read(self, size: int) -> bytes:
        """For ijson, which would hold a string of any length."""
        if self._characters > self._longest:
            raise self._too_large()
        block = next(self._blocks, "") if size else ""
        self._characters += len(block)
        return block.encode()

    def skip_to(self, position: int) -> None:
        for _ in islice(self._events, position - 1):
            self._characters = 0
        self.advance()

    def advance(self) -> str:
        self.event, self._scalar = next(self._events, ("", None))
        self.position += 1
        self._values += 1
        if self._values > _MOST_VALUES:
            raise self._too_large()
        return self.event

    def names(self) -> Iterator[str]:
        """The caller reads each one's value before it asks for the next."""
        while self.advance() != "end_map":
            name = self._scalar
            self.advance()
            yield name

    def value(self) -> Any:
        if self.event == "start_map":
            return {name: self.value() for name in self.names()}
        if self.event == "start_array":
            return [self.value() for _ in iter(self.advance, "end_array")]
        return float(self._scalar) if isinstance(self._scalar, Decimal) else self._scalar

    def rows(self) -> Iterator[Any]:
        of_options = self._characters, self._values
        for index in count():
            self.place, self._characters, self._values = f" at the row of index {index}", 0, 0
            if self.advance() == "end_array":
                break
            yield self.value()
        self.place, (self._characters, self._values) = "", of_options

    def _too_large(self) -> TooLargeError:
        return TooLargeError(
            f"The body is too large{self.place}. One row, or all the options, may take "
            f"{self._longest:,} characters of JSON, with {_MOST_VALUES:,} values. Split it."
        )
