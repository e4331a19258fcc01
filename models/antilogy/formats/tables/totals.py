"""Tells a row of totals from a respondent's."""

import math
import re
from collections.abc import Iterable

from antilogy.formats.tables.cells import Cell, Row, cell_text, filled, is_figure, is_filled

_COUNTED = r"(?:answers?|comments?|count|entries|records|respon(?:dents|ses)|results?|rows|votes)"
_TOTAL = re.compile(
    rf"(?:(?:grand|overall|sub)[ -]?)?totals?(?: (?:of |number of |no\. of )?{_COUNTED})?"
    rf"|(?:number|no\.) of {_COUNTED}|gesamt(?:summe|ergebnis)?|(?:zwischen)?summe|insgesamt"
    r"|total g[eé]n[eé]ral|totale|totaal|totalt|summa|razem|итого|всего|合計|合计|总计",
    re.IGNORECASE,
)
# These may be somebody's whole answer too. Excel writes "North Total" under a group.
_MAYBE_TOTAL = re.compile(r"(?i:average|avg|count|mean|median|sum)|.+ (?:Total|Average|Count)")
_LABEL = re.compile(r"\s*(.{1,60}?)\s*(?:[:=(]\s*(\d[\d,.]*)?\)?)?\s*")
_COUNT = re.compile(rf"\d[\d,.]* {_COUNTED}", re.IGNORECASE)


def is_labelled_total(row: Row) -> bool:
    """A word such as "Total", and then nothing but figures."""
    first = next(filter(is_filled, row), None)
    label = _LABEL.fullmatch(first) if isinstance(first, str) and len(first) < 80 else None
    if not label or not (_TOTAL.fullmatch(label[1]) or _MAYBE_TOTAL.fullmatch(label[1])):
        return False
    figures = [row[index] for index in filled(row)[1:]]
    if not all(is_figure(cell) or _COUNT.fullmatch(cell_text(cell)) for cell in figures):
        return False
    has_gap = len(figures) + 1 < len(row)
    signs = (has_gap, bool(figures or label[2]), bool(_TOTAL.fullmatch(label[1])))
    return sum(signs) >= 2


def is_sum_of(row: Row, above: Iterable[Row]) -> bool:
    """Whether a row with no label holds nothing but the sums of the rows above it."""
    stated = {index: _number(row[index]) for index in filled(row)}
    if is_filled(row[0]) or not all(stated.values()):
        return False
    terms = [[_number(cells[index]) for index in stated] for cells in above]
    sums = map(sum, zip(*terms, strict=True))
    return len(terms) > 1 and all(map(math.isclose, sums, stated.values()))


def _number(cell: Cell) -> float:
    try:
        return float(cell_text(cell))
    except ValueError:
        return 0
