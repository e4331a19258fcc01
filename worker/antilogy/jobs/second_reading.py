"""What a second reading of a job sends, and how its owner starts, stops and withdraws one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from antilogy.analyses.llm import recipient, required_recipient
from antilogy.analyses.prompts import TASKS, Instructions, ReaderTask, themes_to_name
from antilogy.analyses.questions import options_of_each
from antilogy.analyses.review import Review
from antilogy.core.batching import grouped
from antilogy.core.errors import InvalidInputError
from antilogy.core.records import Fields, Job
from antilogy.core.second_reading import ReadingOptions, ReadingPlan, SecondReaderInfo
from antilogy.core.settings import Settings
from antilogy.core.validation import validated
from antilogy.jobs.learning import follow_second_reader, teaching_order
from antilogy.jobs.results import checked_review, revised_job
from antilogy.store.jobs import Jobs
from antilogy.store.rows import BATCH_ROWS, RowSearch, StoredRow

OPTION = "second_reader"
_TAUGHT_TOGETHER = 50

Texts = dict[str, list[int]]
"""Each text that is to be sent, with the numbers of its rows."""


def second_reader_info(settings: Settings) -> SecondReaderInfo:
    defaults = {name: task.defaults for name, task in TASKS.items()}
    return SecondReaderInfo(**dict(recipient(settings)), defaults=defaults)


def reading_request(
    task: str, asked: object, questions: Sequence[int], settings: Settings
) -> Fields:
    """As it is stored. It names the recipient, so that no worker sends the text to another."""
    options = validated(ReadingOptions, {} if asked is True else asked, OPTION)
    whole = _task(task).defaults.model_dump() | options.model_dump(exclude_none=True)
    return whole | dict(required_recipient(settings)) | {"questions": list(questions)}


class JobReading:
    """The second reading of one question of a job that has its first result."""

    def __init__(self, jobs: Jobs, job_id: str, owner: str, question: int = 0) -> None:
        self._jobs, self._owner, self._question = jobs, owner, question
        self._spec, self._job = jobs.finished(job_id, owner)
        self._task = _task(self._spec.task)
        self.review()  # It refuses a question that the job lacks.

    def review(self) -> Review:
        """As the result stands now."""
        return checked_review(self._jobs, self._job, self._question)

    def instructions(self, review: Review) -> Instructions:
        options = options_of_each(self._spec.options, self._spec.provenance.questions)
        return self._task.instructions(review.summary(), options[self._question])

    def rows_wanted(self, request: Fields) -> int:
        """Rows that are answered already count towards the request."""
        review = self.review()
        summary, worded = review.summary(), review.stored.count(RowSearch(is_worded=True))
        budget = min(request["most"], max(1, round(request["share"] * worded)))
        wanted = max(0, budget - summary.get(OPTION, {}).get("answered", 0))
        if not self._task.teaches:
            return len(_first_texts(_by_doubt(review), wanted))
        unlabelled = review.stored.count(RowSearch(is_worded=True, is_labelled=False))
        return min(wanted, unlabelled) if self._task.has_choices(summary) else 0

    def batches(self, count: int) -> Iterator[Texts]:
        """That many texts. Which teach most depends on the answers to the batches before."""
        tried = set[str]()
        while left := count - len(tried):
            review = self.review()
            size = min(left, _TAUGHT_TOGETHER) if self._task.teaches else left
            rows = _by_teaching(review, size) if self._task.teaches else _by_doubt(review)
            if not (texts := _first_texts((row for row in rows if row.sent not in tried), size)):
                return
            yield texts
            tried.update(texts)

    def plan(self, options: ReadingOptions, settings: Settings) -> ReadingPlan:
        request = reading_request(self._job.task, options, [self._question], settings)
        themes = themes_to_name(self.review().summary())
        return ReadingPlan(**request, rows=self.rows_wanted(request), themes=len(themes))

    def start(self, options: ReadingOptions, settings: Settings) -> Job:
        request = reading_request(self._job.task, options, [self._question], settings)
        self._jobs.readings.open(self._job.id, request)
        return self._revised()

    def stop(self) -> Job:
        if self._job.second_reading:
            self._jobs.readings.stop(self._job.id)
            follow_second_reader(self.review())
        return self._revised()

    def withdraw(self) -> Job:
        self._jobs.readings.stop(self._job.id)
        stored = self._jobs.readings.of(self._job.id, self._question)
        if stored.state.second_reading:
            stored.withdraw(self.review().index_entry)
            follow_second_reader(self.review())
        return self._revised()

    def _revised(self) -> Job:
        return revised_job(self._jobs, self._jobs.get(self._job.id, self._owner))


def _task(name: str) -> ReaderTask:
    if name not in TASKS:
        raise InvalidInputError(f"A job of {name} takes no {OPTION}. Use {' or '.join(TASKS)}.")
    return TASKS[name]


def _first_texts(rows: Iterable[StoredRow], count: int) -> Texts:
    chosen: Texts = {}
    for row in filter(needs_answer, rows):
        if len(chosen) >= count and row.sent not in chosen:
            break
        chosen.setdefault(row.sent, []).append(row.number)
    return chosen


def _by_doubt(review: Review) -> Iterator[StoredRow]:
    after = None
    while page := review.stored.page(RowSearch(by_doubt=True, is_worded=True), BATCH_ROWS, after):
        yield from page
        after = page[-1].number


def _by_teaching(review: Review, count: int) -> Iterator[StoredRow]:
    """With each text's copies straight after it."""
    order = teaching_order(review, RowSearch(), count)
    rows = review.stored.rows(order)
    return chain.from_iterable(grouped((rows[n].sent, rows[n]) for n in order).values())


def needs_answer(row: StoredRow) -> bool:
    """An audit's rows are read like unlabelled ones, or it could not measure the reader."""
    if row.second_reader or row.status == "excluded":
        return False
    return row.status == "unread" or row.sample_place is not None
