"""Reading, correcting and auditing a job's result."""

from collections.abc import Iterator
from typing import Any, Protocol

from antilogy.core.review import (
    Audit,
    AuditRequest,
    Correction,
    Group,
    Groups,
    RowFilter,
    Rows,
    SampledRow,
    ThemeEdit,
)
from antilogy.core.validation import validated

_PAGE = 1_000


class Reviewer(Protocol):
    def rows(self, asked: RowFilter, limit: int, cursor: int | None) -> Rows: ...

    def correct(self, index: int, correction: Correction | None) -> dict[str, Any]: ...

    def edit(self, id: int, edit: ThemeEdit | None) -> None: ...

    def audit(self, count: int) -> Audit: ...

    def groups(self) -> Groups: ...


class Review:
    """One question of a finished job. The job's summary and exports follow each change at once."""

    def __init__(self, reviewer: Reviewer) -> None:
        self._reviewer = reviewer

    def rows(self, **filters: Any) -> Iterator[dict[str, Any]]:
        """By `camp`, `reason`, `theme`, `representative`, `status`, `group`, `q` and `order`."""
        asked, cursor = validated(RowFilter, filters), None
        while True:
            page = self._reviewer.rows(asked, _PAGE, cursor)
            yield from page.items
            if page.next_cursor is None:
                return
            cursor = int(page.next_cursor)

    def correct(self, index: int, **labels: Any) -> dict[str, Any]:
        """With `camp`, `reason`, `themes`, `relations` or `excluded`, and perhaps `teach`."""
        return self._reviewer.correct(index, validated(Correction, labels))

    def withdraw(self, index: int) -> dict[str, Any]:
        """Back to the model's answer."""
        return self._reviewer.correct(index, None)

    def audit(self, count: int) -> list[SampledRow]:
        """A random sample to label with `correct`. A larger count extends it."""
        return self._reviewer.audit(validated(AuditRequest, {"count": count}).count).items

    def groups(self) -> list[Group]:
        """The camps in each of the largest groups of the job's `group_by` column."""
        return self._reviewer.groups().items

    def edit_theme(
        self, id: int, *, label: str | None = None, merge_into: int | None = None
    ) -> None:
        """With neither, the theme is restored."""
        fields = {"label": label, "merge_into": merge_into}
        is_restored = label is None and merge_into is None
        self._reviewer.edit(id, None if is_restored else validated(ThemeEdit, fields))
