"""From a PDF to its prose, with the page of each part and warnings of what could not be read."""

import threading
from collections.abc import Iterator
from contextlib import closing

import pypdfium2
import pypdfium2.raw as pdfium

from antilogy.formats.documents.document import Document
from antilogy.formats.documents.pdf.characters import UNREADABLE, read_page
from antilogy.formats.documents.pdf.flow import passages, vocabulary, with_whole_words
from antilogy.formats.documents.pdf.line_numbers import without_line_numbers
from antilogy.formats.documents.pdf.lines import Line, Page, whole_lines
from antilogy.formats.documents.pdf.order import in_reading_order
from antilogy.formats.documents.pdf.running_heads import without_running_heads
from antilogy.formats.documents.pdf.unpacking import check_unpacked_size
from antilogy.formats.input_file import InputFile

_PDFIUM = threading.Lock()  # It must never run in two threads at once, even on different files.
_MOST_PAGES_NAMED = 5


def read_pdf(file: InputFile) -> Document:
    check_unpacked_size(file)
    pages, pictures = _pages(file)
    _check_not_scanned(file, len(pictures), len(pages) + len(pictures))
    prose = _prose(pages)
    text, page_starts = _joined(prose)
    marred = [line.page for passage in prose for line in passage if UNREADABLE in line.text]
    marred += [page.lines[0].page for page in pages if page.unmapped]
    warnings = tuple(_warnings(file.name, marred, pictures))
    return Document(text=text, page_starts=page_starts, warnings=warnings)


def _warnings(name: str, marred: list[int], pictures: list[int]) -> Iterator[str]:
    if marred:
        yield (
            f"{name} has unreadable characters on {_named(marred)}, which show as {UNREADABLE} or "
            "as wrong letters. Export it again, or run it through OCR."
        )
    if pictures:
        yield f"{name} has no text on {_named(pictures)}. If that is a scan, run it through OCR."


def _pages(file: InputFile) -> tuple[list[Page], list[int]]:
    """The pages with text, and the numbers of those that are not blank but have none."""
    pages, pictures = [], []
    with _PDFIUM, closing(pypdfium2.PdfDocument(file.path)) as document:
        for index in range(len(document)):
            with closing(document[index]) as drawn:
                page = read_page(drawn, index + 1)
                if page.lines:
                    pages.append(page)
                elif pdfium.FPDFPage_CountObjects(drawn):
                    pictures.append(index + 1)
    return pages, pictures


def _check_not_scanned(file: InputFile, missing: int, count: int) -> None:
    """A cover or a chart may have no text, but most pages must."""
    if missing == count or missing > count / 2:
        found = "it holds" if missing == count else f"{missing} of its {count} pages hold"
        raise file.error(f"{found} no text, so it may be a scan; run it through OCR first")


def _prose(pages: list[Page]) -> list[list[Line]]:
    pages, doubtful = without_running_heads(without_line_numbers(pages))
    heights = {(line.page, line.baseline) for line in doubtful}
    lines: list[Line] = []
    asides: set[Line] = set()
    for page in pages:
        upright, sideways = in_reading_order(page.lines), whole_lines(page.sideways)
        lines += upright + sideways
        asides.update(sideways, (x for x in upright if (x.page, x.baseline) in heights))
    words = vocabulary(lines)
    return [with_whole_words(passage, words) for passage in passages(lines, asides)]


def _joined(prose: list[list[Line]]) -> tuple[str, tuple[tuple[int, int], ...]]:
    """A sentence often runs on to the next page, so a page's end is only a line's end."""
    starts: list[tuple[int, int]] = []
    offset = 0
    for passage in prose:
        for line in passage:
            if not starts or starts[-1][1] != line.page:
                starts.append((offset, line.page))
            offset += len(line.text) + 1
        offset += 1
    return "\n\n".join("\n".join(line.text for line in passage) for passage in prose), tuple(starts)


def _named(pages: list[int]) -> str:
    pages = sorted(set(pages))
    named = ", ".join(map(str, pages[:_MOST_PAGES_NAMED]))
    others = f" and {len(pages) - _MOST_PAGES_NAMED} more" if pages[_MOST_PAGES_NAMED:] else ""
    return f"page{'s' * (len(pages) > 1)} {named}{others}"
