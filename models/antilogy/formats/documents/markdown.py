"""The blocks of Markdown, and of plain text, which mostly reads as Markdown does."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from antilogy.core.text import Span, storable, trimmed
from antilogy.formats.documents.blocks import (
    UNMARKED_LEVEL,
    Block,
    TableCell,
    could_be_title,
    mark_table,
)
from antilogy.text.scripts import FULL_STOPS, final_stop

_LINE_END = re.compile(r"\r\n?|\n")
_BULLET = re.compile(r"(?<![^\r\n])([ \t]*+)[•‣◦▪–](?=[ \t])")
_NUMBERED_TITLE = re.compile(
    r"^([ \t]*+\d{1,3})[.)]( [^\r\n]++)(?=\r?\n([ \t]*+(?:-{3,}+|={3,}+)) *\r?$)", re.MULTILINE
)
_BOLD = re.compile(r"(\*\*|__)([^*_]+)\1:?")


def markdown_blocks(text: str) -> list[Block]:
    text = _NUMBERED_TITLE.sub(_unlisted, _BULLET.sub(r"\1-", text))
    reader = _Reader(storable(text))  # None of the three moves an offset.
    for before, token in pairwise([Token("", "", 0), *_parser().parse(reader.text)]):
        reader.take(token, before)
    return reader.blocks


def _unlisted(title: re.Match[str]) -> str:
    """Underlined from end to end, "1. Terms" is a heading, and not a list above a rule."""
    return f"{title[1]}:{title[2]}" if len(title[0].rstrip()) == len(title[3]) else title[0]


@cache
def _parser() -> MarkdownIt:
    """Indented text is prose here, and marks within a line are left in place."""
    return MarkdownIt("js-default").disable(["code", "reference", "inline"])


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.blocks: list[Block] = []
        self._line_starts = [0, *(end.end() for end in _LINE_END.finditer(text)), len(text)]
        self._depth = 0
        self._rows: list[list[TableCell]] = []

    def take(self, token: Token, before: Token) -> None:
        if token.tag == "li":
            self._depth += token.nesting
        elif token.type == "tr_open":
            self._rows.append([])
        elif token.type == "table_close":
            mark_table(self.text, self.blocks, self._rows)
            self._rows = []
        elif before.type in ("th_open", "td_open"):
            self._add_cell(token, is_header=before.tag == "th")
        elif lines := list(self._lines(token)):
            # A rule under a paragraph makes it a heading, which its writer seldom means.
            is_ruled_off = before.markup in "-=" and final_stop(token.content) in FULL_STOPS
            if before.type == "heading_open" and not is_ruled_off:
                self.blocks.append(Block("heading", lines[0][0], lines[-1][1], int(before.tag[1])))
            else:
                self.blocks += self._paragraphs(lines)

    def _lines(self, token: Token) -> Iterator[Span]:
        """Tokens know their lines and their content, but not their offsets."""
        first = (token.map[0] if token.map else 0) + (token.type == "fence")
        for number, line in enumerate(token.content.split("\n"), first):
            if words := line.strip():
                start = self.text.rfind(words, *self._line_starts[number : number + 2])
                yield start, start + len(words)

    def _add_cell(self, token: Token, *, is_header: bool) -> None:
        first, words = len(self.blocks), token.content.replace("|", r"\|")
        if words and token.map:
            after = max(self._line_starts[token.map[0]], self.blocks[-1].end if first else 0)
            start = self.text.find(words, after)
            self.blocks.append(Block("paragraph", start, start + len(words)))
        self._rows[-1].append(TableCell(range(first, len(self.blocks)), is_header=is_header))

    def _paragraphs(self, lines: list[Span]) -> Iterator[Block]:
        """In plain text a title often has no blank line around it, and is cut off here."""
        titles = {index for index in range(len(lines)) if self._is_title(lines, index)}
        cuts = sorted({0, len(lines), *titles, *(index + 1 for index in titles)})
        for first, stop in pairwise(cuts):
            start, end = lines[first][0], lines[stop - 1][1]
            if self._depth and not first:
                yield Block("item", start, end, self._depth)
            elif (bold := _BOLD.fullmatch(self.text, start, end)) and could_be_title(bold[2]):
                yield Block("heading", *trimmed(self.text, *bold.span(2)), UNMARKED_LEVEL)
            else:
                yield Block("paragraph", start, end)

    def _is_title(self, lines: list[Span], index: int) -> bool:
        start, end = lines[index]
        line, following = self.text[start:end], lines[index + 1 : index + 2]
        is_flush = not start or self.text[start - 1] in "\r\n"
        follows_end = not index or self._depth or final_stop(self.text[slice(*lines[index - 1])])
        runs_on = any(
            self.text[first].islower() or 2 * (end - start) > last - first
            for first, last in following
        )
        is_titled = not line.lstrip("*_")[:1].islower() and could_be_title(line)
        return bool(is_flush and follows_end and is_titled and not runs_on)
