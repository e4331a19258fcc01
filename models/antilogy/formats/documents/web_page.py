"""Saved web pages, as the text that a browser shows, without the site around it."""

import email.policy
import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from antilogy.core.text import word_set
from antilogy.formats.documents.document import Document
from antilogy.formats.documents.superscripts import superscript
from antilogy.formats.input_file import InputFile

_UNSEEN = word_set(
    "audio button canvas del dialog head iframe noscript object rp rt s script select strike style "
    "svg template title video"
)
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.I)
_AROUND_TAGS = word_set("aside footer nav")
_AROUND_ROLES = word_set("banner complementary contentinfo dialog navigation search")
_BLOCKS = word_set(
    "address article blockquote caption center dd details div dl dt fieldset figcaption figure "
    "form h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre section summary table td th tr ul"
)
_HTML_SPACE = re.compile(r"[ \t\r\n\f]+")


def read_html(file: InputFile) -> Document:
    with file.text() as stream:
        return Document(text=_shown_text(stream.read()))


def read_mhtml(file: InputFile) -> Document:
    """A page saved as a single file, which is a MIME message."""
    with file.path.open("rb") as stream:
        page = email.message_from_binary_file(stream, policy=email.policy.default).get_body(
            ["html"]
        )
    if page is None:
        raise file.error("it holds no web page")
    # Chrome names no charset, and writes UTF-8.
    markup = page.get_payload(decode=True)
    assert isinstance(markup, bytes)
    return Document(text=_shown_text(markup.decode(page.get_content_charset("utf-8"), "replace")))


def _shown_text(markup: str) -> str:
    page = LexborHTMLParser(markup)
    for banner in page.css("header:not(:is(article, section, main, [role=main]) *)"):
        banner.attrs["role"] = "banner"  # As the HTML standard has it.
    roots = [*page.css("main, [role=main]"), *page.css("body")]
    text = next(filter(str.strip, ("".join(_pieces(root)) for root in roots)), "")
    lines = (re.sub(" +", " ", line).strip() for line in text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _pieces(root: LexborNode) -> Iterator[str]:
    # Unclosed tags nest deeper than Python's recursion limit, hence the stack.
    stack: list[tuple[LexborNode | str, bool]] = [(root, False)]
    while stack:
        node, keeps_lines = stack.pop()
        if isinstance(node, str):
            yield node
        elif node.tag == "-text":
            yield node.text() if keeps_lines else _HTML_SPACE.sub(" ", node.text())
        elif node.tag == "br":
            yield "\n"
        elif node.is_element_node and not _is_left_out(node):
            keeps_lines |= node.tag in ("pre", "textarea")
            stack += ((part, keeps_lines) for part in reversed(_parts(node)))


def _parts(node: LexborNode) -> list[LexborNode | str]:
    if node.tag == "sup":
        return [superscript(_HTML_SPACE.sub(" ", node.text()))]
    edge = "\n\n" if node.tag in _BLOCKS else ""
    return [edge, *node.iter(include_text=True), edge]


def _is_left_out(node: LexborNode) -> bool:
    attributes = node.attributes
    return (
        node.tag in _UNSEEN
        or node.tag in _AROUND_TAGS
        or attributes.get("role") in _AROUND_ROLES
        or "hidden" in attributes
        or bool(_UNSEEN_STYLE.search(attributes.get("style") or ""))
    )
