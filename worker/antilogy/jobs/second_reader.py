"""Leases jobs' second readings, and runs each on a thread that holds up no other work."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from antilogy.analyses.llm import Failures, Llm, LlmError, recipient
from antilogy.analyses.prompts import NAMING, Instructions, row_message, themes_to_name
from antilogy.core import threads
from antilogy.core.errors import AntilogyError, NotFoundError, UnavailableError
from antilogy.core.records import Fields
from antilogy.core.repeating import Repeating
from antilogy.core.settings import Settings
from antilogy.jobs.learning import follow_second_reader
from antilogy.jobs.second_reading import JobReading, Texts, needs_answer
from antilogy.store.jobs import Jobs
from antilogy.store.rows import BATCH_ROWS
from antilogy.store.second_readings import ReadingLease
from antilogy.worker.batch_loop import unexpected

log = logging.getLogger(__name__)

_MOST_ATTEMPTS = 5


class SecondReader:
    def __init__(self, jobs: Jobs, settings: Settings) -> None:
        self._jobs, self._settings = jobs, settings
        self._llm = Llm(settings) if settings.llm_url else None
        self._held: dict[str, tuple[ReadingLease, Future[Fields]]] = {}
        """By ticket. An error that is set on the future ends the reading."""
        self._leases = Repeating("readings", self._lease, pause=1)

    def wake(self) -> None:
        self._leases.wake()

    def close(self) -> None:
        """Readings go back, for another worker to go on with at once."""
        self._leases.stop()
        for lease, ended in list(self._held.values()):
            _end(ended)
            with suppress(AntilogyError):  # The lease lapses anyway.
                self._jobs.readings.release(lease, is_finished=False)
        if self._llm:
            self._llm.close()

    def _lease(self) -> None:
        for lease, ended in list(self._held.values()):
            if not self._jobs.readings.renew(lease):
                _end(ended)
        while claimed := self._jobs.readings.claim():
            self._held[claimed.ticket] = claimed, Future()
            threads.start(partial(self._read, *self._held[claimed.ticket]))

    def _read(self, lease: ReadingLease, ended: Future[Fields]) -> None:
        """After an outage or a fault of ours, the lease lapses, and the reading goes on."""
        try:
            for question in lease.request["questions"]:
                reading = _Reading(self._jobs, lease, question, ended)
                if obstacle := self._obstacle(lease):
                    reading.give_up(obstacle)
                elif self._llm:
                    reading.run(self._llm, self._settings.llm_concurrency)
            self._jobs.readings.release(lease, is_finished=True)
        except (NotFoundError, UnavailableError):
            pass
        except Exception as error:
            unexpected(error, lease.job)
            if lease.attempts > _MOST_ATTEMPTS:  # Even giving up has failed.
                with suppress(AntilogyError):
                    self._jobs.readings.release(lease, is_finished=True)
        finally:
            del self._held[lease.ticket]

    def _obstacle(self, lease: ReadingLease) -> str | None:
        if not dict(recipient(self._settings)).items() <= lease.request.items():
            return "A worker has another ANTILOGY_LLM_URL or ANTILOGY_LLM_MODEL than was asked for."
        if lease.attempts > _MOST_ATTEMPTS:
            return f"{_MOST_ATTEMPTS} workers in turn failed on it. Check their logs and memory."
        return None


def _end(ended: Future[Fields]) -> None:
    if not ended.done():
        ended.set_exception(NotFoundError("The second reading has been stopped."))


class _Call(NamedTuple):
    instructions: Instructions
    text: str
    store: Callable[[Fields], None]
    rows: int = 1


class _Reading:
    """One question's, from where any earlier one left off."""

    def __init__(
        self, jobs: Jobs, lease: ReadingLease, question: int, ended: Future[Fields]
    ) -> None:
        self._readings, self._lease, self._ended = jobs.readings, lease, ended
        self._reading = JobReading(jobs, lease.job, lease.owner, question)
        self._stored = jobs.readings.of(lease.job, question)
        self._rows = self._reading.rows_wanted(lease.request)
        self._themes = themes_to_name(self._reading.review().summary())
        self._left, self._failures = self._rows + len(self._themes), Failures()
        self._stored.begin(lease, self._left)

    def run(self, llm: Llm, width: int) -> None:
        try:
            self._make(self._naming_calls(), llm, width)
            for texts in self._reading.batches(self._rows):
                self._make(self._labelling_calls(texts), llm, width)
        except LlmError as error:
            self.give_up(error.detail)
        follow_second_reader(self._reading.review())
        if not self._readings.renew(self._lease):  # Its labels may have been withdrawn meanwhile.
            follow_second_reader(self._reading.review())

    def give_up(self, cause: str) -> None:
        log.warning("The second reading of job %s is given up. %s", self._lease.job, cause)
        self._stored.fail(self._lease, self._left, cause)

    def _naming_calls(self) -> Iterator[_Call]:
        for id, text in self._themes.items():
            yield _Call(NAMING, text, partial(self._stored.name, self._lease, id), rows=0)

    def _labelling_calls(self, texts: Texts) -> Iterator[_Call]:
        review = self._reading.review()
        instructions = self._reading.instructions(review)

        def store(numbers: list[int], labels: Fields) -> None:
            accepted = partial(review.accepted, labels=labels)
            self._stored.label(self._lease, numbers, review.index_entry, accepted)

        for text, numbers in texts.items():
            rows = self._stored.rows(numbers[:BATCH_ROWS]).values()
            if any(map(needs_answer, rows)):  # A reviewer may have left it out meanwhile.
                yield _Call(instructions, row_message(text), partial(store, numbers))

    def _make(self, calls: Iterator[_Call], llm: Llm, width: int) -> None:
        """Only `width` are asked for at once, so that readings take turns at the server."""
        meter = partial(self._stored.meter, self._lease)
        pending: dict[Future[Fields], _Call] = {}
        try:
            while True:
                for call in islice(calls, width - len(pending)):
                    meter(rows=call.rows)
                    pending[llm.ask(call.instructions, call.text, meter)] = call
                if not pending:
                    return
                done, _ = wait([self._ended, *pending], return_when=FIRST_COMPLETED)
                if self._ended.done():
                    self._ended.result()
                for future in sorted(done, key=lambda future: future.exception() is not None):
                    self._settle(pending.pop(future), future)
        finally:
            for future in pending:
                future.cancel()

    def _settle(self, call: _Call, future: Future[Fields]) -> None:
        try:
            call.store(future.result())
            self._failures.clear()
        except LlmError as error:
            self._failures.add(error)
            self._stored.fail(self._lease, 1, error.detail)
        self._left -= 1
