"""Writes on one line what a page sets in two dimensions, so that 10³ is not 103, nor ⅓ 13."""

import re

_FIGURES = re.compile(r"[0-9+−–\-,()\s]+")
_RAISED = str.maketrans("0123456789+−–-()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_TERM = re.compile(r"[\w.,]*|\([^()]*\)")


def superscript(text: str) -> str:
    """Letters, as in "1st", read well enough as they are."""
    return text.translate(_RAISED) if _FIGURES.fullmatch(text) else text


def exponent(text: str) -> str:
    return superscript(text) if not text or _FIGURES.fullmatch(text) else f"^{term(text)}"


def index(text: str) -> str:
    return text.translate(_LOWERED) if not text or text.isdecimal() else f"_{term(text)}"


def fraction(numerator: str, denominator: str) -> str:
    return f"{term(numerator)}/{term(denominator)}"


def root(radicand: str, degree: str = "") -> str:
    return f"{superscript(degree)}√{term(radicand)}"


def term(text: str) -> str:
    """In brackets, unless it is one number or name."""
    return text.strip() if _TERM.fullmatch(text.strip()) else f"({text.strip()})"
