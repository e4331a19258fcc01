"""A user's file: its size, its real type, its text, and errors that name it."""

import re
import stat
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from pathlib import Path, PurePath
from typing import Literal, TextIO

from antilogy.core.decoding import decode, encoding_of
from antilogy.core.errors import AntilogyError, InvalidInputError, Remedy, TooLargeError
from antilogy.core.text import storable

FileType = Literal["text", "pdf", "xlsx", "docx", "ods", "old office"]

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_PDF_START_BYTES = 1024  # Viewers look this far for a PDF's first line.
_LONGEST_CAUSE = 200
_ODS_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"
NAME_THE_ENCODING = Remedy("set", "If it is text, name its encoding with --encoding.", "encoding")
_PADDING = re.compile(r"\A\0+|(?<!\0)\0++(?=[\r\n]*\Z)")


class InputFile:
    def __init__(
        self, path: Path, *, limit: int, name: str | None = None, encoding: str | None = None
    ) -> None:
        self.path = path
        self.limit = limit
        self.name = name or str(path)
        self.suffix = PurePath(self.name).suffix.lower()
        self.stated_encoding = encoding
        self.warnings: list[str] = []
        """Whole sentences, which name the file. Its reader adds to them."""

    def error(
        self, cause: str, where: str | None = None, remedy: Remedy | None = None
    ) -> InvalidInputError:
        place = f"{self.name}, {where}" if where else self.name
        return InvalidInputError(f"Cannot read {place}: {cause}.", remedy)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Parsers fail on damaged files in more ways than they list, so every way is caught."""
        try:
            yield
        except AntilogyError:
            raise
        except Exception as error:
            if isinstance(error, OSError) and error.strerror:
                raise self.error(error.strerror.lower()) from error
            cause = str(error).partition("\n")[0][:_LONGEST_CAUSE] or type(error).__name__
            raise self.error(f"it seems to be damaged ({cause}); save it again") from error

    def check_size(self, size: int, verb: str = "unpacks to at least") -> None:
        if size > self.limit:
            raise TooLargeError(
                f"{self.name} {verb} {size:,} bytes, and the limit is {self.limit:,}. "
                "Split it into smaller files."
            )

    def file_type(self) -> FileType:
        """What the file really is, whatever its suffix, once it is known to fit the limit."""
        status = self.path.stat()
        if not stat.S_ISREG(status.st_mode):
            found = "a folder" if stat.S_ISDIR(status.st_mode) else "a device or a pipe"
            raise self.error(f"it is {found}, not a file")
        self.check_size(status.st_size, "has")
        with self.path.open("rb") as stream:
            magic = stream.read(_PDF_START_BYTES)
        if magic.startswith(_OLD_OFFICE):
            return "old office"
        if magic.startswith(rb"{\rtf"):
            raise self.error("it is rich text; save it as .docx or plain text")
        if magic.startswith(b"PK\x03\x04"):
            return self._packed_type()
        before, mark, _ = magic.partition(b"%PDF")
        is_pdf = mark and (self.suffix == ".pdf" or not before.strip(b"\xef\xbb\xbf\0\t\r\n "))
        return "pdf" if is_pdf else "text"

    def _packed_type(self) -> FileType:
        with zipfile.ZipFile(self.path) as archive:
            members = archive.infolist()
            is_ods = _is_ods(archive)
        # zipfile never gives more of a member than its stated size.
        self.check_size(sum(member.file_size for member in members), "unpacks to")
        if any(member.filename == "xl/workbook.xml" for member in members):
            return "xlsx"
        if any(member.filename.startswith("word/document") for member in members):
            return "docx"
        if is_ods:
            return "ods"
        raise self.error(
            "it is a zip archive, but not .xlsx or .docx; unpack it, or save it as one of those"
        )

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        """The decoded text, with its line endings as they are."""
        try:
            with self.path.open(encoding=self.encoding, newline="") as stream:
                yield stream
        except UnicodeDecodeError:
            self.decoded(self.path.read_bytes())  # It fails too, and names the line.
            raise

    def lines(self) -> Iterator[str]:
        """A NUL at either end of a line is padding, and is dropped. Others become U+FFFD."""
        with self.text() as stream:
            # A stated encoding such as utf-8 leaves the byte order mark in place.
            for line in chain([stream.readline().lstrip("\ufeff")], stream):
                yield storable(_PADDING.sub("", line)) if "\0" in line else line

    def start(self) -> str:
        """The first characters other than white space."""
        with self.text() as stream:
            return stream.read(4096).lstrip("\ufeff \t\r\n")

    def is_markup(self) -> bool:
        return self.start().lower().startswith(("<!doctype", "<html", "<?xml", "<table"))

    @cached_property
    def encoding(self) -> str:
        with self._decoding():
            return self.stated_encoding or encoding_of(self.path.read_bytes())

    def decoded(self, data: bytes, declared: str | None = None) -> str:
        """The file's bytes, or those of a part of it, which may have declared its charset."""
        with self._decoding():
            known = self.stated_encoding or declared
            encoding = known or encoding_of(data)
            if not known and not encoding.startswith(("utf", "ascii")):
                self.warnings.append(
                    f"{self.name} is not valid UTF-8, and was read as {encoding}. "
                    "If its letters look wrong, name its encoding."
                )
            return decode(data, encoding)

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, LookupError) as error:  # The second is an unknown charset.
            raise self.error(str(error), remedy=NAME_THE_ENCODING) from error


def _is_ods(archive: zipfile.ZipFile) -> bool:
    if "mimetype" not in archive.namelist():
        return False
    with archive.open("mimetype") as member:
        return member.read(len(_ODS_TYPE)) == _ODS_TYPE
