"""Reads a multipart form, with each file straight to disk.

Starlette's reader keeps a file under 1 MiB in memory, so thousands of documents would add up.
"""

from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException

from antilogy.analyses.reading import File
from antilogy.core.errors import InvalidInputError, TooLargeError
from antilogy.core.text import storable

_MOST_FIELDS, _LONGEST_FIELD, _LONGEST_HEADER = 10, 2**22, 2**12

Form = ImmutableMultiDict[str, str | File]


async def read_form(http: Request, folder: Path, *, most_files: int) -> Form:
    media_type, options = parse_options_header(http.headers.get("content-type"))
    if media_type.lower() != b"multipart/form-data":
        return Form()
    parts = _Parts(folder, most_files)
    try:
        parser = MultipartParser(options[b"boundary"], parts.callbacks())
        async for block in http.stream():
            await run_in_threadpool(parser.write, block)
    except (FormParserError, KeyError, UnicodeDecodeError):  # A key is a boundary or a name.
        raise HTTPException(400) from None
    finally:
        parts.content.close()
    if not parts.is_complete:
        raise InvalidInputError("The upload ends before its closing boundary. Send it again.")
    return Form(parts.found)


class _Parts:
    """Takes the parser's events. Only the file that is being written is open."""

    def __init__(self, folder: Path, most_files: int) -> None:
        self.found: list[tuple[str, str | File]] = []
        self.is_complete = False
        self.content: BinaryIO = BytesIO()
        self._folder, self._most_files, self._files = folder, most_files, 0
        self._header, self._value = bytearray(), bytearray()
        self._disposition: dict[bytes, bytes] = {}

    def callbacks(self) -> Any:
        return {
            "on_part_begin": lambda: self._disposition.clear(),
            "on_header_field": lambda data, start, end: _extend(self._header, data[start:end]),
            "on_header_value": lambda data, start, end: _extend(self._value, data[start:end]),
            "on_header_end": self._end_header,
            "on_headers_finished": self._open,
            "on_part_data": lambda data, start, end: self._write(data[start:end]),
            "on_part_end": self._close,
            "on_end": lambda: setattr(self, "is_complete", True),
        }

    def _end_header(self) -> None:
        if self._header.lower() == b"content-disposition":
            self._disposition = parse_options_header(bytes(self._value))[1]
        self._header, self._value = bytearray(), bytearray()

    def _open(self) -> None:
        is_file = b"filename" in self._disposition
        self._files += is_file
        if self._files > self._most_files:
            raise TooLargeError(f"The upload has more files than its limit, {self._most_files:,}.")
        if len(self.found) - self._files >= _MOST_FIELDS:
            raise FormParserError
        self.content = (self._folder / str(self._files)).open("wb") if is_file else BytesIO()

    def _write(self, data: bytes) -> None:
        self.content.write(data)
        if isinstance(self.content, BytesIO) and self.content.tell() > _LONGEST_FIELD:
            raise TooLargeError(f"A field has over {_LONGEST_FIELD:,} bytes. Send it as JSON.")

    def _close(self) -> None:
        name = self._disposition[b"name"].decode()
        with self.content as content:
            if isinstance(content, BytesIO):
                self.found.append((name, content.getvalue().decode()))
            else:
                shown = storable(self._disposition[b"filename"].decode(errors="replace")) or "file"
                self.found.append((name, File(Path(content.name), shown)))


def _extend(header: bytearray, more: bytes) -> None:
    header += more
    if len(header) > _LONGEST_HEADER:
        raise FormParserError
