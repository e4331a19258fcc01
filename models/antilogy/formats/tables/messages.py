"""Tables that are not saved as tables: e-mails, a row each, and the turns of a transcript."""

from collections.abc import Iterator, Sequence

from antilogy.core.errors import AntilogyError
from antilogy.core.provenance import Provenance
from antilogy.core.text import storable
from antilogy.formats.documents.mail import read_mail
from antilogy.formats.documents.transcripts import turns
from antilogy.formats.input_file import InputFile
from antilogy.formats.tables.cells import Record, Row
from antilogy.formats.tables.names import DEFAULT_COLUMN
from antilogy.formats.tables.table import Contents


def read_mails(files: Sequence[InputFile], provenance: Provenance) -> Contents:
    """Of several, one that cannot be read is skipped, and `provenance` says so."""
    rows: list[Row] = []
    for file in files:
        try:
            with file.reading():
                file.file_type()  # It checks the size.
                sender, date, subject, body = read_mail(file)
        except AntilogyError as error:
            if len(files) == 1:
                raise
            provenance.skip([file.name], error.cause)
        else:
            provenance.warnings += map(storable, file.warnings)
            rows.append([storable(file.name), sender, date, subject, body.text])
    return _contents(["file", "from", "date", "subject"], rows)


def read_turns(file: InputFile) -> Contents:
    return _contents(["speaker", "start"], turns(file))._replace(encoding=file.encoding)


def _contents(details: list[str], rows: Sequence[Row]) -> Contents:
    def records() -> Iterator[Record]:
        return (
            Record(number, [cell or None for cell in row]) for number, row in enumerate(rows, 1)
        )

    return Contents([*details, DEFAULT_COLUMN], records, text_column=DEFAULT_COLUMN)
