"""Writes a result in any format, for HTTP and the command line alike."""

import json
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import Any, Literal

from antilogy.analyses.analysis import Analysis, Answered, Fields, Finished, Layout
from antilogy.core.errors import InvalidInputError
from antilogy.formats.tables import extended, table_chunks, write_table

Format = Literal["json", "jsonl", "csv", "tsv", "xlsx", "table.json", "table.jsonl", "html"]
MEDIA_TYPES = {
    "json": "application/json",
    "jsonl": "application/jsonl",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "table.json": "application/json",
    "table.jsonl": "application/jsonl",
    "html": "text/html",
}
"""`json` is the direct route's reply, and `jsonl` its rows. The next five are the table."""

_BLOCK = 2**16


def export(
    analysis: Analysis, finished: Finished, format: str, layout: str = "rows"
) -> Iterator[bytes]:
    """In flat memory. A request that cannot be met fails before the first block."""
    if layout not in analysis.layouts:
        raise InvalidInputError(f"layout must be one of {', '.join(analysis.layouts)}.")
    if finished.group_by and not analysis.has_groups:
        raise InvalidInputError(f"{analysis.name} compares no groups. Remove group_by.")
    if format == "json":
        yield from _blocks(_reply(analysis, finished))
    elif format == "jsonl":
        yield from _blocks(json.dumps(each.result) + "\n" for each in finished.rows())
    elif format == "html":
        yield from _blocks(analysis.report(finished))
    else:
        yield from _table(analysis, finished, analysis.layouts[layout], format)


def overview(analysis: Analysis, finished: Finished) -> Fields:
    return {"model": finished.model.model_dump(), **analysis.overview(finished)}


def _reply(analysis: Analysis, finished: Finished) -> Iterator[str]:
    yield json.dumps(overview(analysis, finished)).removesuffix("}")
    for name, values in analysis.lists(finished).items():
        yield f', "{name}": ['
        for position, value in enumerate(values):
            yield "," * bool(position) + json.dumps(value)
        yield "]"
    yield "}"


def _table(analysis: Analysis, finished: Finished, layout: Layout, format: str) -> Iterator[bytes]:
    """The user's columns, and then ours. Only a table in JSON can hold a list in a cell."""
    kind: Any = format.removeprefix("table.")

    def cells(each: Answered) -> list[Any]:
        error = each.result.get("error")
        note = error["detail"] if error else " ".join(each.result.get("warnings", ()))
        ours = analysis.cells(each.result) | {"note": note or None}
        added = (_cell(ours.get(name), nested=kind != format) for name in layout.columns)
        return [*(each.cells or _sent_cells(analysis, each.row)), *added]

    header = extended(finished.columns or analysis.row.columns, layout.columns)
    rows = map(cells, layout.rows(finished))
    if kind != "xlsx":
        yield from table_chunks(kind, header, rows)
        return
    with TemporaryFile() as workbook:
        write_table(workbook, ".xlsx", header, rows)
        workbook.seek(0)
        yield from iter(lambda: workbook.read(_BLOCK), b"")


def _sent_cells(analysis: Analysis, row: Any) -> list[Any]:
    fields = analysis.row.fields_of(row)
    fields = fields if isinstance(fields, dict) else {}
    return [_cell(fields.get(name, fields.get(name.upper()))) for name in analysis.row.columns]


def _cell(value: Any, *, nested: bool = False) -> Any:
    if isinstance(value, list | dict) and not nested:
        return json.dumps(value, ensure_ascii=False)
    return round(value, 4) if isinstance(value, float) else value


def _blocks(pieces: Iterable[str]) -> Iterator[bytes]:
    """A server changes threads for every block that it streams, so small pieces are joined."""
    block = bytearray()
    for piece in pieces:
        block += piece.encode()
        if len(block) >= _BLOCK:
            yield bytes(block)
            block.clear()
    yield bytes(block)
