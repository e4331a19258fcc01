"""Reads a job's JSON from disk in flat memory, a row at a time.

The standard decoder reads each value, since ijson refuses the lone surrogates that a job accepts.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from antilogy.analyses.registry import ANALYSES
from antilogy.core.errors import InvalidInputError, TooLargeError
from antilogy.core.limits import enforce
from antilogy.core.settings import Settings

_WINDOW = 2**20
_LONGEST_TOKEN = 16
"""A literal, a number's exponent or an escape that the window cuts off begins this near its end."""
_MOST_VALUES = 500_000
"""In one row. `{},` takes 25 times as much memory once it is decoded."""
_MOST_FIELDS = 100
_ESCAPED = 12
"""The most characters of JSON that one character of text takes."""

_DECODER = json.JSONDecoder()
_SPACE = re.compile(r"[ \t\n\r]*")
_VALUE = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[,\[{]', re.DOTALL)


def read_job(path: Path, settings: Settings) -> dict[str, Any]:
    """The body's fields. The task's rows are an iterator, which reads them again from the file.

    The first pass keeps no row, since `task` and the options may come after them.
    """
    with _reader(path, settings) as reader:
        if reader.peek() != "{":
            reader.value()
            raise InvalidInputError("The body must be a JSON object.")
        fields = {
            name: _input(reader, settings)
            if name == "input" and reader.peek() == "{"
            else reader.option()
            for name in reader.names()
        }
        reader.expect("", "Extra data")
    own = next((each.rows_field for each in ANALYSES if each.name == fields.get("task")), "")
    given = fields.get("input")
    if isinstance(given, dict) and isinstance(given.get(own), _Unread):
        given[own] = _rows(path, given[own], settings)
        for name in [name for name, value in given.items() if isinstance(value, _Unread)]:
            with _reader(path, settings) as reader:
                reader.skip_to(given[name].start)
                given[name] = reader.option()
    return fields


@dataclass(frozen=True)
class _Unread:
    """A list under a name that some task gives its rows."""

    start: int


def _input(reader: "_Reader", settings: Settings) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name in reader.names():
        limits = [each.rows_setting for each in ANALYSES if each.rows_field == name]
        if limits and reader.peek() == "[":
            fields[name] = _Unread(reader.position)
            setting = max(limits, key=lambda limit: getattr(settings, limit))
            for count, _ in enumerate(reader.items(), 1):
                enforce(settings, setting, name, count, "rows or more")
        else:
            fields[name] = reader.option()
    return fields


def _rows(path: Path, rows: _Unread, settings: Settings) -> Iterator[Any]:
    with _reader(path, settings) as reader:
        reader.skip_to(rows.start)
        yield from reader.items()


@contextmanager
def _reader(path: Path, settings: Settings) -> Iterator["_Reader"]:
    with path.open("rb") as start:
        encoding = json.detect_encoding(start.read(4))
    longest = max(
        _ESCAPED * settings.max_job_document_characters, 2 * settings.max_job_source_characters
    )
    try:
        with path.open(encoding=encoding, errors="surrogatepass", newline="") as stream:
            yield _Reader(stream, longest)
    except (ValueError, RecursionError):
        raise InvalidInputError("The body cannot be read. Send a JSON object in UTF-8.") from None


class _Reader:
    """A window on the text, which grows only to hold one value."""

    def __init__(self, stream: TextIO, longest: int) -> None:
        self._stream, self._longest = stream, longest
        self._text, self._at, self._dropped = "", 0, 0
        self._option_characters = self._option_values = 0

    @property
    def position(self) -> int:
        return self._dropped + self._at

    def skip_to(self, position: int) -> None:
        while self._dropped + len(self._text) < position:
            self._at = len(self._text)
            self._read_more()
        self._at = position - self._dropped

    def peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def expect(self, character: str, complaint: str | None = None) -> None:
        if self.peek() != character:
            raise self._invalid(self._at, complaint or f"Expecting {character!r} delimiter")
        self._at += 1

    def items(self) -> Iterator[Any]:
        return (self.value() for _ in self._members("[", "]"))

    def names(self) -> Iterator[str]:
        """The caller reads each one's value before it asks for the next."""
        for count, _ in enumerate(self._members("{", "}"), 1):
            if count > _MOST_FIELDS:
                raise InvalidInputError("The body has fields that are not known. Remove them.")
            if self.peek() != '"':
                raise self._invalid(self._at, "Expecting property name enclosed in double quotes")
            name = self.option()
            self.expect(":")
            yield name

    def option(self) -> Any:
        """A value that stays in memory. All of them together may be as large as one row."""
        self.peek()
        start, value = self.position, self.value()
        self._option_characters += self.position - start
        self._option_values += _values_in(self._text[start - self._dropped : self._at])
        self._check_size(self._option_characters, self._option_values)
        return value

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
                if not self._is_cut_off(end) or not self._grow():
                    self._at = end
                    return value
            except json.JSONDecodeError as error:
                may_go_on = self._is_cut_off(error.pos) or error.msg.startswith("Unterminated")
                if not (may_go_on and self._grow()):
                    raise self._invalid(error.pos, error.msg) from None

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self.expect(opening)
        if self.peek() != closing:
            yield
            while self.peek() != closing:
                self.expect(",")
                yield
        self._at += 1

    def _is_cut_off(self, at: int) -> bool:
        return at + _LONGEST_TOKEN > len(self._text)

    def _grow(self) -> bool:
        unfinished = self._text[self._at :]
        self._check_size(len(unfinished), _values_in(unfinished))
        return self._read_more()

    def _read_more(self) -> bool:
        if more := self._stream.read(_WINDOW):
            self._dropped += self._at
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _check_size(self, characters: int, values: int) -> None:
        if characters > self._longest or values > _MOST_VALUES:
            raise TooLargeError(
                f"The row or option near character {self.position:,} is too large. One may take "
                f"{self._longest:,} characters of JSON, with {_MOST_VALUES:,} values. Split it."
            )

    def _invalid(self, at: int, complaint: str) -> InvalidInputError:
        place = self._dropped + at
        return InvalidInputError(f"The body is not valid JSON at character {place}: {complaint}.")


def _values_in(text: str) -> int:
    """Roughly, and without decoding them."""
    return sum(1 for _ in _VALUE.finditer(text))
