"""Fits users' text to formats that cannot hold every character."""

import re

_SPACING_CONTROLS = re.compile("[\v\f\x1c-\x1f\x85]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Replace what XML and HTML forbid even when it is escaped."""
    return _UNPRINTABLE.sub("\ufffd", _SPACING_CONTROLS.sub(" ", text))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())
