"""An audit without a server: the sample is a table, whose `camp` column a person fills in.

The sample follows from the context and the texts, so the table may come back in any order.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from antilogy.analyses.analysis import Finished
from antilogy.analyses.audit import drawn
from antilogy.analyses.polarization.estimates import FEWEST_LABELS
from antilogy.analyses.review import Review
from antilogy.analyses.revising import marks_in_memory, revised
from antilogy.cli.options import warn
from antilogy.core.errors import InvalidInputError
from antilogy.core.replies import CAMPS
from antilogy.core.review import Correction
from antilogy.core.settings import load_settings
from antilogy.core.text import encoded
from antilogy.formats.output import replacing
from antilogy.formats.tables import Cell, open_table, write_table

_COLUMNS = ("row", "context", "text", "camp", "sample")
_LABELS = {
    **{word: Correction(camp=camp) for camp in CAMPS for word in (camp, camp[0])},
    **dict.fromkeys(("excluded", "x"), Correction(excluded=True)),
}
_CHOICES = "for, against, neutral or excluded"


class Question:
    """One column of texts. Empty cells need no reading, and are never sampled."""

    def __init__(self, context: str, texts: Iterable[str]) -> None:
        self.context = context
        self.texts = {number: text for number, text in enumerate(texts) if text}
        digest = hashlib.sha256(encoded([context, *self.texts.items()]).encode())
        self.seed = f"s{digest.hexdigest()[:12]}"  # With a letter, no spreadsheet reads a number.

    def sample(self, count: int) -> list[int]:
        return drawn(self.seed, self.texts, count)


class AuditTable:
    def __init__(self, path: Path, review: Review, questions: Sequence[Question]) -> None:
        self._path, self._review, self._questions = path, review, questions
        self._has_other_sheets = False
        self._columns, self._rows = list(_COLUMNS), list[Sequence[Cell]]()
        self._labels: dict[str, dict[int, Correction | None]] = {q.seed: {} for q in questions}
        self._places = list(range(len(_COLUMNS)))
        """Where each of our columns stands among the user's."""

    def read(self) -> None:
        limit = load_settings().max_job_body_bytes
        table = open_table(self._path, limit=limit, expect=_COLUMNS)
        columns = [table.named(name) for name in _COLUMNS]
        self._columns, self._places = table.columns, [each.index for each in columns]
        self._has_other_sheets = len(table.sheets) > 1
        for number, cells in table.records():
            self._rows.append(cells)
            row, _, _, camp, sample = (column.text(cells).strip() for column in columns)
            if not (row or camp or sample):  # A note of the user's.
                continue
            place = f"{self._path}, line {number}"
            index = self._index(place, sample, row)
            if index in self._labels[sample]:
                raise InvalidInputError(f"{place}: row {row} is there twice. Remove one.")
            self._labels[sample][index] = _label(place, camp)

    def extend(self, count: int, inputs: Iterable[Path]) -> None:
        """Add the rows that a sample of this size lacks. The user's cells stay as they are."""
        if not (added := list(self._added(count))):
            return
        if self._has_other_sheets:
            raise InvalidInputError(
                f"Adding rows to {self._path} would lose its other sheets. Save this one by itself."
            )
        with replacing(self._path, inputs=inputs) as stream:
            write_table(stream, self._path.suffix, self._columns, self._rows + added)
        warn(
            f"Wrote {len(added):,} rows to label in {self._path}. Fill its camp column with "
            f"{_CHOICES}, and then run this again with --audit-table {self._path}."
        )

    def laid_over(self, results: Sequence[Finished]) -> list[Finished]:
        """Each question's result, with the labels as its corrections."""
        return [self._revised(*each) for each in zip(self._questions, results, strict=True)]

    def _revised(self, question: Question, finished: Finished) -> Finished:
        listed = self._labels[question.seed]
        labels = {index: label for index, label in listed.items() if label}
        if not labels:
            return finished
        marks = marks_in_memory(self._review, finished, labels, question.sample(len(listed)))
        result, counted = revised(self._review, finished, marks), len(marks.audited)
        where = f"In {finished.question!r}: " if finished.question else ""
        if counted < len(marks.sample):
            warn(
                f"{where}Row {marks.sample[counted] + 1} is next in the sample and has no label, "
                f"so the audit counts only the {counted:,} before it."
            )
        if "estimates" not in result.summary:
            warn(f"{where}An estimate takes at least {FEWEST_LABELS} rows with a camp.")
        return result

    def _added(self, count: int) -> Iterator[Sequence[Cell]]:
        for question in self._questions:
            listed = self._labels[question.seed]
            for index in (each for each in question.sample(count) if each not in listed):
                listed[index] = None
                ours = (index + 1, question.context, question.texts[index], None, question.seed)
                by_place = dict(zip(self._places, ours, strict=True))
                yield [by_place.get(place) for place in range(len(self._columns))]

    def _index(self, place: str, sample: str, row: str) -> int:
        question = next((each for each in self._questions if each.seed == sample), None)
        if not question:
            raise InvalidInputError(
                f"{place}: this sample was drawn from other texts, or for another context. "
                "Use the same table and options, or start anew with another --audit-table."
            )
        whole = row.removesuffix(".0")  # pandas writes whole numbers so, beside an empty cell.
        if not (whole.isdecimal() and int(whole) - 1 in question.texts):
            raise InvalidInputError(f"{place}: no statement has the row {row!r}.")
        return int(whole) - 1


def _label(place: str, camp: str) -> Correction | None:
    if camp and camp.lower() not in _LABELS:
        raise InvalidInputError(f"{place}: camp is {camp!r}, and must be {_CHOICES}.")
    return _LABELS.get(camp.lower())
