"""Leases jobs' chunks from the database, and puts them through this process's batch loop."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack
from functools import partial
from typing import Any

from antilogy.analyses.answering import Step, round_step
from antilogy.analyses.questions import options_of_each
from antilogy.analyses.registry import analysis_named
from antilogy.core import fast_json
from antilogy.core.disk import temporary_folder
from antilogy.core.errors import (
    AntilogyError,
    Failure,
    InferenceError,
    InvalidInputError,
    NotFoundError,
    TooLargeError,
    error_from,
)
from antilogy.core.limits import check_in_job
from antilogy.core.records import FIRST_ROUND, Fields
from antilogy.core.repeating import Repeating
from antilogy.core.settings import Settings
from antilogy.core.validation import validated
from antilogy.jobs import parts
from antilogy.jobs.concluding import answers_of, conclude
from antilogy.jobs.pacing import Pace
from antilogy.jobs.second_reader import SecondReader
from antilogy.jobs.submission import chunked, spooled
from antilogy.jobs.waiting import WaitingJobs
from antilogy.store.chunks import LEASE_SECONDS, Chunks, Lease
from antilogy.store.jobs import Jobs
from antilogy.text.language import Languages
from antilogy.worker.batch_loop import BatchLoop, Submitter

MOST_ATTEMPTS = 5
_CHUNKS_AT_ONCE = 2  # One is read or written while the other is in the batch loop.
_RETRY_SECONDS = 3
_ABANDONED = InferenceError(
    f"{MOST_ATTEMPTS} workers in turn failed on this part of the job. Check their logs and memory."
)


class JobRunner:
    def __init__(self, loop: BatchLoop, jobs: Jobs, chunks: Chunks, settings: Settings) -> None:
        self._loop, self._jobs, self._chunks, self._settings = loop, jobs, chunks, settings
        self._held: dict[Lease, Future[Any]] = {}
        """Cancelling a lease's future stops the work on it."""
        self._unreturned = deque[Lease]()
        """Those that an outage interrupted. Until they go back, it counts against their rows."""
        self._paces: dict[tuple[str, str, str], Pace] = defaultdict(Pace)
        self._claiming = threading.Lock()
        self._closing = False
        self._waiting = WaitingJobs(loop.models, chunks, self.wake)
        self._reader = SecondReader(jobs, settings)
        self._workers = [Repeating("chunks", self._next, pause=0.5) for _ in range(_CHUNKS_AT_ONCE)]
        self._upkeep = [
            Repeating("leases", self._renew, pause=LEASE_SECONDS / 5),
            Repeating("expiry", jobs.sweep, pause=60),
            Repeating("leftovers", chunks.sweep, pause=60),
            Repeating("frozen", chunks.end_frozen_workers, pause=5),
        ]

    def wake(self) -> None:
        for worker in self._workers:
            worker.wake()
        self._reader.wake()

    def close(self) -> None:
        """Leased chunks go back, for another worker to take at once."""
        self._closing = True
        for future in list(self._held.values()):
            future.cancel()
        for thread in self._workers + self._upkeep:
            thread.stop()
        self._reader.close()

    def _next(self) -> bool:
        with ExitStack() as claiming:
            claiming.enter_context(self._claiming)
            self._return_chunks()
            self._loop.check_ready()
            held = list(self._held)
            if self._closing or not (lease := self._chunks.claim(held, self._waiting.ids)):
                return False
            if self._waiting.set_aside(lease):
                return True
            self._held[lease] = Future()
            # One that has failed twice may be crashing workers, so nothing is claimed beside it.
            if lease.attempts <= 2:
                claiming.close()
            try:
                with temporary_folder().writing():
                    self._attempt(lease)
            except AntilogyError:  # Not the chunk's fault. Later, or on another worker, it may do.
                self._unreturned.append(lease)
                raise
            finally:
                self._held.pop(lease).cancel()
        return True

    def _return_chunks(self) -> None:
        while self._unreturned:
            self._chunks.release(self._unreturned[0], delay=_RETRY_SECONDS)
            self._unreturned.popleft()

    def _attempt(self, lease: Lease) -> None:
        try:
            if self._closing:
                raise CancelledError
            if lease.part_of is not None:
                self._answer_part(lease)
            elif lease.size:
                self._answer(lease)
            elif lease.attempts > MOST_ATTEMPTS:
                self._chunks.fail(lease, _ABANDONED)
            else:
                self._close_round(lease)
        except parts.SplitError as split:
            with spooled(split.parts(lease.question)) as inputs:
                self._chunks.split(lease, inputs)
            self.wake()
        except (CancelledError, NotFoundError):
            self._chunks.release(lease)
        except InvalidInputError as error:  # Trying again would give the same.
            self._chunks.fail(lease, error)

    def _submitter(self, lease: Lease) -> Submitter:
        work = (lease.spec.model, lease.spec.other_models, self._held[lease], lease.job)
        if lease.part_of is not None or len(lease.input) < parts.LONG_CHUNK_CHARACTERS:
            return Submitter(self._loop, *work, background=True)
        known = parts.results_of(self._chunks.outputs_of_parts(lease))
        return parts.LongChunkSubmitter(self._loop, *work, background=True, known=known)

    def _answer_part(self, lease: Lease) -> None:
        if lease.attempts > MOST_ATTEMPTS:
            output = parts.fail_part(lease.input, _ABANDONED)
        else:
            output = parts.answer_part(lease.input, self._submitter(lease))
        self._chunks.finish_part(lease, output)

    def _answer(self, lease: Lease) -> None:
        spec = lease.spec
        if lease.attempts > MOST_ATTEMPTS:
            rows = [failure(_ABANDONED)] * lease.size
        else:
            submitter = self._submitter(lease)
            slices = partial(
                self._paces[spec.task, lease.round, spec.model.digest].slices,
                advance=lambda share: self._chunks.advance(lease, int(share * lease.size)),
            )
            languages = submitter.load()[None].languages
            rows = answer_chunk(lease, submitter.run, slices, languages, self._settings)
        failed = sum("error" in row for row in rows)
        self._chunks.finish(lease, fast_json.dumps(rows), failed=failed)

    def _close_round(self, lease: Lease) -> None:
        answers = answers_of(self._jobs, lease.job, lease.spec)
        # A later round's row is not one of the user's, so its error has no place in the result.
        for question in answers if lease.round != FIRST_ROUND else ():
            for row in question.of_round(lease.round):
                if error := row.result.get("error"):
                    return self._chunks.fail(lease, error_from(Failure(**error)))
        begun = self._chunks.rounds_begun(lease.job)
        rounds = analysis_named(lease.spec.task).rounds
        if not (round := next((round for round in rounds if round.name not in begun), None)):
            languages = self._loop.models.get(lease.spec.model, self._held[lease].done).languages
            summary, digests = conclude(self._jobs, lease.job, lease.spec, languages)
            self._chunks.succeed(lease, summary, digests)
            return self._reader.wake()
        questions = [((row, None) for row in round.json_rows(question)) for question in answers]
        with spooled(chunked(questions)) as inputs:
            self._chunks.start_round(lease, round.name, inputs)
        return self.wake()

    def _renew(self) -> None:
        self._loop.check_ready()  # A worker that hangs lets its chunks go to others.
        held = self._held.copy()
        wanted = self._chunks.renew([lease.key for lease in held])
        for lease, future in held.items():
            if lease.key not in wanted:
                future.cancel()


