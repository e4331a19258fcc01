"""Finds the items of a list within one sentence: "Fix traffic, cut taxes and build housing"."""

import re

from antilogy.core.text import Span

_MOST_ITEMS = 12
_CONJUNCTIONS = "and|or|but|plus|as well as|und|oder|sowie|et|ou|y|og|och|и"
_SEPARATOR = re.compile(
    rf"""(?:
          [,;:](?!\d) | [，、；،] | \s[-–—/&+](?=\s) | (?<!\S)\(?\d\d?\)
        | (?<!\S)(?:{_CONJUNCTIONS.replace(" ", "[ ]")})(?=\s)
    )""",
    re.IGNORECASE | re.VERBOSE,
)


def item_spans(text: str, start: int, end: int) -> list[Span]:
    """The stretches between a sentence's commas and conjunctions. A very long list has none."""
    cuts = [edge for found in _SEPARATOR.finditer(text, start, end) for edge in found.span()]
    edges, spans = [start, *cuts, end], []
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        if item := text[first:last].strip():
            first = text.index(item, first)
            spans.append((first, first + len(item)))
    return spans if 1 < len(spans) <= _MOST_ITEMS else []
