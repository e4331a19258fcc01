"""The one thread that runs the models. Loading, tokenising and finishing stay with its callers."""

import logging
import threading
from collections.abc import Mapping
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from typing import Any

from antilogy.analyses.answering import Step
from antilogy.core.errors import AntilogyError, InferenceError, UnavailableError
from antilogy.core.logs import without_message
from antilogy.core.replies import ModelInfo
from antilogy.core.settings import Settings
from antilogy.inference.loading import Loaded, LoadedModels
from antilogy.runtime.backend import Results, finish
from antilogy.runtime.cache import Cache
from antilogy.runtime.sequences import TokenSequence
from antilogy.worker.batcher import Batcher, Done, Work
from antilogy.worker.messages import deliver

log = logging.getLogger(__name__)

WorkFuture = Future[Done | UnavailableError]

_STOPPED = "The worker has stopped. Start Antilogy again."


class BatchLoop:
    def __init__(self, models: LoadedModels, settings: Settings) -> None:
        self.models = models
        cache, deadline = Cache(size=settings.cache_bytes), settings.deadline_seconds
        self._batcher: Batcher[WorkFuture] = Batcher(cache, deadline_seconds=deadline)
        self._arrived: dict[WorkFuture, Work] = {}
        self._changed = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._work, name="antilogy-batches", daemon=True)
        self._thread.start()

    def submit(self, work: Work) -> WorkFuture:
        """Cancelling the future drops the work."""
        future: WorkFuture = Future()
        with self._changed:
            self.check_ready()
            self._arrived[future] = work
            self._changed.notify()
        return future

    def check_ready(self) -> None:
        if self._closed:
            raise UnavailableError(_STOPPED)
        self._batcher.check_ready()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        if not self._batcher.is_stuck:
            self._thread.join()

    def _work(self) -> None:
        try:
            while self._admit():
                for future, ending in self._batcher.run_cycle(self._should_pause).items():
                    deliver(future, ending)
        finally:
            with self._changed:
                self._closed = True
            for future in [*self._batcher.keys, *self._arrived]:
                deliver(future, UnavailableError(_STOPPED))

    def _should_pause(self) -> bool:
        with self._changed:
            return self._closed or any(not work.background for work in self._arrived.values())

    def _admit(self) -> bool:
        """Wait for work, and pass it to the batcher. False once closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._arrived or self._batcher.keys or self._closed)
            if self._closed:
                return False
            arrived, self._arrived = self._arrived, {}
        for future, work in arrived.items():
            self._batcher.add(future, work)
        for future in self._batcher.keys:
            if future.cancelled():
                self._batcher.drop(future)
        return True


@dataclass
class Submitter:
    """One request or chunk, as it puts its rounds through the loop."""

    loop: BatchLoop
    model: ModelInfo
    other_models: Mapping[str, ModelInfo]
    answer: Future[Any]
    """Once this is cancelled, its work is dropped, and waiting for that raises `CancelledError`."""
    id: str
    background: bool = False
    owner: str = ""
    batch: int = 0
    _loaded: dict[str | None, Loaded] = field(default_factory=dict)

    def load(self) -> dict[str | None, Loaded]:
        """Every round's model, by the name that the round gives."""
        for name, info in [(None, self.model), *self.other_models.items()]:
            if name not in self._loaded:
                self._loaded[name] = self.loop.models.get(info, self.answer.done)
        return self._loaded

    def submit(self, model: str | None, sequences: list[TokenSequence]) -> WorkFuture:
        work = Work(self.load()[model], sequences, self.id, self.background, self.owner)
        future = self.loop.submit(work)
        self.answer.add_done_callback(lambda _: future.cancel())
        return future

    def collect(self, submitted: WorkFuture) -> Results:
        if isinstance(ending := submitted.result(), UnavailableError):
            raise ending
        self.batch = max(self.batch, ending.batch)
        return ending.results

    def outputs(self, model: str | None, sequences: list[TokenSequence]) -> Results:
        return self.collect(self.submit(model, sequences))

    def run(self, step: Step) -> Any:
        loaded = self.load()[step.model]
        try:
            plan = step.make_plan(loaded.model)
            return finish(plan, self.outputs(step.model, plan.sequences))
        except (AntilogyError, CancelledError):
            raise
        except Exception as error:
            raise unexpected(error, self.id) from None


def unexpected(error: Exception, request_id: str) -> InferenceError:
    """Logs it without its message, which may quote a user's text."""
    fields = {"request_id": request_id}
    log.error(
        "A request or a chunk failed", exc_info=without_message(error), extra={"fields": fields}
    )
    return InferenceError(
        f"The worker failed on this request ({type(error).__name__}). See its log."
    )
