"""Bytes to text. What cannot be decoded is a ValueError that says why."""

import re

import chardet

from antilogy.core.text import storable

_ASCII = bytes(range(128))
_BLOCK_BYTES = 4096
_USUAL = "cp1252"
_FEWEST_TELLING_BYTES = 4  # With fewer, chardet misreads one Western text in four.


def encoding_of(data: bytes) -> str:
    """chardet's answer, unless the bytes give reason to doubt it."""
    sample = _sample(data)
    found = chardet.detect(
        sample, max_bytes=len(sample) + 1, prefer_superset=False, compat_names=False
    )
    if (encoding := found["encoding"]) is None:
        raise ValueError(f"it seems to be {found['mime_type']}, not text")
    is_declared = found["mime_type"] != "text/plain"  # As in XML's first line.
    if not (is_declared or encoding.startswith(("utf", "ascii"))):
        _check_guess(data, encoding)
    return encoding


def decode(data: bytes, stated: str | None = None) -> str:
    encoding = stated or encoding_of(data)
    try:
        return storable(data.decode(encoding)).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"byte {error.start}, on line {line}, is not valid {encoding}") from error


def _sample(data: bytes) -> bytes:
    """chardet weighs only the start of what it is given, and the first accent may come later."""
    accent = None if data.isascii() else re.search(rb"[\x80-\xff]", data)
    data = data[accent.start() // _BLOCK_BYTES * _BLOCK_BYTES :] if accent else data
    # It would take the "BM" of "BMI" for a bitmap's signature, and likewise "MZ" and "ID3".
    return data[:2].title() + data[2:]


def _check_guess(data: bytes, encoding: str) -> None:
    """A legacy encoding fits almost any bytes, so a wrong guess would not fail by itself."""
    telling = data.translate(None, _ASCII)
    guessed = telling.decode(encoding, "replace")
    invalid = len(data) - len(data.decode("utf-8", "ignore").encode())
    # By chance, "ß" before a closing quote is valid UTF-8, and so is half of a two-byte encoding.
    valid = len(telling) - invalid - telling.count(b"\xdf")
    if valid > invalid * (4 if len(guessed) < len(telling) else 1) > 0:
        try:
            decode(data, "utf-8")
        except ValueError as error:
            raise ValueError(f"it seems to be damaged UTF-8: {error}; mend that line") from error
    if len(telling) < _FEWEST_TELLING_BYTES and guessed != telling.decode(_USUAL, "replace"):
        raise ValueError(
            f"it is not UTF-8, and has too few accents to tell whether it is {_USUAL} (Windows), "
            f"{encoding} or another encoding"
        )
