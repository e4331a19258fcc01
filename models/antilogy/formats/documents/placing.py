"""What each block must be read with: its headings, its list's lead-in, its row and its column."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from antilogy.core.text import Span
from antilogy.formats.documents.blocks import UNMARKED_LEVEL, Block, could_be_title
from antilogy.formats.documents.markdown import markdown_blocks
from antilogy.text.facts import has_verb
from antilogy.text.layout import ITEM

_LONGEST_NAME = 300
_CAPTION = re.compile(r"[*_]*table\b", re.IGNORECASE)
_CLAUSE_NUMBER = re.compile(r"^\s*\d{1,3}\.\s+")
_SUBSECTION = re.compile(r"\d{1,3}(?:\.\d{1,3})+\.? [A-Z]")
_SECTION_NUMBER = re.compile(r"^(?:\w+ )?\d[\d.]*:? ")


class PlacedBlock(NamedTuple):
    block: Block
    headings: tuple[str, ...]
    """From the outermost in."""
    lead_in: tuple[str, ...]
    """The paragraph that introduces an item's list or a cell's table, then an item's parents."""
    row: str
    column: str


def placed_blocks(text: str, blocks: Sequence[Block] = ()) -> Iterator[PlacedBlock]:
    """Text that comes without blocks is read as Markdown."""

    def words(*spans: Span) -> str:
        pieces = (text[max(start, end - _LONGEST_NAME) : end] for start, end in spans)
        return " ".join(" ".join(pieces).split())

    headings: dict[int, str] = {}
    lead_in: dict[int, str] = {}
    was_listed = None
    for block in _with_typed_structure(text, blocks or markdown_blocks(text)):
        own = words((block.start, block.end))
        listed = {"item": "list", "header": "table", "cell": "table"}.get(block.kind)
        if not listed or was_listed not in (None, listed):
            lead_in = {}
        if block.kind == "heading":
            headings = _outside(headings, block.level)
        elif block.kind == "item":
            lead_in = _outside(lead_in, block.level)
        row, column = words(*block.row), words(*block.column)
        yield PlacedBlock(block, (*headings.values(),), (*lead_in.values(),), row, column)
        if block.kind == "heading":
            headings[block.level] = own
        elif block.kind == "item" or (block.kind == "paragraph" and _introduces(own)):
            lead_in[block.level] = own
        was_listed = listed


def _outside(levels: dict[int, str], level: int) -> dict[int, str]:
    return {outer: words for outer, words in levels.items() if outer < level}


def _introduces(paragraph: str) -> bool:
    is_announcing = paragraph.rstrip("*_").endswith((":", "：")) or bool(_CAPTION.match(paragraph))
    return is_announcing or could_be_title(paragraph)


def _with_typed_structure(text: str, blocks: Sequence[Block]) -> Iterator[Block]:
    """Finds typed bullets, and plain headings where they are numbered or none is marked."""
    is_unmarked = not any(block.kind == "heading" for block in blocks[1:])
    for number, block in enumerate(blocks, 1):
        words = text[block.start : block.end]
        if is_unmarked and _is_numbered_heading(text, blocks, number - 1):
            start = block.start + len(typed[0]) if (typed := ITEM.match(words)) else block.start
            end = block.end - words.endswith(".")
            yield Block("heading", start, end, UNMARKED_LEVEL + 2)
        elif block.kind != "paragraph":
            yield block
        elif bullet := ITEM.match(words):
            yield Block("item", block.start + bullet.end(), block.end, 1)
        elif number < len(blocks) and _is_plain_heading(words, is_unmarked=is_unmarked):
            yield Block("heading", block.start, block.end, UNMARKED_LEVEL + 1)
        else:
            yield block


def _is_numbered_heading(text: str, blocks: Sequence[Block], at: int) -> bool:
    """As "4. Payment." is over a paragraph, and the last item of a numbered list is not."""

    def is_numbered(block: Block) -> bool:
        line = text[max(block.start - 8, 0) : block.start].rpartition("\n")[2]
        line += text[block.start : block.start + 5]
        return block.kind in ("item", "paragraph") and bool(_CLAUSE_NUMBER.match(line))

    if not is_numbered(blocks[at]) or (at and is_numbered(blocks[at - 1])):
        return False
    words = _CLAUSE_NUMBER.sub("", text[blocks[at].start : blocks[at].end]).removesuffix(".")
    is_over_prose = [b.kind == "paragraph" and not is_numbered(b) for b in blocks[at + 1 : at + 2]]
    return any(is_over_prose) and _is_plain_heading(words, is_unmarked=True) and not has_verb(words)


def _is_plain_heading(words: str, *, is_unmarked: bool) -> bool:
    """A line with a figure may state a fact, and one that ends in a pause leads on."""
    if not is_unmarked and (not _SUBSECTION.match(words) or has_verb(words)):
        return False
    has_figure = any(map(str.isdigit, _SECTION_NUMBER.sub("", words)))
    return could_be_title(words) and not (has_figure or re.search(r"[:：,;\n]", words))