def answer_chunk(
    lease: Lease,
    run: Callable[[Step], list[Fields]],
    slices: Callable[[Mapping[int, int]], Iterable[list[int]]],
    languages: Languages,
    settings: Settings,
) -> list[Fields]:
    """Whatever is wrong with a row stays that row's error."""
    analysis, is_first = analysis_named(lease.spec.task), lease.round == FIRST_ROUND
    (round,) = (round for round in analysis.rounds if round.name == lease.round)
    of_each = options_of_each(lease.spec.options, lease.spec.provenance.questions)
    options = analysis.options(**of_each[lease.question])

    def answer(rows: list[Any]) -> list[Fields]:
        """Rows on which the model fails are found by halving."""
        try:
            return run(round_step(round, options, rows))
        except (InferenceError, InvalidInputError, TooLargeError) as error:
            half = len(rows) // 2
            return answer(rows[:half]) + answer(rows[half:]) if half else [failure(error)]

    def parsed(row: Any) -> Any:
        if not is_first:
            return round.adapter.validate_python(row)
        check_in_job(analysis.row, analysis.row.fields_of(row), settings)
        return validated(analysis.row, row)

    sent = [row for row, _ in fast_json.loads(lease.input)["entries"]]
    results, valid = {}, {}
    for index, row in enumerate(sent):
        try:
            valid[index] = parsed(row)
        except AntilogyError as error:
            results[index] = failure(error)
    for indexes in slices({index: len(str(sent[index])) + 1 for index in valid}):
        results.update(zip(indexes, answer([valid[index] for index in indexes]), strict=True))
    if is_first:
        for index, warnings in zip(valid, languages.warnings_of_each(valid.values()), strict=True):
            if warnings:
                results[index]["warnings"] = warnings
    return [results[index] for index in range(len(sent))]


def failure(error: AntilogyError) -> Fields:
    return {"error": error.failure.model_dump(exclude_defaults=True)}
