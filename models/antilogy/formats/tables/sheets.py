"""Which of a workbook's sheets holds the table."""

from collections.abc import Sequence, Set
from functools import lru_cache
from itertools import islice

from antilogy.core.errors import Remedy
from antilogy.core.provenance import SkippedRows, SkipReason
from antilogy.core.text import listed
from antilogy.formats.input_file import InputFile
from antilogy.formats.tables.cells import Record, cell_text
from antilogy.formats.tables.grid import grid_contents
from antilogy.formats.tables.header import HEAD_ROWS, find_header, named_header
from antilogy.formats.tables.names import familiarity, folded, starts_with
from antilogy.formats.tables.options import HiddenRows, TableOptions, choose
from antilogy.formats.tables.table import Contents
from antilogy.formats.tables.workbook import Sheet, Workbook

_SKIP_OR_READ = Remedy(
    "set",
    "Give --hidden-rows skip to leave them out, or --hidden-rows read to count them. "
    "In a job's options it is `hidden_rows`.",
    "hidden_rows",
    tuple(choice.value for choice in HiddenRows),
)


def read_workbook(
    file: InputFile, book: Workbook, expect: Sequence[str], options: TableOptions
) -> Contents:
    titles, load = book.titles(), lru_cache(maxsize=1)(book.sheet)
    visible = [title for title, is_visible in titles.items() if is_visible]
    if options.sheet is None:
        # The first is loaded last, since it is the likeliest to be kept.
        heads = {title: list(islice(load(title).records(), HEAD_ROWS)) for title in visible[::-1]}
        title = _best_sheet(file, {title: heads[title] for title in visible}, expect)
    else:
        title = _named_sheet(file, list(titles), visible, options.sheet)
    sheet = load(title)
    if cell := sheet.details.uncalculated:
        cause = "its formula was never calculated; open the file in a spreadsheet and save it"
        raise file.error(cause, f"sheet {title!r}, cell {cell}")
    if next(sheet.records(), None) is None:
        raise file.error("it is empty", f"sheet {title!r}")
    header = find_header(
        sheet.records(),
        expect,
        options.header_row,
        lambda cause, row, remedy: file.error(cause, f"sheet {title!r}, row {row}", remedy),
    )
    contents = grid_contents(file, header, sheet.records(), sheet.records)
    hidden: dict[int, SkipReason]
    hidden = dict.fromkeys(_hidden_to_skip(file, sheet, contents, options), "hidden")
    return contents._replace(sheet=title, sheets=visible, left_out={**hidden, **contents.left_out})


def _hidden_to_skip(
    file: InputFile, sheet: Sheet, contents: Contents, options: TableOptions
) -> Set[int]:
    """A filter may hide what was withdrawn, or may just have been left on, so the user is asked."""
    if not sheet.details.hidden_rows or options.hidden_rows == HiddenRows.READ:
        return set()
    answers = {record.number for record in contents.records()} - contents.left_out.keys()
    hidden = answers & sheet.details.hidden_rows
    if hidden and options.hidden_rows is None:
        rows = SkippedRows(reason="hidden")
        rows.add(sorted(hidden))
        cause = f"it has {rows.describe()}, and it is not clear whether to count them"
        raise file.error(cause, f"sheet {sheet.title!r}", _SKIP_OR_READ)
    return hidden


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
