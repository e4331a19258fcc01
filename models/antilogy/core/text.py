"""Small repairs to users' text."""

import json
import re
from collections.abc import Sequence

from antilogy.core.errors import InvalidInputError

Span = tuple[int, int]

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_SHOUTING_SHARE = 0.8
_LONGEST_ACRONYM = 5
_MOST_LISTED = 40
_LONGEST_SHOWN = 80


def storable(text: str) -> str:
    """Replace NUL and lone surrogates one for one, so that offsets still hold."""
    return _UNSTORABLE.sub("\ufffd", text)


def is_blank(text: str) -> bool:
    return not _INVISIBLE.sub("", text).strip()


def for_encoder(text: str) -> str:
    """Even out what should not change an answer: spacing, and writing in capitals."""
    text = " ".join((text if text.isascii() else _INVISIBLE.sub("", text)).split())
    # Counting letters is slow, and most texts have a capital only at their start.
    capitals = 1 if text[1:].islower() else sum(map(str.isupper, text))
    if capitals <= _LONGEST_ACRONYM:
        return text
    is_shouted = capitals > _SHOUTING_SHARE * (capitals + sum(map(str.islower, text)))
    return text.capitalize() if is_shouted else text


def trimmed(text: str, start: int, end: int) -> Span:
    """Shrink a span past the white space at either end."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


def joined(pieces: list[str]) -> tuple[str, list[Span]]:
    """Join with single spaces, and say where each piece ended up."""
    spans, start = [], 0
    for piece in pieces:
        spans.append((start, start + len(piece)))
        start += len(piece) + 1
    return " ".join(pieces), spans


def listed(names: Sequence[str]) -> str:
    shown = [
        repr(name if len(name) <= _LONGEST_SHOWN else name[:_LONGEST_SHOWN] + "…")
        for name in names[:_MOST_LISTED]
    ]
    rest = len(names) - len(shown)
    return ", ".join(shown) + (f" and {rest:,} more" if rest else "")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def encoded(value: object) -> str:
    """JSON in ASCII, which carries NUL and lone surrogates through any database or socket."""
    try:
        return json.dumps(value)
    except (TypeError, RecursionError) as error:
        raise InvalidInputError(f"The input must be text, numbers and lists: {error}.") from None
