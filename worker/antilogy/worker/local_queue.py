"""The queue for one process. A few dozen direct requests go on at once.

None holds a thread while a model works. A route's small requests take turns on one thread, which
costs far less than switching among many. A large one has its own, so that it holds up no other.
"""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from time import monotonic
from typing import Any, NamedTuple

from antilogy.analyses import registry
from antilogy.analyses.answering import Step, answer_directly
from antilogy.core.errors import AntilogyError, Remedy, UnavailableError
from antilogy.core.replies import Reply
from antilogy.core.threads import Line
from antilogy.runtime.backend import finish
from antilogy.worker.batch_loop import BatchLoop, Submitter, unexpected
from antilogy.worker.messages import FULL, DirectRequest, Outcome, deliver, refused

MOST_REQUESTS = 64
_MOST_WAITING = 4 * MOST_REQUESTS  # For a model. Any more stay on Redis, where the API counts them.
_SMALL_CHARACTERS = 2000
_NO_THREAD = UnavailableError("The worker can start no more threads. Try again.")

_Answering = Generator[Future[Any], None, Outcome]
"""A request's work. It yields whatever it has to wait for."""


class LocalQueue:
    def __init__(self, loop: BatchLoop, *, limit: int) -> None:
        self._loop, self._limit = loop, limit
        self._routes = registry.routes()
        self._lines: dict[str, Line] = defaultdict(Line)
        self._unstarted: set[Future[Outcome]] = set()
        """Those that wait for a model or a slot."""
        self._slots = _Slots(MOST_REQUESTS)
        self._lock = threading.Lock()

    def submit_all(self, directs: Sequence[DirectRequest]) -> list[Future[Outcome]]:
        return list(map(self.submit, directs))

    def submit(self, direct: DirectRequest) -> Future[Outcome]:
        try:
            self.check_ready()
        except UnavailableError as error:
            return refused(error)
        if direct.kind not in self._routes:
            return refused(UnavailableError("The worker is older than the API. Upgrade it."))
        models = (direct.model, *direct.other_models.values())
        missing = [model.name for model in models if not self._loop.models.has(model)]
        is_small = len(direct.request) <= _SMALL_CHARACTERS and not missing
        future: Future[Outcome] = Future()
        with self._lock:
            if self.depth() >= self._limit:
                return refused(FULL)
            self._unstarted.add(future)
            line = self._lines[direct.kind] if is_small else Line()
        future.add_done_callback(self._unstarted.discard)
        _Request(self._answer(direct, future, missing), line, future, direct.id).resume()
        return future

    def depth(self) -> int:
        return len(self._unstarted)

    def workers(self) -> int:
        self.check_ready()
        return 1

    def wait_for_room(self, timeout: float) -> bool:
        """Whether one more request could start at once, if its model is loaded."""
        return self._slots.wait(lambda: self.depth() < _MOST_WAITING, timeout)

    def check_ready(self) -> None:
        self._loop.check_ready()

    def close(self) -> None:
        self._loop.close()

    def _answer(
        self, direct: DirectRequest, future: Future[Outcome], missing: list[str]
    ) -> _Answering:
        analysis, route = self._routes[direct.kind]
        submitter = Submitter(
            self._loop, direct.model, direct.other_models, future, direct.id, owner=direct.owner
        )
        with _loading(missing, direct.loading_seconds, future):  # Others use the slots meanwhile.
            loaded = submitter.load()
        try:
            if turn := self._slots.take():
                yield turn
            self._unstarted.discard(future)
            if future.done():
                raise CancelledError
            started = monotonic()
            request = route.request.model_validate_json(direct.request)
            model = direct.model.model_copy(update={"precision": loaded[None].precision})
            reply = yield from _run(answer_directly(analysis, route, request, model), submitter)
            reply.warnings += loaded[None].languages.warnings(request)
            seconds = monotonic() - started
            return Outcome(body=reply.model_dump_json(), seconds=seconds, batch=submitter.batch)
        finally:
            self._slots.give_back()


def _run(
    steps: Generator[Step, Any, Reply], submitter: Submitter
) -> Generator[Future[Any], None, Reply]:
    result = None
    while True:
        try:
            step = steps.send(result)
        except StopIteration as end:
            reply: Reply = end.value
            return reply
        plan = step.make_plan(submitter.load()[step.model].model)
        yield (submitted := submitter.submit(step.model, plan.sequences))
        result = finish(plan, submitter.collect(submitted))


@contextmanager
def _loading(missing: list[str], seconds: float | None, future: Future[Outcome]) -> Iterator[None]:
    """A caller that cannot wait is told to come back, while the build carries on."""
    if not missing or seconds is None:
        yield
        return
    later = UnavailableError(
        f"{missing[0]} is still being fetched and built.",
        Remedy("retry", "Try again shortly, use /jobs, or name it in ANTILOGY_PRELOAD."),
    )
    timer = threading.Timer(seconds, deliver, (future, Outcome.failure(later)))
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


class _Request(NamedTuple):
    answering: _Answering
    line: Line
    future: Future[Outcome]
    id: str

    def resume(self, _: object = None) -> None:
        try:
            self.line.add(self._advance)
        except RuntimeError:
            self.answering.close()
            deliver(self.future, Outcome.failure(_NO_THREAD))

    def _advance(self) -> None:
        try:
            return next(self.answering).add_done_callback(self.resume)
        except StopIteration as end:
            outcome = end.value
        except CancelledError:
            return None
        except AntilogyError as error:
            outcome = Outcome.failure(error)
        except Exception as error:
            outcome = Outcome.failure(unexpected(error, self.id))
        return deliver(self.future, outcome)


class _Slots:
    """A semaphore that is waited for without a thread, in order of arrival."""

    def __init__(self, count: int) -> None:
        self._free, self._turns = count, deque[Future[None]]()
        self._changed = threading.Condition()

    def take(self) -> Future[None] | None:
        """None if there is one now."""
        with self._changed:
            if self._free:
                self._free -= 1
                return None
            self._turns.append(turn := Future[None]())
            return turn

    def give_back(self) -> None:
        with self._changed:
            if not self._turns:
                self._free += 1
                return self._changed.notify()
            turn = self._turns.popleft()
        return turn.set_result(None)

    def wait(self, is_wanted: Callable[[], bool], timeout: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: self._free > 0 and is_wanted(), timeout)
