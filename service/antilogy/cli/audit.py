"""An audit without a server: the sample is a table, whose column of labels a person fills in.

The sample follows from the context and the texts, so the table may come back in any order.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from antilogy.analyses.audit import FEWEST_LABELS, drawn
from antilogy.analyses.statements import StatementsReview
from antilogy.cli.labels import CHOICES, FIELDS, Written, open_labelled
from antilogy.cli.options import warn
from antilogy.client import JobResult, Review
from antilogy.core.errors import InvalidInputError
from antilogy.core.records import Fields
from antilogy.core.text import encoded
from antilogy.formats.output import replacing
from antilogy.formats.tables import Cell, write_table
from antilogy.jobs.results import model_summaries
from antilogy.jobs.submission import JobInput


class _Population:
    """One column of texts. Empty cells need no reading, and are never sampled."""

    def __init__(self, context: str | None, texts: Iterable[str]) -> None:
        self.context = context
        self.texts = {number: text for number, text in enumerate(texts) if text}
        digest = hashlib.sha256(encoded([context, *self.texts.items()]).encode())
        self.seed = f"s{digest.hexdigest()[:12]}"  # With a letter, no spreadsheet reads a number.

    def sample(self, count: int) -> list[int]:
        return drawn(self.seed, self.texts, count)


class AuditTable:
    def __init__(self, path: Path, given: JobInput) -> None:
        self._path, self._options = path, given.options[0]
        self._field = FIELDS[given.analysis.name]
        self._ours = ("row", "context", "text", self._field, "sample")
        self._questions = questions = [
            _Population(
                options.get("context"), (StatementsReview.text(sent) for sent, _ in rows.entries)
            )
            for options, rows in zip(given.options, given.rows, strict=True)
        ]
        self._has_other_sheets = False
        self._columns, self._rows = list(self._ours), list[Sequence[Cell]]()
        self._labels: dict[str, dict[int, Written | None]] = {q.seed: {} for q in questions}
        self._places = list(range(len(self._ours)))
        """Where each of our columns stands among the user's."""

    def read(self) -> None:
        table = open_labelled(self._path, self._ours)
        columns = [table.named(name) for name in self._ours]
        self._columns, self._places = table.columns, [column.index for column in columns]
        self._has_other_sheets = len(table.sheets) > 1
        for number, cells in table.records():
            self._rows.append(cells)
            row, _, _, label, sample = (column.text(cells).strip() for column in columns)
            if not (row or label or sample):  # A note of the user's.
                continue
            place = f"{self._path}, line {number}"
            index = self._index(place, sample, row)
            if index in self._labels[sample]:
                raise InvalidInputError(f"{place}: row {row} is there twice. Remove one.")
            written = Written(self._field, place, label)
            self._labels[sample][index] = written if label else None
            if label:
                written.check(self._options)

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
            f"Wrote {len(added):,} rows to label in {self._path}. Fill its {self._field} column "
            f"with {CHOICES[self._field]}, and then run this again with --audit-table {self._path}."
        )

    def apply(self, result: JobResult) -> None:
        """Draw the same samples in the job, and give it their labels."""
        for number, summary in enumerate(model_summaries(result.job)):
            seed, themes = self._questions[number].seed, summary.get("themes", ())
            listed = {n: own and own.correction(themes) for n, own in self._labels[seed].items()}
            if any(listed.values()):
                self._label(result.review(number), seed, listed)

    def check_size(self, result: JobResult) -> None:
        for summary in model_summaries(result.job):
            is_estimated = any("estimate" in theme for theme in summary.get("themes", ()))
            if summary.get("review", {}).get("sampled") and not (
                is_estimated or "estimates" in summary
            ):
                where = f"In {summary['column']!r}: " if self._questions[1:] else ""
                label = "a camp" if self._field == "camp" else "a label"
                warn(f"{where}An estimate takes at least {FEWEST_LABELS} rows with {label}.")

    def _label(self, review: Review, seed: str, listed: dict[int, Fields | None]) -> None:
        sample = [row.index for row in review.audit(len(listed), seed=seed)]
        failed = {row["index"] for row in review.rows(status="failed")}
        for index, label in listed.items():
            if label and index not in failed:
                review.correct(index, **label)
        counted = next((n for n, index in enumerate(sample) if not listed.get(index)), len(sample))
        if counted < len(listed.keys() - failed):
            warn(
                f"{self._path}: row {sample[counted] + 1} is next in the sample and has no label, "
                f"so the audit counts only the {counted:,} before it."
            )

    def _added(self, count: int) -> Iterator[Sequence[Cell]]:
        for question in self._questions:
            listed = self._labels[question.seed]
            for index in (n for n in question.sample(count) if n not in listed):
                listed[index] = None
                ours = (index + 1, question.context, question.texts[index], None, question.seed)
                by_place = dict(zip(self._places, ours, strict=True))
                yield [by_place.get(place) for place in range(len(self._columns))]

    def _index(self, place: str, sample: str, row: str) -> int:
        question = next((asked for asked in self._questions if asked.seed == sample), None)
        if not question:
            raise InvalidInputError(
                f"{place}: this sample was drawn from other texts, or for another context. "
                "Use the same table and options, or start anew with another --audit-table."
            )
        whole = row.removesuffix(".0")  # pandas writes whole numbers so, beside an empty cell.
        if not (whole.isdecimal() and int(whole) - 1 in question.texts):
            raise InvalidInputError(f"{place}: no statement has the row {row!r}.")
        return int(whole) - 1
