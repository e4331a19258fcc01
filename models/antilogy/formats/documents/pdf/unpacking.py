"""Measures what a PDF's pages unpack to. PDFium has no limit to set, so pypdf looks first."""

import logging
from collections.abc import Iterator
from contextlib import closing
from tempfile import TemporaryFile
from typing import IO

import pypdfium2
from pypdf import PdfReader
from pypdf.errors import DependencyError, FileNotDecryptedError, LimitReachedError
from pypdf.generic import DictionaryObject, StreamObject

from antilogy.core.errors import AntilogyError, TooLargeError
from antilogy.formats.input_file import InputFile

# Its remarks on each oddity that it repairs quote the file, so they go to no log.
logging.getLogger("pypdf").addHandler(logging.NullHandler())
logging.getLogger("pypdf").propagate = False


def check_unpacked_size(file: InputFile) -> None:
    try:
        with file.path.open("rb") as stream:
            _measure(file, stream)
    except AntilogyError:
        raise
    except Exception:  # PDFium repairs damage that pypdf does not, so its copy is measured.
        with closing(pypdfium2.PdfDocument(file.path)) as document, TemporaryFile() as repaired:
            document.save(repaired)
            _measure(file, repaired)


def _measure(file: InputFile, stream: IO[bytes]) -> None:
    size = 0
    try:
        for drawing in _drawings(PdfReader(stream)):
            size += len(drawing.get_data())
            file.check_size(size)
    except (FileNotDecryptedError, DependencyError) as error:
        raise file.error("it is encrypted; save a copy without a password") from error
    except LimitReachedError as error:
        raise TooLargeError(f"{file.name} unpacks to more than can be read safely.") from error


def _drawings(reader: PdfReader) -> Iterator[StreamObject]:
    seen: set[int] = set()
    for page in reader.pages:
        if (contents := page.get_contents()) is not None:
            yield contents
        yield from _forms(_included(page), seen)
        for annotation in page.annotations or ():
            if isinstance(fields := annotation.get_object(), DictionaryObject):
                yield from _forms([_dictionary(_dictionary(fields, "/AP"), "/N")], seen)


def _forms(found: list[DictionaryObject], seen: set[int]) -> Iterator[StreamObject]:
    """Drawings may include each other."""
    for form in found:
        is_new = form.get("/Subtype") != "/Image" and id(form) not in seen
        if is_new and isinstance(form, StreamObject):
            seen.add(id(form))
            yield form
            yield from _forms(_included(form), seen)


def _included(holder: DictionaryObject) -> list[DictionaryObject]:
    named = _dictionary(_dictionary(holder, "/Resources"), "/XObject")
    return [_dictionary(named, name) for name in named]


def _dictionary(holder: DictionaryObject, key: str) -> DictionaryObject:
    found = holder[key] if key in holder else None  # noqa: SIM401 - `get` follows no reference.
    return found if isinstance(found, DictionaryObject) else DictionaryObject()
