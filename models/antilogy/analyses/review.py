"""What an analysis knows about people's corrections to its rows.

The model's result is never changed. A `Revision` lays the corrections over it, at a cost that
grows with the corrections and not with the rows.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from antilogy.core.errors import InvalidInputError
from antilogy.core.labels import Example, StanceExample
from antilogy.core.review import Correction, ReviewRow, Status, ThemeEdit, Wanted
from antilogy.core.text import storable

Fields = dict[str, Any]


@dataclass(frozen=True)
class Marks:
    """All that has been said about one result."""

    baseline: Fields
    corrected: Mapping[int, ReviewRow]
    surest: Callable[[Wanted], ReviewRow | None]
    """Finds the row with those tags of which the model is most certain."""
    sample: Sequence[int] = ()
    edits: Fields = field(default_factory=dict)

    @property
    def audited(self) -> list[ReviewRow]:
        """The sample, up to its first row without a label. Beyond that, the user chose which."""
        return [self.corrected[n] for n in takewhile(self.corrected.__contains__, self.sample)]


class Revision:
    """A result as it stands after its corrections."""

    def __init__(self, summary: Fields, marks: Marks) -> None:
        self.summary, self.marks = dict(summary), marks

    def result(self, row: ReviewRow) -> Fields:
        """Of a row that has not failed."""
        raise NotImplementedError

    def tags_for(self, name: str, value: object) -> list[str]:
        """The rows that a filter asks for have one of these."""
        return [f"{name}={value}"]


class Review:
    labels: Collection[str]
    """The fields of a correction that it takes."""
    filters: Collection[str] = ()
    revision: type[Revision]
    audits = False

    def text(self, sent: Any) -> str:
        """What a reviewer reads of a row, which may not have been valid."""
        return storable(sent) if isinstance(sent, str) else ""

    def certainty(self, result: Fields) -> float:
        return 1

    def changes(self, result: Fields, correction: Correction) -> bool:
        """Whether the reviewer's labels differ from the model's."""
        return True

    def tags(self, row: ReviewRow) -> list[str]:
        """What the filters find a row by, as corrected. It is neither failed nor excluded."""
        return []

    def models_own(self, result: Fields) -> Fields:
        """The answers to show beside a reviewer's."""
        return {}

    def baseline(self, rows: Iterable[ReviewRow]) -> Fields:
        """What a revision needs from all the rows that did not fail, beyond the summary."""
        return {}

    def check(self, row: ReviewRow, correction: Correction, summary: Fields) -> None:
        """Refuse a correction that does not fit this row."""

    def example(self, row: ReviewRow, correction: Correction, options: Fields) -> Example:
        if not (correction.camp and row.text):
            raise InvalidInputError("A model learns only from a text and its camp. Remove teach.")
        return StanceExample(context=options["context"], text=row.text, camp=correction.camp)

    def edited(self, summary: Fields, edits: Fields, id: int, edit: ThemeEdit | None) -> Fields:
        """`edits`, with that one set or withdrawn."""
        raise InvalidInputError("This job's result has no themes.")

    def status(self, row: ReviewRow) -> Status:
        if "error" in row.result:
            return "failed"
        if row.correction is None:
            return "unread"
        if row.correction.excluded:
            return "excluded"
        return "corrected" if self.changes(row.result, row.correction) else "confirmed"

    def all_tags(self, row: ReviewRow) -> list[str]:
        status = self.status(row)
        return [f"status={status}", *([] if status in ("failed", "excluded") else self.tags(row))]

    def revise(self, summary: Fields, marks: Marks) -> Revision:
        revision = self.revision(summary, marks)
        if marks.corrected or marks.sample:
            counts = Counter(map(self.status, marks.corrected.values()))
            revision.summary["review"] = {
                **{name: counts[name] for name in ("confirmed", "corrected", "excluded")},
                "sampled": len(marks.sample),
                "audited": len(marks.audited),
            }
        return revision

    def shown(self, revision: Revision, row: ReviewRow, *, in_full: bool = False) -> Fields:
        """A row's result as users get it. One that nobody has read gains no fields."""
        status = self.status(row)
        if status == "failed":
            return row.result | ({"status": status} if in_full else {})
        if status == "unread" and not in_full:
            return revision.result(row)
        return revision.result(row) | self.models_own(row.result) | {"status": status}
