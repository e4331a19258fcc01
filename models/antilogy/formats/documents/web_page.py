"""Saved web pages, as the text that a browser shows, without the site around it."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from textwrap import indent

from selectolax.lexbor import LexborHTMLParser, LexborNode

from antilogy.core.text import word_set
from antilogy.formats.documents import notation
from antilogy.formats.documents.blocks import UNMARKED_LEVEL, BlockKind, TableCell, could_be_title
from antilogy.formats.documents.document import Document, DocumentBuilder
from antilogy.formats.documents.symbol_fonts import shown_in
from antilogy.formats.input_file import InputFile

_UNSEEN = word_set(
    "annotation annotation-xml audio button canvas del dialog head iframe noscript object rp rt s "
    "script select strike style svg template title video"
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_FONT = re.compile(r"""(?<![\w-])font-family\s*:\s*["']?([\w ]+)""", re.IGNORECASE)
_AROUND_TAGS = word_set("aside footer nav")
_AROUND_ROLES = word_set("banner complementary contentinfo dialog navigation search")
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = _HEADINGS.keys() | word_set(
    "address article blockquote caption center dd details div dl dt fieldset figcaption figure "
    "form header hr legend li main ol p pre section summary table td th tr ul"
)
_BOLD = word_set("b dt legend strong summary")
_MAIN = ":is(main, [role=main])"
_HTML_SPACE = re.compile(r"[ \t\r\n\f]+")
_DECLARES_CHARSET = re.compile(rb"<meta\s[^>]*charset", re.IGNORECASE)
_EMPTY_ELEMENT = re.compile(rb"<(?!br\b)([a-z][\w:-]*+)([^<>]*)/>")


def read_html(file: InputFile) -> Document:
    return shown_document(parsed_page(file, file.path.read_bytes()))


def parsed_page(file: InputFile, markup: bytes, charset: str | None = None) -> LexborHTMLParser:
    """`charset` is that of the message that holds the page, and outranks the page's own."""
    is_overridden = bool(charset or file.stated_encoding)
    is_left_to_parser = not is_overridden and bool(_DECLARES_CHARSET.search(markup[:1024]))
    if not is_left_to_parser:
        markup = file.decoded(markup, charset).encode()
    if file.suffix == ".xhtml" or b"<?xml" in markup[:16] or b"/xhtml" in markup[:1024]:
        markup = _EMPTY_ELEMENT.sub(rb"<\1\2></\1>", markup)  # HTML's parser would leave it open.
    return LexborHTMLParser(markup, encoding=is_left_to_parser)


def shown_document(page: LexborHTMLParser, *, marks_quotes: bool = False) -> Document:
    """`marks_quotes` puts "> " before quoted lines, as in plain mail, to tell them from a reply."""
    for banner in page.css(f"header:not(:is(article, section, {_MAIN}) *)"):
        banner.attrs["role"] = "banner"  # As the HTML standard has it.
    for selector in (f"{_MAIN}:not({_MAIN} *)", "body"):
        reader = _Reader(page, marks_quotes)
        for root in page.css(selector):
            if not any(map(reader.is_left_out, _lineage(root))):
                reader.read(root)
        if (document := reader.builder.document()).text:
            break
    return document


