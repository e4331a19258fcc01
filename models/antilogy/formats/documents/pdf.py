"""PDFs that hold text."""

import logging
import unicodedata

from pypdf import PageObject, PdfReader
from pypdf.errors import DependencyError, FileNotDecryptedError, LimitReachedError

from antilogy.core.errors import TooLargeError
from antilogy.formats.tables.source import Source

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}

# Its remarks on each oddity that it repairs quote the file, so they go to no log.
logging.getLogger("pypdf").addHandler(logging.NullHandler())
logging.getLogger("pypdf").propagate = False


def read_pdf(source: Source) -> str:
    try:
        with source.path.open("rb") as stream:
            pages = _drawn_pages(source, PdfReader(stream))
            texts = [page.extract_text().strip() for page in pages]
    except (FileNotDecryptedError, DependencyError) as error:
        raise source.error("it is encrypted; save a copy without a password") from error
    except LimitReachedError as error:
        raise TooLargeError(f"{source.name} unpacks to more than can be read safely.") from error
    _check_not_scanned(source, texts)
    # A sentence often runs on to the next page, so a page's end is only a line's end.
    return "\n".join(filter(None, texts)).translate(_LIGATURES)


def _drawn_pages(source: Source, reader: PdfReader) -> list[PageObject]:
    """The pages that are not blank, all measured before the slow work on any of them."""
    pages, size = [], 0
    for page in reader.pages:
        contents = page.get_contents()
        if contents is not None and (drawing := contents.get_data()):
            size += len(drawing)
            source.check_size(size)
            pages.append(page)
    return pages


def _check_not_scanned(source: Source, texts: list[str]) -> None:
    """A cover or a chart may have no text, but most pages must."""
    missing = texts.count("")
    if missing == len(texts) or missing > len(texts) / 2:
        found = "it holds" if missing == len(texts) else f"{missing} of its {len(texts)} pages hold"
        raise source.error(f"{found} no text, so it may be a scan; run it through OCR first")
