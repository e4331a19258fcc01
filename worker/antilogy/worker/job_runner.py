"""Leases jobs' chunks from the database, and puts them through this process's batch loop."""

import json
import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, suppress
from functools import partial

from antilogy.core.errors import AntilogyError, InferenceError, NotFoundError, UnavailableError
from antilogy.core.limits import Limits
from antilogy.core.repeating import Repeating
from antilogy.core.replies import Reply
from antilogy.core.requests import Request
from antilogy.inference.loaded_models import LoadedModels
from antilogy.jobs.answering import answer_chunk, failure
from antilogy.jobs.kinds import JOB_KINDS
from antilogy.jobs.results import Results
from antilogy.store.chunks import LEASE_SECONDS, Chunks, Key, Lease
from antilogy.store.jobs import Jobs
from antilogy.worker.local_queue import LocalQueue
from antilogy.worker.messages import Outcome, Task

MOST_ATTEMPTS = 5
_IN_HAND = 2  # One is read or written while the other is in the batch loop.
_RETRY_SECONDS = 3
_ABANDONED = InferenceError(
    f"{MOST_ATTEMPTS} workers in turn failed on this part of the job. Check their logs and memory."
)


class JobRunner:
    def __init__(
        self, queue: LocalQueue, models: LoadedModels, jobs: Jobs, chunks: Chunks, limits: Limits
    ) -> None:
        self._queue, self._jobs, self._chunks, self._limits = queue, jobs, chunks, limits
        self._models = models
        self._held: dict[Key, list[Future[Outcome]]] = {}
        self._claiming = threading.Lock()
        self._closing = False
        self._hands = [Repeating("chunks", self._next, pause=0.5) for _ in range(_IN_HAND)]
        self._keepers = [
            Repeating("leases", self._renew, pause=LEASE_SECONDS / 5),
            Repeating("expiry", jobs.sweep, pause=60),
        ]

    def wake(self) -> None:
        for hand in self._hands:
            hand.wake()

    def close(self) -> None:
        """What is in hand goes back, for another worker to take at once."""
        self._closing = True
        self._cancel(set(self._held))
        for each in self._hands + self._keepers:
            each.stop()

    def _next(self) -> bool:
        with ExitStack() as claiming:
            claiming.enter_context(self._claiming)
            self._queue.check_ready()
            if self._closing or (lease := self._chunks.claim()) is None:
                return False
            if lease.attempts <= 2:  # Otherwise it may be what kills workers, and goes on alone.
                claiming.close()
            self._held[lease.key] = []
            try:
                self._attempt(lease)
            finally:
                self._cancel({lease.key})
                del self._held[lease.key]
        return True

    def _attempt(self, lease: Lease) -> None:
        try:
            if lease.size:
                self._answer(lease)
            elif lease.attempts > MOST_ATTEMPTS:
                self._chunks.fail(lease, _ABANDONED)
            else:
                results = Results(lease.spec, partial(self._jobs.chunks, lease.job))
                self._chunks.succeed(lease, results.summarise())
        except (CancelledError, NotFoundError):
            self._chunks.release(lease)
        except AntilogyError:  # Not the chunk's fault. Later, or on another worker, it may do.
            with suppress(UnavailableError):
                self._chunks.release(lease, delay=_RETRY_SECONDS)
            raise

    def _answer(self, lease: Lease) -> None:
        if lease.attempts > MOST_ATTEMPTS:
            rows = [failure(_ABANDONED)] * lease.size
        else:
            self._models.get(lease.spec.model)  # Here, where it holds up no direct request.
            rows = answer_chunk(lease.spec, lease.input, partial(self._ask, lease), self._limits)
        self._chunks.finish(lease, json.dumps(rows), failed=sum("error" in row for row in rows))

    def _ask(self, lease: Lease, requests: Sequence[Request]) -> list[Reply | InferenceError]:
        kind = JOB_KINDS[lease.spec.task].kind
        task = partial(Task, kind=kind.name, model=lease.spec.model, id=lease.job, background=True)
        futures = [self._queue.submit(task(request=each.model_dump_json())) for each in requests]
        self._held[lease.key] = futures
        if self._closing:
            raise CancelledError
        replies: list[Reply | InferenceError] = []
        for future in futures:
            try:
                replies.append(kind.reply.model_validate_json(future.result().reply()))
            except InferenceError as error:
                replies.append(error)
        return replies

    def _renew(self) -> None:
        self._queue.check_ready()  # A worker that hangs lets its chunks go to others.
        held = set(self._held)
        self._cancel(held - self._chunks.renew(held))

    def _cancel(self, keys: set[Key]) -> None:
        for key in keys:
            for future in self._held.get(key, ()):
                future.cancel()