class _Reader:
    def __init__(self, page: LexborHTMLParser, marks_quotes: bool) -> None:
        self.builder = DocumentBuilder()
        controls = page.css("[aria-controls]")
        self._panels = {id for node in controls for id in _value(node, "aria-controls").split()}
        self._pieces: list[str] = []
        self._is_all_bold = True
        self._quote_mark = "> " if marks_quotes else ""
        self._open: Counter[str] = Counter()  # The elements around this point, by tag.
        self._roles: list[tuple[BlockKind, int]] = [("paragraph", 0)]
        self._tables: list[list[list[TableCell]]] = []

    def read(self, root: LexborNode) -> None:
        # Unclosed tags nest deeper than Python's recursion limit, hence the stack.
        stack = [self._visit(root)]
        while stack:
            if (child := next(stack[-1], None)) is None:
                stack.pop()
            else:
                stack.append(self._visit(child))
        self._end_block()

    def is_left_out(self, node: LexborNode) -> bool:
        if node.tag == "button":  # One that opens a collapsed section is its heading.
            return not ("aria-expanded" in node.attributes or self._roles[-1][0] == "heading")
        if node.tag == "a" and self._roles[-1][0] == "heading" and _is_permalink(node):
            return True
        if node.tag in ("html", "body"):  # Scripts often hide them just while the page loads.
            return False
        role, style = _value(node, "role"), _value(node, "style")
        if node.tag in _UNSEEN or node.tag in _AROUND_TAGS or role in _AROUND_ROLES:
            return True
        has_attribute = (
            "hidden" in node.attributes and _value(node, "hidden").lower() != "until-found"
        )
        opens_on_click = role == "tabpanel" or node.id in self._panels
        is_hidden = (has_attribute or bool(_HIDING_STYLE.search(style))) and not opens_on_click
        return is_hidden or "line-through" in style

    def _visit(self, node: LexborNode) -> Iterator[LexborNode]:
        """Gives the children, each of which is read before this goes on."""
        if node.tag == "-text":
            keeps_lines = self._open["pre"] or self._open["textarea"]
            self._write(node.text() if keeps_lines else _HTML_SPACE.sub(" ", node.text()))
        elif not node.is_element_node or self.is_left_out(node):
            return
        elif (text := _whole_text(node)) is not None:
            self._write(text)
        else:
            with self._inside(node):
                yield from node.iter(include_text=True)

    @contextmanager
    def _inside(self, node: LexborNode) -> Iterator[None]:
        tag = node.tag or ""
        if tag in _BLOCKS:
            self._end_block()
        first = len(self.builder.blocks)
        self._open[tag] += 1
        self._roles.append(self._role(tag))
        if tag == "table":
            self._tables.append([])
        elif tag == "tr" and self._tables:
            self._tables[-1].append([])
        yield
        if tag in _BLOCKS:
            self._end_block()
        self._roles.pop()
        self._open[tag] -= 1
        if tag == "table":
            self.builder.add_table(self._tables.pop())
        elif tag in ("td", "th") and self._tables and self._tables[-1]:
            width, height = _span(node, "colspan"), _span(node, "rowspan")
            self._tables[-1][-1].append(self.builder.cell(first, width, height, tag == "th"))

    def _role(self, tag: str) -> tuple[BlockKind, int]:
        if tag in _HEADINGS:
            return "heading", _HEADINGS[tag]
        return ("item", self._open["li"]) if tag == "li" else self._roles[-1]

    def _write(self, text: str) -> None:
        self._pieces.append(text)
        self._is_all_bold &= not text.strip() or any(self._open[tag] for tag in _BOLD)

    def _end_block(self) -> None:
        lines = (re.sub(" +", " ", line).strip() for line in "".join(self._pieces).split("\n"))
        for words in re.split(r"\n{2,}", "\n".join(lines)):
            kind, level = self._roles[-1]
            if kind == "paragraph" and self._is_all_bold and could_be_title(words):
                kind, level = "heading", UNMARKED_LEVEL
            mark = self._quote_mark if self._open["blockquote"] else ""
            self.builder.add(indent(words, mark), kind, level)
        self._pieces, self._is_all_bold = [], True


def _is_permalink(link: LexborNode) -> bool:
    """The "¶" or "#" that many sites put beside a heading, and show under the pointer."""
    return "#" in _value(link, "href") and not any(map(str.isalnum, link.text()))


def _whole_text(node: LexborNode) -> str | None:
    """That of an element whose children cannot just be read in turn."""
    if node.tag == "br":
        return "\n"
    if node.tag == "sup":
        return notation.superscript(_HTML_SPACE.sub(" ", node.text()))
    if node.tag == "math":
        return _formula(node)
    if node.tag == "img":  # Many sites draw emoji as pictures.
        return "" if any(map(str.isalnum, alt := _value(node, "alt"))) else alt
    family = _FONT.search(_value(node, "style"))
    font = family[1] if family else _value(node, "face")
    is_symbolic = node.tag not in _BLOCKS and shown_in(font, "a") != "a"
    return shown_in(font, node.text()) if is_symbolic else None


def _formula(node: LexborNode) -> str:
    """MathML."""
    parts = [_formula(child) for child in node.iter() if child.tag not in _UNSEEN]
    match node.tag, parts:
        case "mfrac", [numerator, denominator]:
            return f" {notation.fraction(numerator, denominator)}"
        case "msup", [base, above]:
            return base + notation.exponent(above)
        case "msub", [base, below]:
            return base + notation.index(below)
        case "msubsup" | "munderover", [base, below, above]:
            return base + notation.index(below) + notation.exponent(above)
        case "mroot", [radicand, degree]:
            return notation.root(radicand, degree)
        case "msqrt", _:
            return notation.root("".join(parts))
        case "mtable" | "mtr", _:
            return ("; " if node.tag == "mtable" else ", ").join(parts)
    return "".join(parts) or node.text().strip()


def _lineage(node: LexborNode | None) -> Iterator[LexborNode]:
    while node is not None and node.is_element_node:
        yield node
        node = node.parent


def _span(cell: LexborNode, name: str) -> int:
    return int(count) if re.fullmatch(r"[1-9]\d{0,3}", count := _value(cell, name)) else 1


def _value(node: LexborNode, name: str) -> str:
    return node.attributes.get(name) or ""
