"""Fits a result's learned layer to its labels, and picks the rows to label next."""

import gc
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence, Set
from contextlib import contextmanager

from antilogy.analyses.learning.classifier import SAMPLE, Classifier
from antilogy.analyses.learning.lessons import UNAIDED, WEIGHTS, Lesson, lessons_in
from antilogy.analyses.review import Review
from antilogy.core.learning import Learned, Move
from antilogy.core.records import Fields
from antilogy.store.rows import EncodedRow, RowSearch
from antilogy.store.steps import Step, packed

MOST_LESSONS = 10_000
"""Past this, they are a sample of the labelled rows."""
SHOWN_ROWS = 20
_CANDIDATES, _CHOSEN_TOGETHER = 1500, 500
_CURVE_POINTS = 100
_SETTLING_LABELS, _SETTLED_SHARE = 30, 0.001


def learn(review: Review, step: Step | None = None) -> Learned:
    """With no label to learn from, it withdraws the layer."""
    return fit(review, lessons_of(review), step)


def follow_second_reader(review: Review) -> None:
    """Refit after its labels have changed. A layer that was fitted only for them goes with them."""
    lessons = lessons_of(review)
    if len(_of_people(lessons)) < len(lessons) or _is_persons(review):
        fit(review, lessons)
    elif review.stored.state.learning:
        fit(review, [])


def _is_persons(review: Review) -> bool:
    """Whether a person asked for the learned layer."""
    return bool(learning := review.stored.state.learning) and "automatic" not in learning


def _of_people(lessons: Sequence[Lesson]) -> list[Lesson]:
    return [lesson for lesson in lessons if lesson.weight == WEIGHTS["person"]]


def lessons_of(review: Review) -> list[Lesson]:
    rows = review.stored.sampled(RowSearch(is_labelled=True), MOST_LESSONS)
    return list(lessons_in((row for row, _ in rows), review.classes().field))


@contextmanager
def _without_collections() -> Iterator[None]:
    """Batches of rows form no cycles, and the search for some would take a fifth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collections()
def fit(review: Review, lessons: Sequence[Lesson], step: Step | None = None) -> Learned:
    """Replace the layer with one fitted to these."""
    stored, classes = review.stored, review.classes()
    labels_of = _labeller(review, lessons)
    moves, changed, replaced, rows = Counter[tuple[Hashable, Hashable]](), [], [], 0
    for batch in stored.encoded_batches(RowSearch(is_worded=True)):
        pairs = zip(batch, labels_of(batch), strict=True)
        new = {row.number: own for (row, _), own in pairs if own != row.learned}
        rows += len(batch)
        if changes := stored.set_layer("learned", new, review.index_entry):
            replaced.append(packed({change.old.number: change.old.learned for change in changes}))
        for change in changes:
            before, after = classes.named_by(change.old_tags), classes.named_by(change.new_tags)
            moves.update(_moves(before, after, is_one_class=classes.field == "camp"))
            changed += [change.new.number] * (before != after)
    curve = _extended((stored.state.learning or {}).get("curve", []), lessons, len(changed))
    settled = bool(lessons) and _has_settled(curve, rows)
    learning = {"taught": len(lessons), "settled": settled, "curve": curve}
    if not (step or _is_persons(review)):
        learning["automatic"] = True
    stored.set_learning(learning if lessons else None, step, replaced)
    return Learned(
        taught=len(lessons),
        changed=len(changed),
        moves=[Move(source=x, to=y, count=count) for (x, y), count in moves.most_common()],
        rows=sorted(changed)[:SHOWN_ROWS],
        settled=settled,
    )


def teaching_order(review: Review, search: RowSearch, count: int) -> list[int]:
    """The numbers of the unlabelled rows that match, or of a sample of them, best first.

    At least the first `count` are in their final order.
    """
    search = search._replace(is_worded=True, is_labelled=False)
    lessons = lessons_of(review)
    if not (candidates := review.stored.sampled(search, _CANDIDATES)):
        return []
    return _classifier(review, lessons).teaching_order(candidates, min(count, _CHOSEN_TOGETHER))


def _labeller(
    review: Review, lessons: Sequence[Lesson]
) -> Callable[[Sequence[EncodedRow]], Sequence[Fields | None]]:
    if not lessons:
        return lambda rows: [None] * len(rows)
    aided, own = _classifier(review, lessons).labels, _of_people(lessons)
    if len(own) == len(lessons):
        return aided
    unaided = _labeller(review, own)
    return lambda rows: [
        labels | {UNAIDED: without}
        for labels, without in zip(aided(rows), unaided(rows), strict=True)
    ]


def _classifier(review: Review, lessons: Sequence[Lesson]) -> Classifier:
    sample = review.stored.sampled(RowSearch(is_worded=True), SAMPLE)
    taught = review.stored.encoded([lesson.number for lesson in lessons])
    return Classifier(review.classes(), sample, taught, lessons)


def _moves(
    before: Set[Hashable], after: Set[Hashable], *, is_one_class: bool
) -> Iterator[tuple[Hashable, Hashable]]:
    if is_one_class:
        yield from zip(before - after, after - before, strict=True)
    else:
        yield from ((lost, None) for lost in before - after)
        yield from ((None, gained) for gained in after - before)


def _extended(curve: list[Fields], lessons: Sequence[Lesson], changed: int) -> list[Fields]:
    is_repeat = curve and curve[-1]["taught"] == len(lessons) and not changed
    point = {"taught": len(lessons), "changed": changed}
    return curve if is_repeat else [*curve, point][-_CURVE_POINTS:]


def _has_settled(curve: Sequence[Fields], rows: int) -> bool:
    """Whether each of the latest labels moved less than one other row, or one in a thousand."""
    changed = 0
    for point, earlier in zip(curve[::-1], curve[-2::-1], strict=False):
        changed += point["changed"]
        if (labels := curve[-1]["taught"] - earlier["taught"]) >= _SETTLING_LABELS:
            return bool(changed / labels < max(1, _SETTLED_SHARE * rows))
    return False
