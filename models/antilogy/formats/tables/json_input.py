"""A JSON file as the standard UTF-8 that ijson needs.

Python, pandas and people write NaN, a comma before a closing bracket, and strings that hold a raw
line break or half an emoji. ijson has no option to accept those, so they are rewritten here.
"""

import json
import re
from collections.abc import Iterator

from antilogy.core.text import storable
from antilogy.formats.input_file import InputFile

_CHUNK_CHARACTERS = 2**16
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_STANDARD_STRING = r'"(?:[^"\\\x00-\x1f]++|\\(?!u[dD][89a-fA-F]).)*+"'
_IRREGULAR = rf'{_STRING}|".*|NaN|-?Infinity|,(?=\s*[\]}}])|[\x00\ufeff]'
_UP_TO_IRREGULAR = re.compile(
    rf"((?:{_STANDARD_STRING}|(?!{_IRREGULAR}).)*+)({_IRREGULAR}|\Z)", re.DOTALL
)
_UP_TO_LAST_STRING = re.compile(rf'(?:[^"]*+{_STRING})*+', re.DOTALL)
_REWRITTEN = {"NaN": "null", "Infinity": '"Infinity"', "-Infinity": '"-Infinity"'}


class JsonInput:
    """Gives at most a line at a time, so that `line` is where the parser stands."""

    def __init__(self, file: InputFile) -> None:
        self.line = 1
        self._parts = (part for text in _chunks(file) for part in _standard(text).splitlines(True))
        self._line_ended = False

    def read(self, size: int) -> bytes:
        part = next(self._parts, b"") if size else b""
        if part:
            self.line += self._line_ended
            self._line_ended = part.endswith(b"\n")
        return part


def _chunks(file: InputFile) -> Iterator[str]:
    """Each but the last ends with a string, so no token is cut in two."""
    with file.text() as stream:
        rest = ""
        # Doubling keeps the time linear when one string is very long.
        while more := stream.read(max(_CHUNK_CHARACTERS, len(rest))):
            text = rest + more
            whole = _UP_TO_LAST_STRING.match(text)
            end = whole.end() if whole else 0
            yield text[:end]
            rest = text[end:]
        yield rest


def _standard(text: str) -> bytes:
    return _UP_TO_IRREGULAR.sub(lambda found: found[1] + _rewritten(found[2]), text).encode()


def _rewritten(token: str) -> str:
    if not token.startswith('"'):
        return _REWRITTEN.get(token, "")
    try:
        return json.dumps(storable(json.loads(token, strict=False)), ensure_ascii=False)
    except ValueError:
        return token  # The parser will say what is wrong with it.
