"""Finds documents, and picks each one's reader by what the file holds."""

from collections.abc import Iterator
from pathlib import Path

from antilogy.core.errors import InvalidInputError
from antilogy.core.text import storable
from antilogy.formats.tables.source import Source

_TEXT_SUFFIXES = (".txt", ".md", ".markdown")
DOCUMENT_SUFFIXES = (*_TEXT_SUFFIXES, ".docx", ".pdf")


def read_document(path: Path, *, limit: int, name: str | None = None) -> str:
    """Plain text and Markdown come back exactly as decoded, so that offsets cite the file."""
    source = Source(path, limit=limit, name=name)
    with source.reading():
        kind = source.kind()
        if kind == "docx":
            from antilogy.formats.documents.word import read_docx

            return read_docx(source)
        if kind == "pdf":
            from antilogy.formats.documents.pdf import read_pdf

            return storable(read_pdf(source))
        if kind == "xlsx":
            raise source.error("it is an Excel workbook, not a document")
        return _read_text(source)


def _read_text(source: Source) -> str:
    if source.suffix not in _TEXT_SUFFIXES and source.is_markup():
        raise source.error("it is HTML or XML; save it as plain text")
    with source.text() as stream:
        return stream.read()


def document_paths(path: Path) -> tuple[list[Path], list[Path]]:
    """A file itself, or the documents below a folder and the files skipped for their suffix."""
    try:
        if not path.is_dir():
            path.stat()
            return [path], []
        files = list(_files(path, set()))
    except OSError as error:
        raise InvalidInputError(f"Cannot read {error.filename}: {error.strerror}.") from error
    return (
        [file for file in files if file.suffix.lower() in DOCUMENT_SUFFIXES],
        [file for file in files if file.suffix.lower() not in DOCUMENT_SUFFIXES],
    )


def _files(folder: Path, seen: set[Path]) -> Iterator[Path]:
    seen.add(folder.resolve())  # A link may lead back up.
    for entry in sorted(folder.iterdir(), key=lambda entry: (entry.name.casefold(), entry.name)):
        if entry.name.startswith((".", "~$")):
            continue
        if not entry.is_dir():
            yield entry
        elif entry.resolve() not in seen:
            yield from _files(entry, seen)
