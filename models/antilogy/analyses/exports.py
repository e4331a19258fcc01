"""Writes a result in any format, for HTTP and the command line alike."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, Literal

from antilogy.analyses.analysis import Analysis
from antilogy.analyses.presenting import Layout, Presenter, Result
from antilogy.analyses.questions import combined
from antilogy.analyses.rounds import AnsweredRow
from antilogy.core import fast_json
from antilogy.core.errors import InvalidInputError
from antilogy.core.records import Fields
from antilogy.core.review import MOST_GROUPINGS
from antilogy.formats.output import in_blocks
from antilogy.formats.tables import Sheet, extended, table_chunks
from antilogy.formats.terminal import one_line

Format = Literal[
    "json", "jsonl", "csv", "tsv", "xlsx", "table.json", "table.jsonl", "html", "summary", "txt"
]
MEDIA_TYPES = {
    "json": "application/json",
    "jsonl": "application/jsonl",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "table.json": "application/json",
    "table.jsonl": "application/jsonl",
    "html": "text/html",
    "summary": "application/json",
    "txt": "text/plain",
}
"""`json` is the direct route's reply, and `jsonl` its rows. The next five are the table.

`summary` is the reply less its rows, and `txt` says that in words.
"""


def export(
    analysis: Analysis[Any], questions: Sequence[Result], format: str, layout: str = "rows"
) -> Iterator[bytes]:
    """In flat memory. A request that cannot be met fails before the first block."""
    presenter, first = analysis.presenter, questions[0]
    check_format(analysis, format)
    if layout not in presenter.layouts:
        raise InvalidInputError(f"layout must be one of {', '.join(presenter.layouts)}.")
    if first.group_by and not presenter.has_groups:
        raise InvalidInputError(f"{analysis.name} compares no groups. Remove group_by.")
    if len(first.group_by or ()) > MOST_GROUPINGS:
        raise InvalidInputError(f"group_by may name at most {MOST_GROUPINGS} columns.")
    first.group_columns()  # A wrong name is an error in every format.
    if format == "json":
        yield from in_blocks(_replies(presenter, questions))
    elif format == "jsonl":
        rows = (_label(result) | row for result in questions for row in presenter.lines(result))
        yield from in_blocks(json.dumps(row) + "\n" for row in rows)
    elif format == "summary":
        overview = combined([*map(presenter.overview, questions)], first.provenance.questions)
        yield f"{json.dumps({'model': first.model.model_dump(), **overview}, indent=2)}\n".encode()
    elif format == "html" and presenter.report:
        yield from in_blocks(presenter.report(questions))
    elif format == "txt" and presenter.describe:
        yield from in_blocks(f"{line}\n" for line in _lines(presenter.describe, questions))
    else:
        table = presenter.layouts[layout]
        sheets = {t: _table(analysis, questions, s, format) for t, s in table.sheets.items()}
        kind = format.removeprefix("table.")
        yield from table_chunks(kind, *_table(analysis, questions, table, format), sheets)


def check_format(analysis: Analysis[Any], format: str) -> None:
    if format not in MEDIA_TYPES:
        raise InvalidInputError(f"format must be one of {', '.join(MEDIA_TYPES)}.")
    if format == "html" and not analysis.presenter.report:
        raise InvalidInputError(f"{analysis.name} has no HTML report. Ask for a table.")
    if format == "txt" and not analysis.presenter.describe:
        raise InvalidInputError(f"{analysis.name} has no summary in words. Ask for a table.")


def _lines(
    describe: Callable[[Result], Iterable[str]], questions: Sequence[Result]
) -> Iterator[str]:
    for number, result in enumerate(questions, 1):
        if result.question:
            yield "\n" * (number > 1) + f"Question {number}: {one_line(result.question)}"
        yield from describe(result)


def _label(result: Result) -> Fields:
    return {"column": result.question} if result.question else {}


def _replies(presenter: Presenter, questions: Sequence[Result]) -> Iterator[str]:
    if len(questions) == 1:
        yield from _reply(presenter, questions[0])
        return
    for position, result in enumerate(questions):
        yield ", " if position else '{"questions": ['
        yield from _reply(presenter, result)
    yield "]}"


def _reply(presenter: Presenter, result: Result) -> Iterator[str]:
    head = {**_label(result), "model": result.model.model_dump(), **presenter.overview(result)}
    yield json.dumps(head).removesuffix("}")
    for name, values in presenter.lists(result).items():
        yield f', "{name}": ['
        for position, value in enumerate(values):
            yield "," * bool(position) + fast_json.dumps(value)
        yield "]"
    yield "}"


def _table(
    analysis: Analysis[Any], questions: Sequence[Result], layout: Layout, format: str
) -> Sheet:
    """The user's columns, then ours for each question. Only JSON can hold a list in a cell."""
    columns = questions[0].columns or analysis.row.columns
    headings = [
        {name: name for name in layout.columns}
        | dict(layout.workbook_columns(result) if format == "xlsx" else {})
        for result in questions
    ]

    def added(row: AnsweredRow, names: Iterable[str]) -> list[Any]:
        error = row.result.get("error")
        note = error["detail"] if error else " ".join(row.result.get("warnings", ()))
        ours = row.result | {"note": note or None}
        nested = format.startswith("table.")
        return [_cell(ours.get(name), layout.digits, nested=nested) for name in names]

    def cells(answers: Sequence[AnsweredRow]) -> list[Any]:
        own = (answers[0].cells or _sent_cells(analysis, answers[0].sent)) if columns else []
        return [*own, *chain.from_iterable(map(added, answers, headings))]

    if not layout.has_input:  # Each question has rows of its own.
        stacked = (
            [*_label(result).values(), *added(row, layout.columns)]
            for result in questions
            for row in layout.rows(result)
        )
        return Sheet([*_label(questions[0]), *layout.columns], stacked)
    suffixes = [f": {result.question}" if result.question else "" for result in questions]
    names = [
        name + end for end, own in zip(suffixes, headings, strict=True) for name in own.values()
    ]
    rows = map(cells, zip(*map(layout.rows, questions), strict=True))
    return Sheet(extended(columns, names), rows)


def _sent_cells(analysis: Analysis[Any], row: Any) -> list[Any]:
    fields = analysis.row.fields_of(row)
    fields = fields if isinstance(fields, dict) else {}
    return [_cell(fields.get(name, fields.get(name.upper()))) for name in analysis.row.columns]


def _cell(value: Any, digits: int | None = None, *, nested: bool = False) -> Any:
    if isinstance(value, list | dict) and not nested:
        return json.dumps(value, ensure_ascii=False)
    return round(value, digits) if digits and isinstance(value, float) else value
