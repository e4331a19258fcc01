"""Reads the labels that a person has written in a table, and gives them to a job's rows."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from antilogy.analyses.review import Review
from antilogy.cli.options import warn
from antilogy.client import JobResult
from antilogy.core.batching import grouped
from antilogy.core.errors import InvalidInputError
from antilogy.core.records import Fields
from antilogy.core.replies import CAMPS
from antilogy.core.settings import load_settings
from antilogy.formats.tables import HiddenRows, Table, TableOptions, open_table
from antilogy.jobs.results import model_summaries
from antilogy.jobs.submission import JobInput

FIELDS = {"polarization": "camp", "themes": "themes"}
"""By task: what a person labels, and so the name of the column that they fill in."""
CHOICES = {
    "camp": "for, against, neutral or excluded",
    "themes": "the themes' names or ids with semicolons between them, none or excluded",
}
_CAMPS = {word: camp for camp in CAMPS for word in (camp, camp[0])}
_EXCLUDED, _NO_THEME = ("excluded", "x"), ("none", "-")
_SEPARATOR = re.compile(r"[;|\n]")


class Written(NamedTuple):
    """A cell that a person has filled in."""

    field: str
    place: str
    text: str

    def correction(self, themes: Sequence[Fields]) -> Fields:
        """`themes` are as in a summary."""
        ids = {str(theme["id"]): theme["id"] for theme in themes}
        ids |= {_plain(t[key]): t["id"] for key in ("label", "name") for t in themes if key in t}
        if (whole := _plain(self.text)) in ids:
            return {"themes": [ids[whole]]}
        if whole in _EXCLUDED:
            return {"excluded": True}
        if self.field == "camp":
            if whole not in _CAMPS:
                raise self._refusal(f"camp is {self.text!r}, and must be {CHOICES['camp']}.")
            return {"camp": _CAMPS[whole]}
        if unknown := [name for name in self.names() if _plain(name) not in ids]:
            raise self._refusal(f"{unknown[0]!r} is no theme. Write {CHOICES['themes']}.")
        return {"themes": [ids[_plain(name)] for name in self.names()]}

    def names(self) -> list[str]:
        """Those of the themes in it, which may be a JSON list."""
        if _plain(self.text) in (*_EXCLUDED, *_NO_THEME):
            return []
        parts = _SEPARATOR.split(self.text)
        with suppress(ValueError, RecursionError):
            parts = json.loads(self.text) if self.text.startswith("[") else parts
        return [name for part in parts if (name := str(part).strip())]

    def check(self, options: Fields) -> None:
        """Ahead of the work, unless the themes are still to be found."""
        given = (
            own if isinstance(own, str) else own.get("label") for own in options.get("themes", ())
        )
        themes = [{"id": id, "label": str(label)} for id, label in enumerate(given)]
        if themes or self.field == "camp":
            self.correction(themes)

    def _refusal(self, cause: str) -> InvalidInputError:
        return InvalidInputError(f"{self.place}: {cause}")


def open_labelled(path: Path, columns: Sequence[str]) -> Table:
    every_row = TableOptions(hidden_rows=HiddenRows.READ)  # A filter only helps in labelling.
    limit = load_settings().max_job_body_bytes
    return open_table(path, limit=limit, expect=columns, options=every_row)


class LabelsTable:
    """Its rows are matched with the job's by their text, so it may hold any, in any order."""

    def __init__(self, path: Path, column: str | None, given: JobInput) -> None:
        self._path, self._field = path, FIELDS[given.analysis.name]
        self._is_export = False
        self._questions: list[dict[int, Written]] = []
        for rows in given.rows:
            suffix = f": {rows.question}" if given.rows[1:] else ""
            texts = [Review.text(sent) for sent, _ in rows.entries]
            self._questions.append(self._matched(self._read(rows.question, column, suffix), texts))
        if not any(self._questions):
            raise InvalidInputError(
                f"{path} has no label for any of these statements. Fill in its column "
                f"{column or self._field!r} beside their texts, with {CHOICES[self._field]}."
            )

    def completed(self, options: Fields) -> Fields:
        """Without a list of themes, the names in the table are the list."""
        cells = [cell for labels in self._questions for cell in labels.values()]
        if self._field == "themes" and not (self._is_export or {"themes", "count"} & {*options}):
            names = {_plain(name): name for cell in cells[::-1] for name in cell.names()}
            if not all(map(str.isdecimal, names)):
                options = options | {"themes": sorted(names.values(), key=_plain)}
        for cell in cells:
            cell.check(options)
        return options

    def apply(self, result: JobResult) -> None:
        summaries = model_summaries(result.job)
        for number, (labels, summary) in enumerate(zip(self._questions, summaries, strict=True)):
            review, themes = result.review(number), summary.get("themes", ())
            corrections = {index: cell.correction(themes) for index, cell in labels.items()}
            for index in corrections.keys() - {r["index"] for r in review.rows(status="failed")}:
                review.correct(index, blind=False, **corrections[index])

    def teach(self, result: JobResult) -> None:
        for number in (number for number, labels in enumerate(self._questions) if labels):
            learned = result.review(number).learn()
            warn(f"Learned from {learned.taught:,} rows, which changed {learned.changed:,} others.")

    def _read(self, question: str, column: str | None, suffix: str) -> list[tuple[str, Written]]:
        """Each row's text and label. A table that Antilogy wrote has its answers among them."""
        table = open_labelled(self._path, [(column or self._field) + suffix])
        titles = {_plain(title) for title in table.columns}
        usual = (self._field, self._field.removesuffix("s"))
        name = column or next((own for own in usual if _plain(own + suffix) in titles), usual[0])
        labels = table.column(name + suffix)
        (texts,) = table.text_columns([n for n in (question, "text") if _plain(n) in titles][:1])
        ours = [f"{own}{suffix}" for own in (f"model_{self._field}", "decided_by", "review")]
        is_export = all(_plain(own) in titles for own in ours)
        self._is_export |= is_export
        others = [table.column(own) for own in ours] if is_export and not column else []
        rows, marks = [], []
        for number, cells in table.records():
            cell = Written(self._field, f"{self._path}, line {number}", labels.text(cells).strip())
            rows.append((texts.text(cells), cell))
            marks.append([own.text(cells).strip() for own in others])
        return list(self._persons(rows, marks)) if others else rows

    def _persons(
        self, rows: Sequence[tuple[str, Written]], marks: Sequence[Sequence[str]]
    ) -> Iterator[tuple[str, Written]]:
        """Blanks a machine's answers, unless the column was emptied before it was filled in."""
        answered = [cell.text for (_, cell), (model, *_) in zip(rows, marks, strict=True) if model]
        was_emptied, unmarked = 2 * answered.count("") > len(answered), 0
        for (text, cell), (model, layer, review) in zip(rows, marks, strict=True):
            if review == "excluded" and not cell.text:
                label = review
            elif was_emptied and not review:
                label = cell.text
            elif review or (layer == "model" and _plain(cell.text) != _plain(model)):
                label = cell.text or (_NO_THEME[0] if self._field == "themes" else "")
            else:
                label, unmarked = "", unmarked + (layer not in ("model", ""))
            yield text, cell._replace(text=label)
        if unmarked:
            warn(
                f"{self._path}: {unmarked:,} rows hold learned or LLM answers, and are not read as "
                "labels. Write something in the review column of any that you have checked."
            )

    def _matched(
        self, rows: Sequence[tuple[str, Written]], texts: Sequence[str]
    ) -> dict[int, Written]:
        """Rows that share a text are paired in order."""
        indexes = grouped((_plain(text), index) for index, text in enumerate(texts))
        matched, strays = dict[int, Written](), list[Written]()
        for text, cells in grouped((_plain(text), cell) for text, cell in rows if text).items():
            if len(cells) > len(indexes[text]):
                cells = [cell for cell in cells if cell.text]
            matched |= {n: cell for n, cell in zip(indexes[text], cells, strict=False) if cell.text}
            strays += cells[len(indexes[text]) :]
        if strays and matched:
            warn(
                f"{len(strays):,} labels are for texts that are not among the statements, and are "
                f"not used. One is at {strays[0].place}."
            )
        return matched


def _plain(text: str) -> str:
    """A spreadsheet may have changed its spacing, added a guard, or made a float of an id."""
    return re.sub(r"^(\d+)\.0$", r"\1", " ".join(text.casefold().split()).lstrip("'"))
