"""Tables as people save them, and tables that spreadsheets open safely."""

from antilogy.formats.tables.cells import Cell
from antilogy.formats.tables.columns import Column
from antilogy.formats.tables.finding import ColumnFinder
from antilogy.formats.tables.names import extended
from antilogy.formats.tables.opening import TABLE_SUFFIXES, holds_table, open_mails, open_table
from antilogy.formats.tables.options import ColumnChoice, HiddenRows, NameOrNumber, TableOptions
from antilogy.formats.tables.table import Table
from antilogy.formats.tables.writing import Sheet, table_chunks, write_table

__all__ = [
    "TABLE_SUFFIXES",
    "Cell",
    "Column",
    "ColumnChoice",
    "ColumnFinder",
    "HiddenRows",
    "NameOrNumber",
    "Sheet",
    "Table",
    "TableOptions",
    "extended",
    "holds_table",
    "open_mails",
    "open_table",
    "table_chunks",
    "write_table",
]
