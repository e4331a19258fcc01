"""Takes back a step, unless what it changed has been changed again since."""

from collections.abc import Callable
from functools import partial

from antilogy.analyses.review import CodebookEditor, Review
from antilogy.core.errors import ConflictError, InvalidInputError
from antilogy.core.records import Fields
from antilogy.store.results import RowChange
from antilogy.store.rows import StoredRow
from antilogy.store.steps import Step, unpacked

Correct = Callable[[int, Fields | None, RowChange, Step], object]
"""Changes the row with this number, whose correction becomes this."""


class _OvertakenError(Exception):
    """What the step changed has been changed again."""


def take_back(review: Review, step: Step, correct: Correct) -> None:
    """One that cannot be undone is dropped, so that the next call reaches the step before it."""
    changes = step.changes or {}
    rows = {int(n): partial(_put_back, *pair) for n, pair in changes.get("rows", {}).items()}
    try:
        if step.kind == "correction":
            ((number, change),) = rows.items()
            (person, _), _ = changes["rows"][str(number)]
            correct(number, person, change, step)
        elif step.kind == "learn":
            _unfit(review, step, changes["learned"], *changes["learning"])
        else:
            edit = partial(_edits_before, review.editor(), changes["edits"])
            review.stored.edit(edit, review.index_entry, step, rows)
    except _OvertakenError:
        review.stored.drop(step)
        raise ConflictError("Someone has changed that since, and their change stands.") from None


def _put_back(before: list[Fields | None], after: list[Fields | None], row: StoredRow) -> StoredRow:
    """An audit label that is taken back stays as an empty one, like one that is withdrawn."""
    if row.person != after[0]:
        raise _OvertakenError
    audit_label = row.audit_label if before[1] == after[1] else before[1] or {}
    return row._replace(person=before[0], audit_label=audit_label, revision=row.revision + 1)


def _edits_before(editor: CodebookEditor, pairs: Fields, edits: Fields) -> Fields:
    if any(edits.get(id) != after for id, (_, after) in pairs.items()):
        raise _OvertakenError
    try:
        return editor.restored(edits, {id: before for id, (before, _) in pairs.items()})
    except InvalidInputError:
        raise _OvertakenError from None


def _unfit(
    review: Review, step: Step, replaced: list[str], before: Fields | None, after: Fields | None
) -> None:
    if review.stored.state.learning != after:
        raise _OvertakenError
    for batch in replaced:
        review.stored.set_layer("learned", unpacked(batch), review.index_entry)
    review.stored.set_learning(before, step, [])
