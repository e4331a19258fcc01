"""Bytes to text. What cannot be decoded is a ValueError that says why."""

import chardet

from antilogy.core.text import storable


def encoding_of(data: bytes) -> str:
    # chardet would take the "BM" of "BMI" for a bitmap's signature, and likewise "MZ" and "ID3".
    data = data[:2].title() + data[2:]
    # By default it sees only the start, and the first accent may come much later.
    found = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=False, compat_names=False)
    if found["encoding"] is None:
        raise ValueError(f"it seems to be {found['mime_type']}, not text")
    return found["encoding"]


def decode(data: bytes, stated: str | None = None) -> str:
    encoding = stated or encoding_of(data)
    try:
        return storable(data.decode(encoding)).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"byte {error.start}, on line {line}, is not valid {encoding}") from error
