"""Tables as people save them, and tables that spreadsheets open safely."""

from antilogy.core.provenance import SkippedRows, TableSummary
from antilogy.formats.tables.cells import Cell, Record, cell_text
from antilogy.formats.tables.columns import Column
from antilogy.formats.tables.finding import ColumnFinder
from antilogy.formats.tables.markup import shown_text
from antilogy.formats.tables.names import extended
from antilogy.formats.tables.opening import TABLE_SUFFIXES, open_table
from antilogy.formats.tables.options import ColumnChoice, NameOrNumber, TableOptions
from antilogy.formats.tables.table import Table
from antilogy.formats.tables.writing import WRITABLE_SUFFIXES, table_chunks, write_table

__all__ = [
    "TABLE_SUFFIXES",
    "WRITABLE_SUFFIXES",
    "Cell",
    "Column",
    "ColumnChoice",
    "ColumnFinder",
    "NameOrNumber",
    "Record",
    "SkippedRows",
    "Table",
    "TableOptions",
    "TableSummary",
    "cell_text",
    "extended",
    "open_table",
    "shown_text",
    "table_chunks",
    "write_table",
]
