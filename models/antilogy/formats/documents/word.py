"""Word documents, as they read with every tracked change accepted.

python-docx's own `text` leaves out insertions, content controls and text boxes, so this walks
the body's elements.
"""

from collections.abc import Iterator
from typing import Any

import docx

from antilogy.formats.tables.source import Source

# `Fallback` repeats a text box for old readers, and `pPr` holds tab stops that are not tabs.
_LEFT_OUT = frozenset({"del", "moveFrom", "Fallback", "pPr"})
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_docx(source: Source) -> str:
    """Paragraphs, those of table cells too, in order and with a blank line between them."""
    with source.path.open("rb") as stream:
        body = docx.Document(stream).element.body
    text = "\n\n".join(paragraph for paragraph in _paragraphs(body) if paragraph.strip())
    if not text:
        raise source.error("it holds no text")
    return text


def _paragraphs(element: Any) -> Iterator[str]:
    for tag, child in _children(element):
        if tag == "p":
            yield "".join(_pieces(child))
        yield from _paragraphs(child)  # A text box's paragraphs follow the one that anchors it.


def _pieces(element: Any) -> Iterator[str]:
    for tag, child in _children(element):
        if tag == "t":
            yield child.text or ""
        elif tag in _CHARACTERS:
            yield _CHARACTERS[tag]
        elif tag != "p":
            yield from _pieces(child)


def _children(element: Any) -> Iterator[tuple[str, Any]]:
    for child in element.iterchildren("{*}*"):
        tag = child.tag.rpartition("}")[2]
        if tag not in _LEFT_OUT:
            yield tag, child
