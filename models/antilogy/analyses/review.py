"""Applies the layers of a job's result: the model's answers, and the labels that lie over them.

Each row adds to running counts, from which the summary follows. So neither a correction nor the
summary reads all the rows.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from statistics import fmean
from typing import Any, ClassVar, Protocol

from antilogy.analyses.learning.lessons import UNAIDED, Classes, Lesson
from antilogy.core.errors import InvalidInputError
from antilogy.core.labels import Example
from antilogy.core.learning import CodebookEntry, NewTheme
from antilogy.core.records import Fields
from antilogy.core.review import LAYERS, NOT_LABELS, Correction, Layer, RowFilter, Status
from antilogy.core.second_reading import Agreement, SecondReading
from antilogy.core.text import storable
from antilogy.store.results import StoredResult
from antilogy.store.rows import IndexEntry, RowSearch, StoredRow
from antilogy.store.steps import Step


class CodebookEditor(Protocol):
    """Changes the themes of a result that has some. Each change is stored as one `step`."""

    def shown_theme(self, id: int) -> Fields: ...

    def edit_theme(self, id: int, changes: Fields | None, step: Step) -> None: ...

    def add_theme(self, new: NewTheme, step: Step) -> int: ...

    def similar_rows(self, id: int, count: int) -> list[int]: ...

    def split_theme(self, id: int, count: int | None, step: Step) -> list[int]: ...

    def codebook(self, options: Fields, lessons: Sequence[Lesson]) -> list[CodebookEntry]: ...

    def restored(self, edits: Fields, earlier: Fields) -> Fields:
        """The edits, with the `earlier` ones of some themes put back."""


class Review:
    """One question's result at one moment. An analysis says what its labels mean."""

    correction: ClassVar[type[Correction]]
    row_filter: ClassVar[type[RowFilter]] = RowFilter
    audits = False

    def __init__(self, summary: Fields, stored: StoredResult) -> None:
        self.model_summary, self.stored = summary, stored

    @staticmethod
    def text(sent: Any) -> str:
        """What a reviewer reads of a row, which may not have been valid."""
        return storable(sent) if isinstance(sent, str) else ""

    @staticmethod
    def model_fields(result: Fields) -> Fields:
        """The model's answer, as every row shows it beside the one that stands."""
        return {}

    def relabelled(self, row: StoredRow, answer: Fields, labels: Fields) -> Fields:
        """The answer with one more layer's labels over it."""
        raise NotImplementedError

    def changes(self, answer: Fields, labels: Fields) -> bool:
        """Whether the labels correct the answer, rather than confirm it."""
        return True

    def certainty(self, answer: Fields) -> float:
        return 1

    def tags(self, answer: Fields) -> list[str]:
        """What the filters find a row by. It is neither failed nor excluded."""
        return []

    def counts(self, row: StoredRow, answer: Fields) -> Mapping[str, int]:
        """What a row that has not failed adds to the running counts, whatever the edits."""
        return {}

    def revised_summary(self) -> Fields:
        """The fields of the summary that the layers and the edits replace."""
        return {}

    def revised_row(self, row: StoredRow, answer: Fields) -> Fields:
        """The fields of a row that depend on other rows, or on the edits."""
        return {}

    def tags_for(self, name: str, value: object) -> list[str]:
        """The rows that a filter asks for have one of these."""
        return [f"{name}={value}"]

    def group_counts(self, tags: Sequence[str]) -> Iterable[str | int]:
        """The counts of its group that a row with these tags adds 1 to. `size` is their base."""
        return ["size"]

    def group_fields(self, counts: Counter[Any]) -> Fields:
        """What is said of a group with those counts."""
        return {}

    def accepted(self, row: StoredRow, labels: Fields) -> Fields:
        """A correction as it is stored. One that does not fit the row is refused."""
        return labels

    def example(self, row: StoredRow, labels: Fields, options: Fields) -> Example:
        raise InvalidInputError("No model learns from this job's corrections. Remove teach.")

    def classes(self) -> Classes:
        """What the learned layer chooses among."""
        raise InvalidInputError("Only a result of camps or themes can learn from its labels.")

    def editor(self) -> CodebookEditor:
        raise InvalidInputError("This job's result has no themes.")

    def search(self, filters: Fields) -> RowSearch:
        """For the rows that the analysis's own filters ask for."""
        return RowSearch([self.tags_for(name, value) for name, value in filters.items()])

    def agrees(self, row: StoredRow, layers: Iterable[Layer] = LAYERS[:-1]) -> bool:
        """Whether these layers give an audited row the answer that its auditor gave."""
        return not self.changes(self.answer(row, layers), row.audit_label or {})

    def answer(self, row: StoredRow, layers: Iterable[Layer] = LAYERS) -> Fields:
        """That of the highest of these layers that has one."""
        answer = row.model | {"decided_by": "model"}
        for layer in layers:
            if _has_labels(labels := getattr(row, layer)):
                answer = self.relabelled(row, answer, labels) | {"decided_by": layer}
        return answer

    def automatic_answer(self, row: StoredRow) -> Fields:
        """The answer under the person's layer."""
        return self.answer(row, LAYERS[:-1])

    def status(self, row: StoredRow) -> Status:
        if "error" in row.model:
            return "failed"
        if not (row.person and _has_labels(row.person)):
            return "unread"
        if row.person.get("excluded"):
            return "excluded"
        return "corrected" if self.changes(self.automatic_answer(row), row.person) else "confirmed"

    def index_entry(self, row: StoredRow) -> IndexEntry:
        status, text = self.status(row), self.text(row.sent)
        if status == "failed":
            return IndexEntry(status, text)
        answer = self.answer(row)
        counts = {
            **self.counts(row, answer),
            status: int(status != "unread" or bool(text)),  # A blank needs no reading.
            "relabelled": int(answer["decided_by"] != "model"),
        }
        tags = [] if status == "excluded" else self.tags(answer)
        automatic = self.automatic_answer(row) if row.person else answer
        return IndexEntry(status, text, self.certainty(automatic), tags, counts)

    @cached_property
    def audited(self) -> Sequence[StoredRow]:
        """The sample, up to its first row that never had a label. Beyond that, the user chose."""
        reached = takewhile(lambda row: row.audit_label is not None, self.stored.sample)
        return [row for row in reached if row.audit_label]

    def summary(self) -> Fields:
        counts, summary = self.stored.counts, self.model_summary | self.revised_summary()
        reviewed = {name: counts[name] for name in ("confirmed", "corrected", "excluded")}
        if any(reviewed.values()) or self.stored.sample:
            audit = {"sampled": len(self.stored.sample), "audited": len(self.audited)}
            summary["review"] = reviewed | audit | {"unread": counts["unread"]}
        if self._compared:
            summary["agreement"] = fmean(map(self.agrees, self._compared))
        if learning := self.stored.state.learning:
            summary["learning"] = learning
        return summary | self._second_reading(summary)

    @cached_property
    def _compared(self) -> list[StoredRow]:
        return [row for row in self.audited if "excluded" not in (row.audit_label or ())]

    def _second_reading(self, summary: Fields) -> Fields:
        if not (record := self.stored.state.second_reading):
            return {}
        reading = SecondReading(**record)
        if reading.answered and (labelled := self._compared):
            aided, unaided = summary["agreement"], fmean(map(self.agrees, map(_unaided, labelled)))
            reading.agreement = Agreement(with_reader=aided, without=unaided, audited=len(labelled))
        warnings = summary.get("warnings", []) + reading.warnings()
        return {"second_reader": reading.model_dump(), "warnings": warnings}

    def shown(self, row: StoredRow) -> Fields:
        """A row's result as users get it."""
        if (status := self.status(row)) == "failed":
            return row.model
        answer = self.answer(row)
        answer |= self.model_fields(row.model) | self.revised_row(row, answer)
        if row.person and "quote" in row.person:
            answer["quote"] = row.person["quote"]
        return answer if status == "unread" else answer | {"status": status}


def _unaided(row: StoredRow) -> StoredRow:
    """As it would be without the second reader."""
    return row._replace(second_reader=None, learned=(row.learned or {}).get(UNAIDED, row.learned))


def _has_labels(layer: Fields | None) -> bool:
    return bool(layer and layer.keys() - NOT_LABELS)
