"""Which of a workbook's sheets holds the table."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from antilogy.core.text import listed
from antilogy.formats.input_file import InputFile
from antilogy.formats.tables.cells import Record, cell_text
from antilogy.formats.tables.grid import grid_contents
from antilogy.formats.tables.header import find_header, named_header
from antilogy.formats.tables.names import familiarity, folded, starts_with
from antilogy.formats.tables.options import TableOptions, choose
from antilogy.formats.tables.table import Contents


class Workbook(Protocol):
    def titles(self) -> dict[str, bool]:
        """Each sheet's title, in order, and whether the sheet is visible."""

    def heads(self, titles: Sequence[str]) -> dict[str, list[Record]]:
        """The first rows of those sheets, unchecked."""

    def records(self, title: str) -> Iterator[Record]:
        """A sheet's rows that are not blank."""


def read_workbook(
    file: InputFile, book: Workbook, expect: Sequence[str], options: TableOptions
) -> Contents:
    titles = book.titles()
    visible = [title for title, is_visible in titles.items() if is_visible]
    if options.sheet is None:
        title = _best_sheet(file, book.heads(visible), expect)
    else:
        title = _named_sheet(file, list(titles), visible, options.sheet)
        if next(book.records(title), None) is None:
            raise file.error("it is empty", f"sheet {title!r}")
    header = find_header(
        book.records(title),
        expect,
        options.header_row,
        lambda cause, row, remedy: file.error(cause, f"sheet {title!r}, row {row}", remedy),
    )
    contents = grid_contents(file, header, book.records(title), lambda: book.records(title))
    return contents._replace(sheet=title, sheets=visible)


def _named_sheet(file: InputFile, titles: list[str], visible: list[str], name: str) -> str:
    """Numbers count the tabs that the user can see. A hidden sheet can be given by name."""
    matches = [title for title in titles if folded(title) == folded(name)]
    matches += [title for number, title in enumerate(visible, 1) if str(number) == name.strip()]
    if not matches:
        raise file.error(f"it has no sheet {name!r}; its sheets are {listed(visible)}")
    return name if name in titles else matches[0]


def _best_sheet(file: InputFile, heads: dict[str, list[Record]], expect: Sequence[str]) -> str:
    ranks = {title: _rank(head, expect) for title, head in heads.items() if head}
    if not ranks:
        raise file.error("it is empty")
    best = [title for title, rank in ranks.items() if rank == max(ranks.values())]
    if len(best) > 1:
        cause = f"the table could be in any of the sheets {listed(best)}"
        raise file.error(cause, remedy=choose("sheet", best))
    return best[0]


def _rank(head: Sequence[Record], expect: Sequence[str]) -> tuple[bool, int, int, bool]:
    """Rows under the header count most, then expected names, their starts, and usual names."""
    header = named_header([record.cells for record in head], expect)
    expected, usual = familiarity([] if header is None else head[header].cells, expect)
    names = [cell_text(cell) for cell in head[header or 0].cells]
    starts = sum(any(starts_with(name, start) for name in names) for start in expect)
    return len(head) > 1, expected, starts, usual
