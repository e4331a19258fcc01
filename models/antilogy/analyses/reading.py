"""Users' files, on their way to becoming the rows of an analysis."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from antilogy.core.errors import AntilogyError, InvalidInputError, Remedy, TooLargeError
from antilogy.core.provenance import Provenance
from antilogy.core.text import listed, storable
from antilogy.formats.documents import DOCUMENT_SUFFIXES, MAIL_SUFFIX, Document, read_document
from antilogy.formats.input_file import InputFile
from antilogy.formats.tables import (
    TABLE_SUFFIXES,
    Cell,
    Column,
    ColumnChoice,
    ColumnFinder,
    Table,
    TableOptions,
    holds_table,
    open_mails,
    open_table,
)

BLANK_GROUP = "(blank)"
_LARGEST_SNIFFED = 2**28

SentRow = tuple[Any, Sequence[Cell] | None]
"""A row as it would be sent in JSON, and the cells that it came from."""


class QuestionRows(NamedTuple):
    columns: list[str] | None
    entries: Iterable[SentRow]
    """They are read once, as they are needed."""
    question: str = ""
    """The name of the column that the texts come from."""

    def sent_as(self, convert: Callable[[Any], Any]) -> "QuestionRows":
        return self._replace(entries=((convert(row), cells) for row, cells in self.entries))


class File(NamedTuple):
    path: Path
    name: str
    """As the user knows it."""
    in_folder: str | None = None
    """Its path below the folder that was given. Such a file is skipped if it cannot be read."""

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    @property
    def is_document(self) -> bool:
        """Whatever is not a table is read as one."""
        if self.in_folder or self.suffix in DOCUMENT_SUFFIXES:
            return True
        file = InputFile(self.path, limit=_LARGEST_SNIFFED, name=self.name)
        return not (self.suffix in TABLE_SUFFIXES or holds_table(file))


@dataclass
class Files:
    files: Sequence[File]
    limit: int
    """The most bytes of one file, packed or unpacked."""
    characters_left: float = math.inf
    """For all the documents together, since many small files may each unpack to `limit`."""
    provenance: Provenance = field(default_factory=Provenance)
    """It grows as the files are read."""
    other_kinds: Sequence[str] = ()
    """The names of a folder's files that are not documents, and so are not among `files`."""

    def __post_init__(self) -> None:
        self._skip(self.other_kinds, "documents")

    @property
    def only(self) -> File | None:
        """The one file that was given, unless there are several or it came in a folder."""
        first, *others = self.files
        return None if others or first.in_folder else first

    def table(
        self, expect: Sequence[str], options: TableOptions, file: File | None = None
    ) -> Table:
        given = [file] if file else self.files
        mails = [
            InputFile(path, limit=self.limit, name=in_folder or name, encoding=options.encoding)
            for path, name, in_folder in filter(_is_mail, given)
        ]
        if mails and all(other.is_document for other in given):
            self._skip([other.name for other in given if not _is_mail(other)], "e-mails")
            return open_mails(mails, options, self.provenance)
        if not (file := file or self.only):
            raise InvalidInputError("This reads one table, or any number of e-mails (.eml).")
        return open_table(
            file.path, limit=self.limit, name=file.name, expect=expect, options=options
        )

    def texts(self, reading: ColumnChoice, file: File | None = None) -> list[QuestionRows]:
        """The rows of each question, which is to say of each chosen column."""
        table = self.table(reading.column, reading, file)
        columns = table.text_columns(reading.column)
        self.provenance.tables.append(table.summary(columns))

        def entries(column: Column) -> Iterator[SentRow]:
            return ((column.text(cells), cells) for cells in table.rows())

        return [QuestionRows(table.columns, entries(c), storable(c.name)) for c in columns]

    def documents(
        self, files: Iterable[File], encoding: str | None
    ) -> Iterator[tuple[File, Document]]:
        for file in files:
            try:
                document = read_document(
                    file.path, limit=self.limit, name=file.name, encoding=encoding
                )
            except AntilogyError as error:
                if not file.in_folder:
                    raise
                self.provenance.skip([file.name], error.cause)
            else:
                self.characters_left -= len(document.text)
                if self.characters_left < 0:
                    raise TooLargeError(
                        f"The documents hold over {self.limit:,} characters.",
                        Remedy(
                            "shorten", "Send them in parts, or raise ANTILOGY_MAX_JOB_BODY_BYTES."
                        ),
                    )
                self.provenance.documents.append(storable(file.name))
                self.provenance.warnings += document.warnings
                yield file, document

    def _skip(self, names: Sequence[str], wanted: str) -> None:
        if names:
            self.provenance.skip(names, f"Only {wanted} were read, and not {listed(names)}.")


def _is_mail(file: File) -> bool:
    return file.suffix == MAIL_SUFFIX


def refuse_table_options(options: TableOptions) -> None:
    """For input without a table, where they would silently do nothing."""
    if options.sheet or options.header_row is not None or options.where:
        raise InvalidInputError(
            "--sheet, --header-row and --where apply to tables, and only documents were given."
        )


def group_name(column: Column, cells: Sequence[Cell]) -> str:
    return storable(column.text(cells)).strip() or BLANK_GROUP


def column_finder(
    columns: list[str] | None, provenance: Provenance, rows: Callable[[], Iterable[Sequence[Cell]]]
) -> ColumnFinder:
    """For a table that has been read, and whose file may be gone."""
    table = next(iter(provenance.tables), None)
    name, aliases = (table.file, table.aliases) if table else ("The job", [])
    return ColumnFinder(name, columns or [], aliases, rows)
