"""From a PDF to its prose, with the page of each part and warnings of what could not be read."""

import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

import pypdfium2
import pypdfium2.raw as pdfium

from antilogy.core.batching import runs
from antilogy.formats.documents.document import Document
from antilogy.formats.documents.pdf.assembling import assembled
from antilogy.formats.documents.pdf.forms import read_filled_page
from antilogy.formats.documents.pdf.line_numbers import without_line_numbers
from antilogy.formats.documents.pdf.lines import Line, Page, whole_lines
from antilogy.formats.documents.pdf.order import in_reading_order
from antilogy.formats.documents.pdf.running_heads import NEAR_EDGE, without_running_heads
from antilogy.formats.documents.pdf.unpacking import check_unpacked_size
from antilogy.formats.documents.symbol_fonts import UNREADABLE
from antilogy.formats.input_file import InputFile
from antilogy.text.scripts import word_count

_PDFIUM = threading.Lock()  # It must never run in two threads at once, even on different files.
_MOST_RANGES_NAMED = 20
_LONGEST_STAMP_WORDS = 8
_SCANNED_SHARE = 0.4  # Of a page, that a scan covers at least.


def read_pdf(file: InputFile) -> Document:
    with _PDFIUM:
        check_unpacked_size(file)
        pages, scans, count = _pages(file)
    # A cover or a chart may have no text, but most pages must.
    if len(scans) > count / 2 or not pages:
        found = "" if len(scans) in (0, count) else f" on {_named(scans)}"
        raise file.error(f"it has no text{found}, so it may be a scan; run it through OCR first")
    lines, asides = _in_order(pages)
    marred = [line.page for line in lines if UNREADABLE in line.text]
    marred += [page.lines[0].page for page in pages if page.unmapped]
    file.warnings += _warnings(file.name, marred, scans)
    return assembled(lines, asides)


def _warnings(name: str, marred: list[int], scans: list[int]) -> Iterator[str]:
    if marred:
        yield (
            f"{name} has unreadable characters on {_named(marred)}, which show as {UNREADABLE} or "
            "as wrong letters. Export it again, or run it through OCR."
        )
    if scans:
        yield f"{name} has no text on {_named(scans)}. If that is a scan, run it through OCR."


def _pages(file: InputFile) -> tuple[list[Page], list[int], int]:
    """The pages with text, the numbers of those that are pictures, and how many are not blank."""
    pages, scans, count = [], [], 0
    with closing(pypdfium2.PdfDocument(file.path)) as document:
        if document.get_formtype() == pdfium.FORMTYPE_XFA_FULL:
            raise file.error("it is a form that only Adobe Reader shows; print it to a new PDF")
        document.init_forms()
        for index in range(len(document)):
            page = read_filled_page(document, index)
            if is_scan := _is_scan(document, index, page):
                scans.append(index + 1)
                page = replace(page, lines=_off_the_edges(page), sideways=[])
            pages += [page] if page.lines else []
            count += is_scan or bool(page.lines)
    return pages, scans, count


def _is_scan(document: pypdfium2.PdfDocument, index: int, page: Page) -> bool:
    """A scan may have a little text: a scanner's name, a court's header or a stamp."""
    inner = _off_the_edges(page)
    if sum(word_count(line.text) for line in inner) > _LONGEST_STAMP_WORDS:
        return False
    with closing(document[index]) as drawn:
        if not page.lines:
            return bool(pdfium.FPDFPage_CountObjects(drawn))
        kinds = (pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM)
        boxes = (picture.get_bounds() for picture in drawn.get_objects(kinds, max_depth=1))
        area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
        has_image = next(drawn.get_objects(kinds[:1]), None) is not None
        return has_image and bool(area > _SCANNED_SHARE * drawn.get_width() * drawn.get_height())


def _off_the_edges(page: Page) -> list[Line]:
    margin = NEAR_EDGE * page.height
    return [line for line in page.lines if margin < line.baseline < page.height - margin]


def _in_order(pages: list[Page]) -> tuple[list[Line], set[Line]]:
    """The lines, and those among them that stand aside from the text."""
    pages, doubtful = without_running_heads(without_line_numbers(pages))
    heights = {(line.page, line.baseline) for line in doubtful}
    lines: list[Line] = []
    asides: set[Line] = set()
    for page in pages:
        upright, sideways = in_reading_order(page.lines), whole_lines(page.sideways)
        lines += upright + sideways
        asides.update(sideways, (x for x in upright if (x.page, x.baseline) in heights))
    return lines, asides


def _named(pages: list[int]) -> str:
    ranges = list(runs(sorted(set(pages)), lambda before, after: after == before + 1))
    shown, rest = ranges[:_MOST_RANGES_NAMED], sum(map(len, ranges[_MOST_RANGES_NAMED:]))
    named = ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in shown)
    return f"page{'s' * (len(set(pages)) > 1)} {named}" + (f" and {rest} more" if rest else "")
