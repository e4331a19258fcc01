"""Bytes to text, for files as people really save them."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

import chardet

from antilogy.core.text import storable

_CHUNK_BYTES = 2**12
_SAMPLE_CHUNKS = 48
_LEAST_CONFIDENCE = 0.1
# The other encodings of the Latin alphabet are left out. On English with a few accents, chardet
# often prefers one of them to Windows-1252, and garbles the accents.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp874"),
    *("cp932", "cp949", "gb18030", "big5", "ascii"),
)
# chardet takes text for binary data if it starts with letters such as "BMW", or is short and
# has a stray NUL. Those bytes are shown to it as spaces.
_MISLEADING = re.compile(rb"\A[A-Za-z0-9]{2}|(?<=[^\0]{4})\0+|\0{8,}")
_PICTURE = (
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP"
    rb"|\0.{3}ftyp(?:hei|avi|mif)"
)
_SIGNATURES = {
    rb"%PDF": "a PDF; save it as plain text",
    rb"PK\x03\x04": "a zip, Word or Excel file; save it as plain text",
    rb"\x1f\x8b": "compressed with gzip; unpack it",
    rb"\xd0\xcf\x11\xe0": (
        "an old or encrypted Word or Excel file; save it as .docx or .xlsx, without a password"
    ),
    rb"\{\\rtf": "rich text; save it as plain text",
    _PICTURE: "a picture; extract its text with an OCR program",
}


def decode(data: bytes, stated: str | None = None) -> str:
    """What is not text is a ValueError that says why."""
    return storable(data.decode(encoding_of(io.BytesIO(data), stated))).removeprefix("\ufeff")


def encoding_of(stream: BinaryIO, stated: str | None = None) -> str:
    """The stated encoding, or else the detected one, checked to the last byte in flat memory."""
    sample = _sample(stream)
    for signature, kind in _SIGNATURES.items():
        if re.match(signature, sample, re.DOTALL):
            raise ValueError(f"it is {kind}")
    encoding = stated or _detected(sample)
    _check(stream, encoding)
    return encoding


def _chunks(stream: BinaryIO) -> Iterator[bytes]:
    stream.seek(0)
    while chunk := stream.read(_CHUNK_BYTES):
        yield chunk


def _sample(stream: BinaryIO) -> bytes:
    """The start, and the first parts that are not ASCII, however late they come."""
    telling = (part for index, part in enumerate(_chunks(stream)) if not (index and part.isascii()))
    return b"".join(islice(telling, _SAMPLE_CHUNKS))


def _detected(sample: bytes) -> str:
    sample = _MISLEADING.sub(lambda found: b" " * len(found[0]), sample)
    guess = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)
    if guess["encoding"] is None:
        raise ValueError("it does not seem to be text; save it as UTF-8")
    # One accent is too little to go on: chardet takes "The café is good" for Greek.
    encoding = guess["encoding"] if guess["confidence"] > _LEAST_CONFIDENCE else "cp1252"
    return "utf-8" if _is_damaged_utf8(sample, encoding) else encoding


def _is_damaged_utf8(sample: bytes, guess: str) -> bool:
    """Windows-1252 almost never forms a UTF-8 sequence by chance. Other encodings form a few."""
    text = sample.decode("utf-8", "ignore")
    valid = len(text) - len(text.encode("ascii", "ignore"))
    invalid = len(sample) - len(text.encode())
    return not guess.startswith("utf") and valid >= (1 if guess == "cp1252" else max(1, invalid))


def _check(stream: BinaryIO, encoding: str) -> None:
    line = 1
    try:
        for text in codecs.iterdecode(_chunks(stream), encoding):
            line += text.count("\n")
    except UnicodeDecodeError as error:
        byte = stream.tell() - len(error.object) + error.start
        line += error.object.count(b"\n", 0, error.start)
        raise ValueError(
            f"byte {byte}, on line {line}, is not valid {encoding}; save it as UTF-8"
        ) from error
