"""Removes page numbers, and running heads and feet."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from antilogy.core.batching import grouped
from antilogy.formats.documents.pdf.lines import (
    FOOTNOTE,
    NUMBER,
    SINGLE_SPACING,
    SMALL_TYPE,
    Line,
    Page,
    usual_size,
)

_PAGE_NUMBER = re.compile(
    r"[-–—\[(| ]*(?:(?:page|p\.) ?)?(?:\d{1,3}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?[-–—\])| ]*"
    r"(?:p ?a ?g ?e)?",
    re.IGNORECASE,
)
# Of the page's height: how far in a head may stand, and how far out the body seldom does.
_MARGIN, _OUTER_MARGIN = 0.2, 0.08
NEAR_EDGE = 0.12
"""Within this, small type or a stamp is no part of the text."""
_DATELINE = 0.3
_MOST_ROWS = 3
_FAR_APART = 4  # In type sizes.
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_DATE = re.compile(
    rf"(?:\w+:? |\w+day,? )?(?:\d{{1,4}}[./-]\d\d?[./-]\d{{2,4}}|{_DAY} \w+,? \d{{4}}"
    rf"|{_MONTH} (?:{_DAY},? )?\d{{4}})(?:,? (?:at )?\d\d?:\d\d(?::\d\d)?(?:\s?[ap]m)?)?",
    re.IGNORECASE,
)
_IMPRINT = re.compile(rf"{_DATE.pattern}|://|www\.|\w@\w|©|\bpage \d|\b\d+ ?/ ?\d+$", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class _Row:
    lines: list[Line]
    depth: float
    """From the nearer edge of the page, top or bottom."""
    is_outermost: bool
    is_near_edge: bool
    gap: float = 0
    """Between a row in the margin and the body."""

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


def without_running_heads(pages: list[Page]) -> tuple[list[Page], set[Line]]:
    """Also gives the lines that stand where a head would, but may belong to the body."""
    size = usual_size(line for page in pages for line in page.lines)
    running = set(_dateline(pages[0]) if len(pages) == 1 else ())
    doubtful: set[Line] = set()
    for from_top in (True, False):
        rows = _margin_rows(pages, from_top)
        recurring = _recurring(rows)
        noted = {row.lines[0].page for row in rows if not from_top and _is_footnote(row)}
        for row in rows:
            recurs = bool(recurring & _signs(row))
            is_number = len(row.lines) == 1 and _PAGE_NUMBER.fullmatch(row.lines[0].text)
            is_running = (is_number or recurs) and not _may_be_body(row, size)
            is_imprint = _is_imprint(row, size, from_top, len(pages))
            if is_running or (is_imprint and row.lines[0].page not in noted):
                running.update(row.lines)
            elif recurs or (row.is_outermost and not row.lines[0].starts_small):
                doubtful.update(row.lines)
    kept = [replace(page, lines=[x for x in page.lines if x not in running]) for page in pages]
    return kept, doubtful


def _dateline(page: Page) -> list[Line]:
    """A date by itself under a title or an address, and not one that answers a question."""
    for above, row in pairwise(_rows(page, from_top=True)):
        if row.depth > _DATELINE * page.height or above.lines[-1].is_finished:
            break
        if _DATE.fullmatch(row.text):
            return row.lines
    return []


def _is_footnote(row: _Row) -> bool:
    is_numbered = row.text[0].isdecimal()  # So is an address.
    has_sentence = row.lines[-1].is_finished or ". " in row.text
    return bool(FOOTNOTE.match(row.text)) and (has_sentence or not is_numbered)


def _is_imprint(row: _Row, body_size: float, from_top: bool, pages: int) -> bool:
    """A date, a head or a foot that is known by its looks, since it recurs on no other page."""
    size = usual_size(row.lines)
    if not row.gap or size > 1.1 * body_size:
        return False
    if _DATE.fullmatch(row.text):
        return True
    if not row.is_near_edge:
        return False
    is_marked = bool(_IMPRINT.search(row.text))
    if size < SMALL_TYPE * body_size:
        return is_marked or pages == 1
    if from_top:  # A title may hold a date.
        return is_marked and len(row.lines) > 1
    is_far = pages == 1 and row.gap > _FAR_APART * size
    if row.lines[-1].is_finished:
        return is_far and row.is_outermost
    return is_far or is_marked


def _may_be_body(row: _Row, body_size: float) -> bool:
    """A heading, or a statement that opens every page, as on a petition."""
    size = usual_size(row.lines)
    is_statement = row.lines[-1].is_finished and size >= body_size and not row.is_outermost
    return is_statement or size > 1.25 * body_size


def _margin_rows(pages: list[Page], from_top: bool) -> list[_Row]:
    """The outermost rows that a gap sets apart, further out than the body of most pages reaches."""
    outer, reaches = [], []
    for page in pages:
        rows = _rows(page, from_top)
        count = _set_apart(rows, page.height)
        gap = rows[count].depth - rows[count - 1].depth if 0 < count < len(rows) else 0
        outer += [replace(row, gap=gap) for row in rows[:count]]
        # If only a foot is left, then what was set apart is the body of a nearly empty page.
        is_foot = (
            from_top and len(rows) == count + 1 and rows[-1].depth > (1 - _MARGIN) * page.height
        )
        reaches += [] if is_foot else [row.depth for row in rows[count : count + 1]]
    reach = sorted(reaches)[len(reaches) // 4] if reaches else 0
    return [row for row in outer if row.depth < reach - 1]


def _rows(page: Page, from_top: bool) -> list[_Row]:
    rows: list[_Row] = []
    for line in sorted(page.lines, key=lambda line: line.baseline, reverse=not from_top):
        if rows and line.is_level_with(rows[-1].lines[0]):
            rows[-1].lines.append(line)
        else:
            depth = line.baseline if from_top else page.height - line.baseline
            outermost, near = (depth < share * page.height for share in (_OUTER_MARGIN, NEAR_EDGE))
            rows.append(_Row(lines=[line], depth=depth, is_outermost=outermost, is_near_edge=near))
    for row in rows:
        row.lines.sort(key=lambda line: line.left)
    return rows


def _set_apart(rows: list[_Row], height: float) -> int:
    """How many of the first rows come before a gap, or a change to larger type."""
    steps = [after.depth - before.depth for before, after in pairwise(rows)]
    usual = sorted(steps)[len(steps) // 3] if len(steps) > _MOST_ROWS else 0
    for index, row in enumerate(rows[:_MOST_ROWS]):
        if row.depth > _MARGIN * height:
            break
        size = usual_size(row.lines)
        if index == len(steps):
            return len(rows) if _PAGE_NUMBER.fullmatch(row.lines[0].text) else 0
        is_smaller = size < 0.9 * usual_size(rows[index + 1].lines)
        if steps[index] > max(SINGLE_SPACING * size, 0 if is_smaller else 1.3 * usual):
            return index + 1
    return 0


def _recurring(rows: list[_Row]) -> set[object]:
    pages = grouped((sign, row.lines[0].page) for row in rows for sign in _signs(row))
    return {sign for sign, found in pages.items() if len(set(found)) > 1}


def _signs(row: _Row) -> set[object]:
    """What a row shares with its like on other pages: its words, or a number that counts pages."""
    words = re.sub(r"\d+", "0", "".join(line.text for line in row.lines))
    last = row.lines[-1]
    # A number before a sentence is that of a footnote or a paragraph.
    ends = () if last.is_finished else (row.lines[0], last)
    return {words, *(int(end.text) - end.page for end in ends if NUMBER.fullmatch(end.text))}
