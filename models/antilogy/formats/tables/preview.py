"""A first look at a table, from which a person picks its sheet, its text and its groups."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from pydantic import BaseModel, Field

from antilogy.core.errors import InvalidInputError
from antilogy.core.provenance import TableSummary
from antilogy.core.text import storable
from antilogy.formats.tables.columns import Column
from antilogy.formats.tables.opening import open_table
from antilogy.formats.tables.options import ColumnChoice
from antilogy.formats.tables.table import Table

_ROWS = 8
_LONGEST_CELL = 300
_MOST_GROUPS = 50


class Preview(BaseModel):
    sheets: list[str] = Field(description="A workbook's visible ones.")
    sheet: str | None = Field(description="The one shown. Name it in a job's options.")
    columns: list[str] = Field(description="Each by a name that no other has.")
    rows: list[list[str]] = Field(description="The first few as text, with long cells cut.")
    column: str | None = Field(description="The one that would be read. Null if that is unclear.")
    groupings: list[str] = Field(description="The columns with few enough values to group by.")
    table: TableSummary


def preview(path: Path, *, limit: int, name: str, options: ColumnChoice) -> Preview:
    try:
        table = open_table(path, limit=limit, name=name, expect=options.column, options=options)
    except InvalidInputError as error:
        if not (error.remedy and error.remedy.option == "sheet" and error.remedy.choices):
            raise
        # The person can choose, once they see one.
        first = options.model_copy(update={"sheet": error.remedy.choices[0]})
        return preview(path, limit=limit, name=name, options=first)
    chosen = table.text_columns(options.column) if options.column else []
    with suppress(InvalidInputError):
        chosen = chosen or table.text_columns()
    columns, summary = table.every_column(), table.summary(chosen)
    return Preview(
        sheets=list(map(storable, table.sheets)),
        sheet=summary.sheet,
        columns=[storable(column.name) for column in columns],
        rows=[
            [_cut(column.text(row)) for column in columns] for row in islice(table.rows(), _ROWS)
        ],
        column=summary.columns[0] if chosen else None,
        groupings=[storable(column.name) for column in columns if _groups(table, column)],
        table=summary,
    )


def _cut(text: str) -> str:
    return storable(text[:_LONGEST_CELL] + "…" * (len(text) > _LONGEST_CELL))


def _groups(table: Table, column: Column) -> bool:
    values = {column.cell(row) for row in table.sample}
    return 1 < len(values) <= min(_MOST_GROUPS, len(table.sample) - 1)
