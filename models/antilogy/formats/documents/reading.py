"""Finds documents, and picks each one's reader by what the file holds."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from antilogy.core.errors import InvalidInputError
from antilogy.core.text import is_blank, storable
from antilogy.formats.documents.document import Document
from antilogy.formats.documents.mail import MAIL_SUFFIX, read_mail, read_mhtml
from antilogy.formats.documents.transcripts import is_transcript, read_transcript
from antilogy.formats.documents.web_page import read_html
from antilogy.formats.documents.word import read_docx
from antilogy.formats.input_file import InputFile

_TEXT_SUFFIXES = (
    *(".txt", ".text", ".md", ".markdown", ".mdx", ".rmd", ".qmd", ".rst"),
    *(".adoc", ".asciidoc", ".org", ".tex", ".textile", ".wiki", ".log"),
)
_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_MHTML_SUFFIXES = (".mhtml", ".mht")
DOCUMENT_SUFFIXES = (
    *(".docx", ".pdf", MAIL_SUFFIX, ".vtt", ".srt"),
    *(*_TEXT_SUFFIXES, *_HTML_SUFFIXES, *_MHTML_SUFFIXES),
)


def read_document(
    path: Path, *, limit: int, name: str | None = None, encoding: str | None = None
) -> Document:
    """Plain text and Markdown keep every character in place, so that offsets cite the file."""
    file = InputFile(path, limit=limit, name=name, encoding=encoding)
    with file.reading():
        document = _reader(file)(file)
    if is_blank(document.text):
        raise file.error("it holds no text")
    return replace(document, warnings=tuple(map(storable, file.warnings)))


def _read_plain(file: InputFile) -> Document:
    return Document(text=file.decoded(file.path.read_bytes()))


def _reader(file: InputFile) -> Callable[[InputFile], Document]:
    file_type = file.file_type()
    if file_type == "docx":
        return read_docx
    if file_type == "pdf":
        from antilogy.formats.documents.pdf.reading import read_pdf  # It is slow to import.

        return read_pdf
    if file_type == "xlsx":
        raise file.error("it is an Excel workbook, not a document")
    if file_type != "text":
        raise file.error(
            "it is a spreadsheet, or an old or encrypted Word file; "
            "save a document as .docx, without a password"
        )
    return _text_reader(file)


def _text_reader(file: InputFile) -> Callable[[InputFile], Document]:
    if file.suffix in (".pdf", ".docx"):  # Most often a sign-in page, from a failed download.
        found, suffix = ("HTML or XML", ".html") if file.is_markup() else ("plain text", ".txt")
        raise file.error(f"it is {found}; download it again, or rename it to {suffix}")
    if file.suffix in _MHTML_SUFFIXES:
        return read_mhtml
    if file.suffix in _HTML_SUFFIXES:
        return read_html
    if file.suffix == MAIL_SUFFIX:
        return lambda file: read_mail(file).body
    if is_transcript(file):
        return read_transcript
    if file.suffix in _TEXT_SUFFIXES or not file.is_markup():
        return _read_plain
    if not re.search("<html|<!doctype html", file.start(), re.IGNORECASE):
        raise file.error("it is XML or a part of a web page; save it as plain text or .html")
    return read_html


def document_paths(folder: Path) -> tuple[list[Path], list[Path]]:
    """The documents below a folder, and the files of other kinds."""
    try:
        files = list(_files(folder, set()))
    except OSError as error:
        raise InvalidInputError(f"Cannot read {error.filename}: {error.strerror}.") from error
    suffixes = (*DOCUMENT_SUFFIXES, "")  # Such as LICENSE.
    return (
        [file for file in files if file.suffix.lower() in suffixes],
        [file for file in files if file.suffix.lower() not in suffixes],
    )


def _files(folder: Path, seen: set[Path]) -> Iterator[Path]:
    seen.add(folder.resolve())  # A link may lead back up.
    for entry in sorted(folder.iterdir(), key=lambda entry: (entry.name.casefold(), entry.name)):
        if entry.name.startswith((".", "~$")):
            continue
        if not entry.is_dir():
            yield entry
        elif entry.resolve() not in seen and not _holds_page_assets(entry):
            yield from _files(entry, seen)


def _holds_page_assets(folder: Path) -> bool:
    """A browser saves the frames and adverts of `name.html` in `name_files`."""
    page = folder.name.removesuffix("_files")
    return page != folder.name and any(
        (folder.parent / f"{page}{suffix}").exists() for suffix in _HTML_SUFFIXES
    )
