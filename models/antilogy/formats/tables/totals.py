"""Tells a row of totals from a respondent's."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from statistics import fmean, median

from antilogy.formats.tables.cells import Cell, Record, Row, cell_text, filled, is_figure, is_filled

_COUNTED = r"(?:answers?|comments?|count|entries|records|respon(?:dents|ses)|results?|rows|votes)"
_TOTAL = re.compile(
    rf"(?:(?:grand|overall|sub)[ -]?)?totals?(?: (?:of |number of |no\. of )?{_COUNTED})?"
    rf"|(?:number|no\.) of {_COUNTED}|gesamt(?:summe|ergebnis)?|(?:zwischen)?summe|insgesamt"
    r"|total g[eé]n[eé]ral|totale|totaal|totalt|summa|razem|итого|всего|合計|合计|总计",
    re.IGNORECASE,
)
_STATISTICS: dict[str, Callable[[list[float]], float]] = {
    **dict.fromkeys(("average", "avg", "mean"), fmean),
    **{"median": median, "count": len, "sum": sum},
}
# These may be somebody's whole answer too. Excel writes "North Total" under a group.
_MAYBE_TOTAL = re.compile(
    rf"(?i:(?:grand )?(?P<statistic>{'|'.join(_STATISTICS)}))|(?P<group>.+) (?:Total|Average|Count)"
)
_LABEL = re.compile(r"\s*(.{1,60}?)\s*(?:[:=(]\s*(\d[\d,.]*)?\)?)?\s*")
_COUNT = re.compile(rf"\d[\d,.]* {_COUNTED}", re.IGNORECASE)


def total_label(row: Row) -> str | None:
    """A word such as "Total", if nothing but figures follows it."""
    first = next(filter(is_filled, row), None)
    label = _LABEL.fullmatch(first) if isinstance(first, str) and len(first) < 80 else None
    if not label or not (_TOTAL.fullmatch(label[1]) or _MAYBE_TOTAL.fullmatch(label[1])):
        return None
    figures = [row[index] for index in filled(row)[1:]]
    if not all(is_figure(cell) or _COUNT.fullmatch(cell_text(cell)) for cell in figures):
        return None
    has_gap = len(figures) + 1 < len(row)
    signs = (has_gap, bool(figures or label[2]), bool(_TOTAL.fullmatch(label[1])))
    return label[1] if sum(signs) >= 2 else None


def labelled_totals(labels: Mapping[int, str], records: Callable[[], Iterable[Record]]) -> set[int]:
    """Of the rows with a `total_label`, by number, those that the rest of the table bears out.

    "North Total" must follow North's rows. "Average" must end the table, and be its average.
    """
    doubtful = {
        number: found
        for number, label in labels.items()
        if not _TOTAL.fullmatch(label) and (found := _MAYBE_TOTAL.fullmatch(label))
    }
    totals = labels.keys() - doubtful.keys()
    group: list[Row] = []  # Its first row and its last.
    foot: list[tuple[Record, str]] = []
    for record in records() if doubtful else ():
        found = doubtful.get(record.number)
        if found and found["statistic"]:
            foot.append((record, found["statistic"].lower()))
        elif found and any(found["group"] in map(cell_text, row) for row in group):
            totals.add(record.number)
        elif record.number not in totals:
            is_new = record.number - 1 in totals
            group, foot = [record.cells] if is_new else [*group[:1], record.cells], []
    apart = totals | {record.number for record, _ in foot}

    def answers() -> Iterator[Row]:
        return (cells for number, cells in records() if number not in apart)

    return totals | {
        number
        for (number, cells), name in foot[-len(_STATISTICS) :]
        if _states(cells, _STATISTICS[name], answers())
    }


def _states(row: Row, statistic: Callable[[list[float]], float], above: Iterable[Row]) -> bool:
    """Whether one of its figures is that of its column, to as many decimals as it shows."""
    columns: dict[int, list[float]] = {index: [] for index in filled(row)[1:]}
    odd_gaps = set(range(len(row))) - set(filled(row))  # Those that no other row has.
    for cells in above:
        for index, values in columns.items():
            values += [_number(cells[index])] * is_filled(cells[index])
        odd_gaps.intersection_update(filled(cells))
    for index, values in columns.items():
        decimals = len(re.split("[.,]", cell_text(row[index]) + ".")[1])
        error = 0.5 * 10**-decimals if decimals else 0
        if values and abs(statistic(values) - _number(row[index])) <= error + 1e-9:
            # A rating such as 3 is often the average by chance.
            return bool(decimals or odd_gaps) or statistic in (len, sum)
    return False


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
        return float(cell_text(cell).replace(",", "."))
    except ValueError:
        return 0
