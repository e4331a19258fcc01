"""Bytes to text, for files as people really save them."""

import codecs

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
    for magic, kind in _CONTAINERS.items():
        if data.startswith(magic):
            raise ValueError(f"it is {kind}; save it as plain text")
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise ValueError(f"byte {error.start} is not valid {encoding}; save it as UTF-8") from error
    if "\x00" in text:
        raise ValueError("it holds NUL bytes, so it is not text; save it as UTF-8")
    return text


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data.count(0) > len(data) / 4:  # English in UTF-16: every other byte is zero.
        return "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    lenient = data.decode("utf-8", "ignore")
    # Windows-1252 almost never forms a valid multi-byte sequence. If there is one, the file is
    # UTF-8, perhaps damaged, and reading it as anything else would garble it silently.
    return "cp1252" if lenient.isascii() and not data.isascii() else "utf-8"
