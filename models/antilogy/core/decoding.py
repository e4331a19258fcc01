"""Bytes to text, for files as people really save them."""

import codecs
import io
from collections.abc import Iterator
from typing import BinaryIO

_CHUNK_BYTES = 2**16
_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTAINERS = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a zip, Word or Excel file",
    b"\x1f\x8b": "compressed with gzip",
    b"\xd0\xcf\x11\xe0": "an old Word or Excel file",
    b"{\\rtf": "rich text",
}


def decode(data: bytes) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252. Anything else is a ValueError that says why."""
    return data.decode(encoding_of(io.BytesIO(data)))


def encoding_of(stream: BinaryIO) -> str:
    """The encoding that `decode` would use, checked to the last byte in flat memory."""
    head = next(_chunks(stream), b"")
    for magic, kind in _CONTAINERS.items():
        if head.startswith(magic):
            raise ValueError(f"it is {kind}; save it as plain text")
    encoding = _evident_encoding(head) or _narrow_encoding(stream)
    _check(stream, encoding)
    return encoding


def _chunks(stream: BinaryIO) -> Iterator[bytes]:
    stream.seek(0)
    while chunk := stream.read(_CHUNK_BYTES):
        yield chunk


def _evident_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    if head.count(0) > len(head) / 4:  # English in UTF-16: every other byte is zero.
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    return None


def _narrow_encoding(stream: BinaryIO) -> str:
    # Windows-1252 almost never forms a valid multi-byte sequence. If there is one, the file is
    # UTF-8, perhaps damaged, and reading it as anything else would garble it silently.
    lenient = codecs.iterdecode(_chunks(stream), "utf-8", "ignore")
    if all(map(str.isascii, lenient)) and not all(map(bytes.isascii, _chunks(stream))):
        return "cp1252"
    return "utf-8"


def _check(stream: BinaryIO, encoding: str) -> None:
    line = 1
    try:
        for text in codecs.iterdecode(_chunks(stream), encoding):
            if "\x00" in text:
                raise ValueError("it holds NUL bytes, so it is not text; save it as UTF-8")
            line += text.count("\n")
    except UnicodeDecodeError as error:
        byte = stream.tell() - len(error.object) + error.start
        line += error.object.count(b"\n", 0, error.start)
        raise ValueError(
            f"byte {byte}, on line {line}, is not valid {encoding}; save it as UTF-8"
        ) from error
