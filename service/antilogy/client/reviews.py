"""Reading, correcting and auditing a job's result."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from antilogy.core.records import Fields
from antilogy.core.review import AuditRequest, Group, SampledRow
from antilogy.core.validation import validated

if TYPE_CHECKING:
    from antilogy.client.over_http import RemoteReview
    from antilogy.jobs.reviewing import JobReview

_PAGE = 1_000


class Review:
    """One question of a finished job. The job's summary and exports follow each change at once."""

    def __init__(self, reviewer: Callable[[], "JobReview | RemoteReview"]) -> None:
        self._reviewer = reviewer

    def rows(self, **filters: Any) -> Iterator[Fields]:
        """By `camp`, `reason`, `theme`, `representative`, `status`, `group`, `q` and `order`."""
        cursor = None
        while True:
            page = self._reviewer().rows(given(**filters), _PAGE, cursor)
            yield from page.items
            if page.next_cursor is None:
                return
            cursor = int(page.next_cursor)

    def correct(
        self, index: int, *, revision: int | None = None, blind: bool | None = None, **labels: Any
    ) -> Fields:
        """With `camp`, `reason`, `themes`, `relations` or `excluded`, and `quote` or `teach`."""
        return self._reviewer().correct(index, given(**labels), revision, blind)

    def withdraw(
        self, index: int, *, revision: int | None = None, blind: bool | None = None
    ) -> Fields:
        """Back to the answer under the correction."""
        return self._reviewer().correct(index, None, revision, blind)

    def audit(self, count: int, *, seed: str | None = None) -> list[SampledRow]:
        """A random sample to label with `correct`. A larger count extends it."""
        return self._reviewer().audit(validated(AuditRequest, {"count": count, "seed": seed})).items

    def groups(self) -> list[Group]:
        """The camps in each of the largest groups of the job's `group_by` column."""
        return self._reviewer().groups().items

    def edit_theme(self, id: int, **changes: Any) -> None:
        """Set its `label` or `merge_into`. None clears one, and with neither both are cleared."""
        self._reviewer().edit("themes", id, changes or None)


def given(**fields: object) -> Fields:
    return {name: value for name, value in fields.items() if value is not None}
