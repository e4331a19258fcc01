"""Writes a result in any format, for HTTP and the command line alike."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from antilogy.analyses.analysis import Analysis, Answered, Fields, Finished, Layout
from antilogy.analyses.questions import combined
from antilogy.core.errors import InvalidInputError
from antilogy.formats.output import in_blocks
from antilogy.formats.tables import extended, table_chunks

Format = Literal["json", "jsonl", "csv", "tsv", "xlsx", "table.json", "table.jsonl", "html"]
MEDIA_TYPES = {
    "json": "application/json",
    "jsonl": "application/jsonl",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "table.json": "application/json",
    "table.jsonl": "application/jsonl",
    "html": "text/html",
}
"""`json` is the direct route's reply, and `jsonl` its rows. The next five are the table."""


def export(
    analysis: Analysis, questions: Sequence[Finished], format: str, layout: str = "rows"
) -> Iterator[bytes]:
    """In flat memory. A request that cannot be met fails before the first block."""
    check_format(analysis, format)
    if layout not in analysis.layouts:
        raise InvalidInputError(f"layout must be one of {', '.join(analysis.layouts)}.")
    if questions[0].group_by and not analysis.has_groups:
        raise InvalidInputError(f"{analysis.name} compares no groups. Remove group_by.")
    questions[0].group_column()  # A wrong name is an error in every format.
    if format == "json":
        yield from in_blocks(_replies(analysis, questions))
    elif format == "jsonl":
        rows = (_label(one) | each.result for one in questions for each in one.rows())
        yield from in_blocks(json.dumps(row) + "\n" for row in rows)
    elif format == "html":
        yield from in_blocks(analysis.report(questions))
    else:
        yield from _table(analysis, questions, analysis.layouts[layout], format)


def check_format(analysis: Analysis, format: str) -> None:
    if format == "html" and type(analysis).report is Analysis.report:
        raise InvalidInputError(f"{analysis.name} has no HTML report. Ask for a table.")


def overview(analysis: Analysis, questions: Sequence[Finished]) -> Fields:
    first, overviews = questions[0], [analysis.overview(each) for each in questions]
    return {"model": first.model.model_dump(), **combined(overviews, first.provenance.questions)}


def _label(finished: Finished) -> Fields:
    return {"column": finished.question} if finished.question else {}


def _replies(analysis: Analysis, questions: Sequence[Finished]) -> Iterator[str]:
    if len(questions) == 1:
        yield from _reply(analysis, questions[0])
        return
    for position, finished in enumerate(questions):
        yield ", " if position else '{"questions": ['
        yield from _reply(analysis, finished)
    yield "]}"


def _reply(analysis: Analysis, finished: Finished) -> Iterator[str]:
    head = {**_label(finished), "model": finished.model.model_dump(), **analysis.overview(finished)}
    yield json.dumps(head).removesuffix("}")
    for name, values in analysis.lists(finished).items():
        yield f', "{name}": ['
        for position, value in enumerate(values):
            yield "," * bool(position) + json.dumps(value)
        yield "]"
    yield "}"


def _table(
    analysis: Analysis, questions: Sequence[Finished], layout: Layout, format: str
) -> Iterator[bytes]:
    """The user's columns, then ours for each question. Only JSON can hold a list in a cell."""
    kind = format.removeprefix("table.")
    columns = (questions[0].columns or analysis.row.columns) if layout.has_input else []
    split = len(columns) - analysis.last_columns(questions[0])

    def added(result: Fields) -> list[Any]:
        error = result.get("error")
        note = error["detail"] if error else " ".join(result.get("warnings", ()))
        ours = (analysis.cells(result) if layout.has_input else result) | {"note": note or None}
        return [
            _cell(ours.get(name), layout.digits, nested=kind != format) for name in layout.columns
        ]

    def cells(answers: Sequence[Answered]) -> list[Any]:
        own = (answers[0].cells or _sent_cells(analysis, answers[0].row)) if columns else []
        ours = (cell for each in answers for cell in added(each.result))
        return [*own[:split], *ours, *own[split:]]

    suffixes = [f": {each.question}" if each.question else "" for each in questions]
    names = [name + suffix for suffix in suffixes for name in layout.columns]
    header = extended(columns[:split], [*names, *columns[split:]])
    rows = map(cells, zip(*map(layout.rows, questions), strict=True))
    return table_chunks(kind, header, rows)


def _sent_cells(analysis: Analysis, row: Any) -> list[Any]:
    fields = analysis.row.fields_of(row)
    fields = fields if isinstance(fields, dict) else {}
    return [_cell(fields.get(name, fields.get(name.upper()))) for name in analysis.row.columns]


def _cell(value: Any, digits: int | None = None, *, nested: bool = False) -> Any:
    if isinstance(value, list | dict) and not nested:
        return json.dumps(value, ensure_ascii=False)
    return round(value, digits) if digits and isinstance(value, float) else value
