"""Gathers a page's characters into lines, in the order in which they are drawn."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from antilogy.core.batching import runs
from antilogy.formats.documents.notation import superscript
from antilogy.formats.documents.pdf.lines import GAP, Line, Page
from antilogy.formats.documents.symbol_fonts import UNREADABLE, shown_in

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PRIVATE = "\ue000-\uf8ff\U000f0000-\U0010ffff"
_NO_TEXT = re.compile(f"[\x00-\x1f\x7f-\x9f\ufffe\uffff{_PRIVATE}]")
# Word draws its bullets in symbol fonts, which map to this range of private characters.
_BULLET = re.compile(r"^[\uf020-\uf0ff](?=\s|$)")
# A font's name tells better than its stated weight, which is often missing.
_BOLD_FONT = re.compile(rb"(?i:bold|black|heavy|demi)|-Medi(?:Ital)?$|(?:CM|SF)BX")
_MOST_SKEW = 10  # Degrees. A scan is slightly askew, and a watermark far more.


class _Character(NamedTuple):
    text: str
    preceded_by: str
    """Nothing, a space or a line break."""
    is_unmapped: bool
    """Its font does not say which character it is, so `text` is only its number in the font."""
    left: float
    right: float
    baseline: float
    size: float
    index_on_page: int
    turns: int
    """Quarter turns anticlockwise. The place is that on a page turned to make it upright."""


def read_page(page: pypdfium2.PdfPage, number: int) -> Page:
    text_page = page.get_textpage()
    characters = list(_characters(text_page, page.get_bbox()))
    counts = Counter(character.turns for character in characters)
    turns = max(counts, key=counts.__getitem__, default=0)
    left, bottom, right, top = page.get_bbox()
    upright = (character for character in characters if character.turns == turns)
    sideways = (character for character in characters if character.turns != turns)
    return Page(
        lines=[_line(run, number, text_page) for run in runs(upright, _are_close)],
        sideways=[_line(run, number, text_page) for run in runs(sideways, _are_close)],
        unmapped=sum(character.is_unmapped for character in characters),
        height=right - left if turns % 2 else top - bottom,
    )


def _characters(
    text_page: pypdfium2.PdfTextPage, page_box: tuple[float, ...]
) -> Iterator[_Character]:
    """Those that a viewer shows: `page_box` is what is left of the page after cropping."""
    left, bottom, right, top = page_box
    handle, box, matrix = text_page.raw, pdfium.FS_RECTF(), pdfium.FS_MATRIX()
    x, y, space = ctypes.c_double(), ctypes.c_double(), ""
    for index in range(text_page.count_chars()):
        text = _text(handle, index)
        is_unmapped = pdfium.FPDFText_HasUnicodeMapError(handle, index) == 1
        if text == " " or (text in "\t\r\n\xa0" and not is_unmapped):
            space = " " if text in " \t\xa0" else space or "\n"
            continue
        if "\uf020" < text <= "\uf0ff" and b"Symbol" in _font(handle, index):
            text = shown_in("Symbol", text)
        pdfium.FPDFText_GetMatrix(handle, index, matrix)
        turns, skew = divmod(math.degrees(math.atan2(matrix.b, matrix.a)) + _MOST_SKEW, 90)
        if skew > 2 * _MOST_SKEW:
            continue
        pdfium.FPDFText_GetLooseCharBox(handle, index, box)
        if box.right < left or box.left > right or box.top < bottom or box.bottom > top:
            continue
        pdfium.FPDFText_GetCharOrigin(handle, index, x, y)
        size = abs(pdfium.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
        # TeX's bitmap fonts state the size of one pixel.
        size = size if box.top - box.bottom < 10 * size else box.top - box.bottom
        place = _upright(box, x.value, y.value, page_box, int(turns) % 4)
        yield _Character(text, space, is_unmapped, *place, round(size, 1), index, int(turns) % 4)
        space = ""


def _text(handle: object, index: int) -> str:
    code = pdfium.FPDFText_GetUnicode(handle, index)
    if code == 2 and pdfium.FPDFText_IsHyphen(handle, index):  # PDFium's mark for a line's last.
        return "-"
    return chr(code) if code <= 0x10FFFF else UNREADABLE


def _upright(
    box: pdfium.FS_RECTF, x: float, y: float, page_box: tuple[float, ...], turns: int
) -> tuple[float, float, float]:
    """A character's left, right and baseline. In a PDF, y grows upwards."""
    left, bottom, right, top = page_box
    if turns == 0:
        return box.left - left, box.right - left, top - y
    if turns == 1:
        return box.bottom - bottom, box.top - bottom, x - left
    if turns == 2:
        return right - box.right, right - box.left, y - bottom
    return top - box.top, top - box.bottom, right - x


def _are_close(before: _Character, after: _Character) -> bool:
    size = max(before.size, after.size)
    gap = max(after.left - before.right, before.left - after.right)
    return abs(after.baseline - before.baseline) <= 0.7 * size and gap <= GAP * size


def _line(run: list[_Character], page: int, text_page: pypdfium2.PdfTextPage) -> Line:
    places = Counter((character.size, round(character.baseline, 1)) for character in run)
    most = max(places.values())  # Code or superscripts may outnumber the line's ordinary type.
    size, baseline = max(place for place, count in places.items() if count >= most / 4)

    def is_raised(character: _Character) -> bool:
        return character.size < 0.9 * size and baseline - character.baseline > 0.15 * size

    spaces = ["", *(_space(before, after) for before, after in pairwise(run))]
    pieces = (
        (superscript if raised else str)("".join(space + letter.text for space, letter in group))
        for raised, group in groupby(zip(spaces, run, strict=True), lambda x: is_raised(x[1]))
    )
    probes = (run[0], run[len(run) // 2], run[-1])
    return Line(
        text=_readable("".join(pieces)),
        page=page,
        left=min(character.left for character in run),
        right=max(character.right for character in run),
        baseline=baseline,
        size=size,
        is_bold=all(_BOLD_FONT.search(_font(text_page, letter.index_on_page)) for letter in probes),
    )


def _font(handle: object, index: int) -> bytes:
    name = ctypes.create_string_buffer(256)
    pdfium.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    return name.value


def _space(before: _Character, after: _Character) -> str:
    """PDFium finds most spaces, but misses those beside a superscript."""
    is_step = after.preceded_by == "\n" or before.size != after.size
    is_gap = after.left - before.right > 0.15 * max(before.size, after.size)
    return " " if after.preceded_by == " " or (is_step and is_gap) else ""


def _readable(text: str) -> str:
    # PDFium gives a character beyond U+FFFF as two surrogates.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _NO_TEXT.sub(UNREADABLE, _BULLET.sub("•", text)).translate(_LIGATURES)
