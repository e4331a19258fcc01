"""Keeps raised figures apart from ordinary ones, so that 10³ is not read as 103."""

import re

_FIGURES = re.compile(r"[0-9+−–\-,()\s]+")
_RAISED = str.maketrans("0123456789+−–-()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾")


def superscript(text: str) -> str:
    """Letters, as in "1st", read well enough as they are."""
    return text.translate(_RAISED) if _FIGURES.fullmatch(text) else text
