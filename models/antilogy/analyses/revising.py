"""Lays a review over a finished result, for a job and for the command line alike."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from antilogy.analyses.analysis import Answered, Finished
from antilogy.analyses.review import Marks, Review
from antilogy.core.review import Correction, ReviewRow, Wanted


def review_rows(review: Review, finished: Finished) -> Iterator[ReviewRow]:
    return (ReviewRow(each.number, review.text(each.row), each.result) for each in finished.rows())


def answered(rows: Iterable[ReviewRow]) -> Iterator[ReviewRow]:
    return (row for row in rows if "error" not in row.result)


def revised(review: Review, finished: Finished, marks: Marks) -> Finished:
    revision = review.revise(finished.summary, marks)

    def rows() -> Iterator[Answered]:
        for each in finished.rows():
            unread = ReviewRow(each.number, review.text(each.row), each.result)
            row = marks.corrected.get(each.number, unread)
            yield each._replace(result=review.shown(revision, row))

    return replace(finished, summary=revision.summary, rows=rows)


def marks_in_memory(
    review: Review, finished: Finished, corrections: Mapping[int, Correction], sample: Sequence[int]
) -> Marks:
    """Where no database holds the rows, each question about them is a pass over them."""

    def rows() -> Iterator[ReviewRow]:
        every = answered(review_rows(review, finished))
        return (row._replace(correction=corrections.get(row.number)) for row in every)

    def surest(wanted: Wanted) -> ReviewRow | None:
        tagged = ((row, set(review.all_tags(row))) for row in rows())
        found = (row for row, tags in tagged if all(tags.intersection(each) for each in wanted))
        return max(found, key=lambda row: (review.certainty(row.result), row.number), default=None)

    corrected = {row.number: row for row in rows() if row.correction}
    failed = {each.number for each in finished.rows() if "error" in each.result}
    baseline = review.baseline(answered(review_rows(review, finished)))
    return Marks(baseline, corrected, surest, [each for each in sample if each not in failed])
