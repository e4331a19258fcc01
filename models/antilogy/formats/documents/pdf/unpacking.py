"""Measures what a PDF's pages unpack to. PDFium has no limit to set, so pypdf looks first."""

import logging
from collections.abc import Iterator

from pypdf import PdfReader
from pypdf.errors import DependencyError, FileNotDecryptedError, LimitReachedError
from pypdf.generic import DictionaryObject, StreamObject

from antilogy.core.errors import TooLargeError
from antilogy.formats.input_file import InputFile

# Its remarks on each oddity that it repairs quote the file, so they go to no log.
logging.getLogger("pypdf").addHandler(logging.NullHandler())
logging.getLogger("pypdf").propagate = False


def check_unpacked_size(file: InputFile) -> None:
    size = 0
    try:
        with file.path.open("rb") as stream:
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
        yield from _forms(page, seen)


def _forms(holder: DictionaryObject, seen: set[int]) -> Iterator[StreamObject]:
    """The drawings that a page includes by name. They may include each other."""
    named = _dictionary(_dictionary(holder, "/Resources"), "/XObject")
    for form in (_dictionary(named, name) for name in named):
        is_new = form.get("/Subtype") == "/Form" and id(form) not in seen
        if is_new and isinstance(form, StreamObject):
            seen.add(id(form))
            yield form
            yield from _forms(form, seen)


def _dictionary(holder: DictionaryObject, key: str) -> DictionaryObject:
    found = holder[key] if key in holder else None  # noqa: SIM401 - `get` follows no reference.
    return found if isinstance(found, DictionaryObject) else DictionaryObject()
