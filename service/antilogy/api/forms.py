"""Reads a multipart form, with each file straight to disk.

Starlette's reader keeps a file under 1 MiB in memory, so thousands of documents would add up.
"""

import os
from pathlib import Path

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from python_multipart import multipart
from python_multipart.exceptions import FileError, FormParserError
from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException

from antilogy.analyses.reading import File
from antilogy.core.errors import InvalidInputError, TooLargeError
from antilogy.core.text import storable

_MOST_FIELDS, _LONGEST_FIELD = 10, 2**22

Form = ImmutableMultiDict[str, str | File]


async def read_form(http: Request, folder: Path, *, most_files: int) -> Form:
    media_type, options = multipart.parse_options_header(http.headers.get("content-type"))
    if media_type.lower() != b"multipart/form-data":
        return Form()
    parts = _Parts(most_files)
    limits = {"MAX_FIELDS": _MOST_FIELDS, "MAX_FIELD_SIZE": _LONGEST_FIELD}
    config = limits | {"UPLOAD_DIR": str(folder), "UPLOAD_DELETE_TMP": False}
    try:
        callbacks = parts.add_field, parts.add_file, parts.end
        parser = multipart.FormParser(
            "multipart/form-data", *callbacks, options.get(b"boundary"), config=config
        )
        async for block in http.stream():
            await run_in_threadpool(parser.write, block)
    except FileError as error:  # The error under it says whether the disk is full.
        raise error.__context__ or error from None
    except (FormParserError, UnicodeDecodeError) as error:
        if str(error).startswith("Field exceeded"):
            raise TooLargeError(
                f"A field has over {_LONGEST_FIELD:,} bytes. Send it as JSON."
            ) from None
        raise HTTPException(400) from None
    if not parts.is_complete:
        raise InvalidInputError("The upload ends before its closing boundary. Send it again.")
    return Form(parts.fields + parts.files)


class _Parts:
    """Takes the parser's events. Only the file that is being written is open."""

    def __init__(self, most_files: int) -> None:
        self.fields: list[tuple[str, str | File]] = []
        self.files: list[tuple[str, str | File]] = []
        self.is_complete, self._most_files = False, most_files

    def add_field(self, field: multipart.Field) -> None:
        self.fields.append(((field.field_name or b"").decode(), (field.value or b"").decode()))

    def add_file(self, file: multipart.File) -> None:
        if file.in_memory:
            file.flush_to_disk()
        file.close()
        if len(self.files) == self._most_files:
            raise TooLargeError(f"The upload has more files than its limit, {self._most_files:,}.")
        path = Path(os.fsdecode(file.actual_file_name or b""))
        shown = storable((file.file_name or b"").decode(errors="replace")) or "file"
        self.files.append(((file.field_name or b"").decode(), File(path, shown)))

    def end(self) -> None:
        self.is_complete = True
