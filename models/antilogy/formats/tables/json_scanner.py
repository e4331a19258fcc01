"""JSON read one value at a time.

Streaming parsers give no line numbers and refuse the NaN that Python and pandas write, so this
feeds the standard decoder from a sliding buffer.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import TextIO

from antilogy.core.errors import InvalidInputError
from antilogy.formats.tables.source import Source

_CHUNK_CHARACTERS = 2**16
# A number, a literal or an escape this close to the buffer's end may have been cut short.
_MARGIN = 16
_SPACE = re.compile(r"[\s\ufeff]*")


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"an object has the key {repeated!r} more than once")
    return fields


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object,
    parse_constant=lambda name: None if name == "NaN" else name,
    strict=False,
)


class Scanner:
    def __init__(self, source: Source, stream: TextIO) -> None:
        self.line = 1
        self._source = source
        self._stream = stream
        self._buffer = ""
        self._at = 0

    def error(self, cause: str) -> InvalidInputError:
        return self._source.error(cause, f"line {self.line}")

    def peek(self) -> str:
        """The next character that is not white space, or nothing at the end."""
        while True:
            if space := _SPACE.match(self._buffer, self._at):
                self._advance(space.end())
            if self._at < len(self._buffer) or not self._refill():
                return self._buffer[self._at : self._at + 1]

    def value(self) -> object:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                cut_short = self._is_near_end(error.pos) or error.msg.startswith("Unterminated")
                if cut_short and self._refill():
                    continue
                self._advance(error.pos)
                cause = error.msg.lower().removesuffix(" at").removesuffix(" starting")
                raise self.error(f"it is not valid JSON ({cause})") from error
            except RecursionError as error:
                raise self.error("it is nested too deeply") from error
            except ValueError as error:
                raise self.error(str(error)) from error
            if not (self._is_near_end(end) and self._refill()):
                self._advance(end)
                return value

    def items(self) -> Iterator[tuple[int, object]]:
        """An array's values, each with its line."""
        for _ in self._members("[", "]"):
            yield self.line, self.value()

    def keys(self) -> Iterator[str]:
        """An object's keys. The caller reads each one's value before it asks for the next."""
        for _ in self._members("{", "}"):
            if self.peek() != '"':
                raise self.error("it is not valid JSON (expecting a name in double quotes)")
            key = str(self.value())
            self._take(":")
            yield key

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self._take(",")
        self._take(closing)

    def _take(self, mark: str) -> None:
        if not self.peek():
            raise self.error("the JSON breaks off, so the file may have been cut short")
        if self.peek() != mark:
            raise self.error(f"it is not valid JSON (expecting {mark!r})")
        self._at += 1

    def _advance(self, to: int) -> None:
        self.line += self._buffer.count("\n", self._at, to)
        self._at = to

    def _is_near_end(self, position: int) -> bool:
        return position + _MARGIN > len(self._buffer)

    def _refill(self) -> bool:
        # Doubling keeps the retries on one long value linear.
        more = self._stream.read(max(_CHUNK_CHARACTERS, len(self._buffer) - self._at))
        if more:
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)
