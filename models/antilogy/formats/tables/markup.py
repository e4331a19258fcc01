"""The text that a cell shows when it holds HTML."""

import html
import re

from selectolax.lexbor import LexborHTMLParser

from antilogy.core.text import word_set
from antilogy.formats.documents.web_page import shown_document

_ENDS_LINES = word_set("blockquote br dd div dl dt h1 h2 h3 h4 h5 h6 hr li ol p pre table tr ul")
_NEED_NO_END = word_set("br hr img li p")
_KNOWN = _ENDS_LINES | word_set(
    "a b body code del em font head html i img ins mark s script small span strike strong style "
    "sub sup td th u"
)

# An attribute must have a value here, so that "x<a and b>y" holds no tag.
_TAG = re.compile(
    r"<(?P<end>/?)(?P<name>[a-z][a-z0-9:-]*+)"
    r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*+\s*/?>""",
    re.IGNORECASE,
)
_OPENING = re.compile(r"<(?!!--)(?:/?([a-z][a-z0-9:-]*+))?", re.IGNORECASE)
# The semicolon is required, or the "&copy=1" of a link would become "©=1".
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")


def shown_text(text: str) -> str:
    """Plain text is unchanged, even with "a < b" or a lone "<mask>". Struck text is left out."""
    if "<" not in text or not (names := _tag_names(text)):
        return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text
    markup = _OPENING.sub(
        lambda tag: tag[0] if (tag[1] or "").lower() in names else html.escape(tag[0]), text
    )
    if not names & _ENDS_LINES:  # Then its own line breaks do.
        markup = markup.replace("\n", "<br>")
    return shown_document(LexborHTMLParser(markup), marks_quotes=True).text


def _tag_names(text: str) -> set[str]:
    """The names that are markup here: those that are closed again, or need not be."""
    tags = {(tag["name"].lower(), bool(tag["end"])) for tag in _TAG.finditer(text)}
    names = {name for name, end in tags if name in _NEED_NO_END or (name, not end) in tags}
    return names if names & _KNOWN else set()
