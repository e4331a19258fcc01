"""Users' files, on their way to becoming the rows of an analysis."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field, StrictStr

from antilogy.core.errors import AntilogyError, InvalidInputError
from antilogy.core.records import Provenance
from antilogy.core.requests import Strict
from antilogy.formats.documents import DOCUMENT_SUFFIXES, read_document
from antilogy.formats.tables import Cell, Table, cell_text, open_table

Entry = tuple[Any, Sequence[Cell] | None]
"""A row as it would be sent in JSON, and the cells that it came from."""


class ColumnChoice(Strict):
    column: StrictStr | None = Field(
        default=None, description="The column with the text, if that is not plain."
    )


class Rows(NamedTuple):
    columns: list[str] | None
    entries: Iterable[Entry]
    """They are read once, as they are needed."""


class File(NamedTuple):
    path: Path
    name: str
    """As the user knows it."""
    in_folder: str | None = None
    """Its path below the folder that was given. Such a file is skipped if it cannot be read."""

    @property
    def is_document(self) -> bool:
        return Path(self.name).suffix.lower() in DOCUMENT_SUFFIXES


@dataclass
class Files:
    files: Sequence[File]
    limit: int
    """The most bytes of one file, packed or unpacked."""
    provenance: Provenance = field(default_factory=Provenance)
    """It grows as the files are read."""

    @property
    def only(self) -> File | None:
        """The one file that was given, unless there are several or it came in a folder."""
        first, *others = self.files
        return None if others or first.in_folder else first

    def table(self, expect: Iterable[str | None], file: File | None = None) -> Table:
        if not (file := file or self.only):
            raise InvalidInputError("This reads one table. Give one file, and not several.")
        return open_table(
            file.path, limit=self.limit, name=file.name, expect=[*filter(None, expect)]
        )

    def texts(self, reading: ColumnChoice, file: File | None = None) -> Rows:
        table = self.table([reading.column], file)
        column = table.text_column(reading.column)
        return Rows(table.columns, ((cell_text(cells[column]), cells) for cells in table.rows()))

    def documents(self, files: Iterable[File]) -> Iterator[tuple[File, str]]:
        for file in files:
            try:
                yield file, read_document(file.path, limit=self.limit, name=file.name).text
            except AntilogyError as error:
                if not file.in_folder:
                    raise
                self.provenance.warnings.append(f"Left out: {error.detail}")
