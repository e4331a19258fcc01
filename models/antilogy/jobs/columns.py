"""The columns that each task adds to a user's table."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from antilogy.core.text import storable
from antilogy.formats.tables import Cell, extended
from antilogy.jobs.kinds import Fields

_OURS = {
    "dichotomy": "score relation opposed aligned unrelated stance_x stance_y truncated",
    "embeddings": "stance embedding truncated",
    "argument-structure": "propositions relations",
    "counterarguments": "rank score probability",
    "polarization": "camp stance duplicate_of_row truncated",
}
# After `note`, so that no earlier column moves.
_LATER = {
    "dichotomy": "same_point",
    "polarization": "confidence relevance reason representative_row",
}
_GIVEN = {"dichotomy": ["id", "context", "x", "y"], "argument-structure": ["id"]}


def header(task: str, theirs: Sequence[str] | None) -> list[str]:
    return extended(
        theirs or _GIVEN.get(task, ["text"]),
        [*_OURS[task].split(), "note", *_LATER.get(task, "").split()],
    )


def table_rows(
    task: str, rows: Iterable[tuple[Any, Sequence[Cell] | None, Fields]], *, nested: bool = False
) -> Iterator[list[Any]]:
    """From each row as it was given, its cells if it came from a table, and its result.

    A list becomes JSON in one cell, unless the table is JSON itself and may be `nested`.
    """
    for row, cells, result in rows:
        flat = result | result.get("probabilities", {})
        if isinstance(stances := result.get("stance"), dict):
            flat |= {f"stance_{name}": value for name, value in stances.items()}
        for name in ("duplicate_of", "representative"):
            if result.get(name) is not None:
                flat[f"{name}_row"] = result[name] + 1
        notes = [result["error"]["detail"]] if "error" in result else result.get("warnings", [])
        values = map(flat.get, _OURS[task].split())
        ours = [each if nested and isinstance(each, list) else _cell(each) for each in values]
        later = (_cell(flat.get(name)) for name in _LATER.get(task, "").split())
        yield [*map(_kept, cells or _given(task, row)), *ours, " ".join(notes) or None, *later]


def _given(task: str, row: Any) -> list[Cell]:
    if task not in _GIVEN:
        return [_cell(row)]
    fields = row if isinstance(row, dict) else {}
    return [_cell(fields.get(name, fields.get(name.upper()))) for name in _GIVEN[task]]


def _kept(cell: Cell) -> Cell:
    return storable(cell) if isinstance(cell, str) else cell


def _cell(value: Any) -> Cell:
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False)
    if isinstance(value, str):
        return storable(value)
    cell: Cell = round(value, 4) if isinstance(value, float) else value
    return cell
