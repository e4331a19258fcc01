"""The queue for one process. Each direct request has a thread, and a few dozen go on at once."""

import threading
import time
from concurrent.futures import CancelledError, Future
from functools import partial

from antilogy.analyses import registry
from antilogy.analyses.answering import answer_directly
from antilogy.core import threads
from antilogy.core.errors import AntilogyError, Remedy, UnavailableError
from antilogy.inference.loading import Loaded
from antilogy.worker.batch_loop import BatchLoop, Submitter, unexpected
from antilogy.worker.messages import DirectRequest, Outcome, check_room, deliver

MOST_REQUESTS = 64
_MOST_WAITING = 4 * MOST_REQUESTS  # For a model. Any more stay on Redis, where the API counts them.


class LocalQueue:
    def __init__(self, loop: BatchLoop, *, limit: int) -> None:
        self._loop, self._limit = loop, limit
        self._slots = threading.Semaphore(MOST_REQUESTS)
        self._unstarted: set[Future[Outcome]] = set()
        """Those that wait for a model or a slot."""
        self._lock = threading.Lock()

    def submit(self, direct: DirectRequest) -> Future[Outcome]:
        self.check_ready()
        future: Future[Outcome] = Future()
        with self._lock:
            check_room(self.depth(), self._limit)
            self._unstarted.add(future)
        future.add_done_callback(self._unstarted.discard)
        try:
            threads.start(partial(self._work, direct, future))
        except RuntimeError:
            future.cancel()
            raise UnavailableError("The worker can start no more threads. Try again.") from None
        return future

    def depth(self) -> int:
        return len(self._unstarted)

    def workers(self) -> int:
        self.check_ready()
        return 1

    def wait_for_room(self, timeout: float) -> bool:
        """Whether one more request could start at once, if its model is loaded."""
        if self.depth() >= _MOST_WAITING:
            time.sleep(timeout)
            return False
        if has_room := self._slots.acquire(timeout=timeout):
            self._slots.release()
        return has_room

    def check_ready(self) -> None:
        self._loop.check_ready()

    def close(self) -> None:
        self._loop.close()

    def _work(self, direct: DirectRequest, future: Future[Outcome]) -> None:
        try:
            outcome = self._answer(direct, future)
        except CancelledError:
            return
        except AntilogyError as error:
            outcome = Outcome.failure(error)
        except Exception as error:
            outcome = Outcome.failure(unexpected(error, direct.id))
        deliver(future, outcome)

    def _answer(self, direct: DirectRequest, future: Future[Outcome]) -> Outcome:
        if not (found := registry.routes().get(direct.kind)):
            raise UnavailableError("The worker is older than the API. Upgrade it.")
        analysis, route = found
        submitter = Submitter(
            self._loop, direct.model, direct.other_models, future, direct.id, owner=direct.owner
        )
        loaded = self._load(submitter, direct, future)  # Others can use the slots meanwhile.
        with self._slots:
            self._unstarted.discard(future)
            if future.done():
                raise CancelledError
            started = time.monotonic()
            request = route.request.model_validate_json(direct.request)
            model = direct.model.model_copy(update={"precision": loaded.precision})
            reply = answer_directly(analysis, route, request, model, submitter.run)
            reply.warnings += loaded.languages.warnings(request)
            seconds = time.monotonic() - started
            return Outcome(body=reply.model_dump_json(), seconds=seconds, batch=submitter.batch)

    def _load(self, submitter: Submitter, direct: DirectRequest, future: Future[Outcome]) -> Loaded:
        """A caller that cannot wait is told to come back, while the build carries on."""
        models = (direct.model, *direct.other_models.values())
        missing = [model.name for model in models if not self._loop.models.has(model)]
        if not missing or direct.loading_seconds is None:
            return submitter.load()[None]
        later = UnavailableError(
            f"{missing[0]} is still being fetched and built.",
            Remedy("retry", "Try again shortly, use /jobs, or name it in ANTILOGY_PRELOAD."),
        )
        timer = threading.Timer(direct.loading_seconds, deliver, (future, Outcome.failure(later)))
        timer.daemon = True
        timer.start()
        try:
            return submitter.load()[None]
        finally:
            timer.cancel()
