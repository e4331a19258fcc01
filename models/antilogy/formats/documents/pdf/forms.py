"""The answers in a form, which lie over its pages and are no part of their text."""

import ctypes
from contextlib import closing
from dataclasses import replace

import pypdfium2
import pypdfium2.raw as pdfium

from antilogy.core.batching import runs
from antilogy.formats.documents.pdf.characters import read_page
from antilogy.formats.documents.pdf.lines import Line, Page, usual_size

_UNSHOWN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_Box = tuple[str, pdfium.FS_RECTF]


def read_filled_page(document: pypdfium2.PdfDocument, index: int) -> Page:
    """The page with what was typed into it, each answer beside or under its question."""
    with closing(document[index]) as drawn:
        is_filled, boxes = _prepare(drawn)
        if not (is_filled or boxes):
            return read_page(drawn, index + 1)
        pdfium.FPDFPage_Flatten(drawn, pdfium.FLAT_NORMALDISPLAY)
    with closing(document[index]) as drawn:  # The answers are in it only once it is loaded again.
        page, (left, _, _, top) = read_page(drawn, index + 1), drawn.get_bbox()
    size = usual_size(page.lines)
    ticks = [
        Line(
            text=sign,
            page=index + 1,
            left=box.left - left,
            right=box.right - left,
            baseline=top - (box.top + box.bottom) / 2 + size / 3,
            size=size,
        )
        for sign, box in boxes
    ]
    rows = runs(sorted(page.lines + ticks, key=lambda line: line.baseline), Line.is_level_with)
    return replace(page, lines=[x for row in rows for x in sorted(row, key=lambda x: x.left)])


def _prepare(page: pypdfium2.PdfPage) -> tuple[bool, list[_Box]]:
    """Says whether there are fields or typed notes, and takes out the tick boxes.

    A tick is drawn as a shape or in a symbol font, so it is read from its state.
    """
    is_filled, boxes = False, list[_Box]()
    for index in reversed(range(pdfium.FPDFPage_GetAnnotCount(page))):
        annotation, box = pdfium.FPDFPage_GetAnnot(page, index), pdfium.FS_RECTF()
        kind, state = pdfium.FPDFAnnot_GetSubtype(annotation), _state(annotation)
        is_shown = not pdfium.FPDFAnnot_GetFlags(annotation) & _UNSHOWN
        pdfium.FPDFAnnot_GetRect(annotation, box)
        pdfium.FPDFPage_CloseAnnot(annotation)
        if is_shown and kind == pdfium.FPDF_ANNOT_WIDGET and state:
            boxes.append(("☐" if state == "Off" else "☒", box))
        elif is_shown and kind in (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT):
            is_filled = True
            continue
        pdfium.FPDFPage_RemoveAnnot(page, index)
    return is_filled, boxes


def _state(annotation: object) -> str:
    buffer = (ctypes.c_ushort * 64)()
    size = pdfium.FPDFAnnot_GetStringValue(annotation, b"AS", buffer, ctypes.sizeof(buffer))
    return "Yes" if size > ctypes.sizeof(buffer) else bytes(buffer).decode("utf-16-le").strip("\0")
