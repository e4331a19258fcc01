"""Reading, correcting and auditing a job's result."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from antilogy.core.learning import Learned, NewTheme, Offer, SplitRequest, ThemeEdit, Undone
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

    def learn(self) -> Learned:
        """Fit a classifier to the labelled rows outside the audit, and code the others again."""
        return self._reviewer().learn()

    def unlearn(self) -> Learned:
        """Back to the model's answers. The labels stay."""
        return self._reviewer().unlearn()

    def undo(self) -> Undone:
        """Take back the latest correction, change to a theme, or learning."""
        return self._reviewer().undo()

    def edit_theme(self, id: int, **changes: Any) -> None:
        """Set its `label`, `description`, `merge_into`, `parent` or `removed`.

        None clears one, and with no changes all are cleared.
        """
        self._reviewer().edit_theme(id, validated(ThemeEdit, changes) if changes else None)

    def add_theme(
        self,
        label: str,
        *,
        description: str | None = None,
        rows: Iterable[int] = (),
        parent: int | None = None,
    ) -> Offer:
        """The rows with these indexes gain it. Gives the theme, and rows that resemble it."""
        fields = given(label=label, description=description, rows=list(rows), parent=parent)
        return self._reviewer().add_theme(validated(NewTheme, fields))

    def similar(self, id: int) -> list[Fields]:
        """The rows that lack a theme and most resemble it."""
        return self._reviewer().similar(id).similar

    def split_theme(self, id: int, *, count: int | None = None) -> list[Fields]:
        """Divide its rows among new sub-themes, and give those."""
        return self._reviewer().split_theme(id, validated(SplitRequest, {"count": count})).themes

    def codebook(self) -> list[Fields]:
        """The themes with their labelled rows as examples, to send as another job's `themes`."""
        return [entry.model_dump() for entry in self._reviewer().codebook()]


def given(**fields: object) -> Fields:
    return {name: value for name, value in fields.items() if value is not None}
