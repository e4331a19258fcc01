"""What crosses a queue, what a queue is, and how a request gets onto one."""

from collections.abc import Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeVar

from pydantic import BaseModel

from antilogy.analyses.analysis import Analysis, Route
from antilogy.analyses.answering import direct_rounds, pinned_models
from antilogy.core.errors import AntilogyError, Failure, QueueFullError, Remedy, error_from
from antilogy.core.replies import ModelInfo
from antilogy.core.requests import Request
from antilogy.store.registry import Registry

T = TypeVar("T")

FULL = QueueFullError("The queue is full.", Remedy("retry", "Try again shortly, or add workers."))


class DirectRequest(BaseModel):
    """A request that its caller waits for, with the version of each model settled."""

    kind: str
    """Its route."""
    model: ModelInfo
    other_models: dict[str, ModelInfo] = {}
    request: str
    """As JSON."""
    id: str = ""
    """The request's, for the log."""
    owner: str = ""
    loading_seconds: float | None = None
    """How long its caller will wait for a model to be fetched and built, if not for ever."""


class Outcome(BaseModel):
    body: str = ""
    """The reply as JSON."""
    error: Failure | None = None
    seconds: float = 0
    """From the worker's taking the request to its answer."""
    batch: int = 0
    """The most requests that it shared a cycle with, itself included."""

    @classmethod
    def failure(cls, error: AntilogyError) -> "Outcome":
        return cls(error=error.failure)

    def reply(self) -> str:
        if self.error:
            raise error_from(self.error)
        return self.body


class Queue(Protocol):
    def submit_all(self, directs: Sequence[DirectRequest]) -> list[Future[Outcome]]:
        """A refusal is an outcome too. Cancelling a future drops its work."""

    def check_ready(self) -> None:
        """Raise `UnavailableError`, with the reason, unless a worker can answer now."""

    def depth(self) -> int:
        """How many direct requests wait for a worker."""

    def workers(self) -> int:
        """How many can answer now."""

    def close(self) -> None: ...


def deliver(future: Future[T], outcome: T) -> None:
    with suppress(InvalidStateError):  # Its caller has given up.
        future.set_result(outcome)


def refused(error: AntilogyError) -> Future[Outcome]:
    future: Future[Outcome] = Future()
    future.set_result(Outcome.failure(error))
    return future


class Call(NamedTuple):
    analysis: Analysis[Any]
    route: Route
    request: Request
    id: str = ""
    owner: str = ""


@dataclass(frozen=True)
class Dispatcher:
    registry: Registry
    queue: Queue
    deadline_seconds: float | None = None

    def submit_all(self, calls: Sequence[Call]) -> list[Future[Outcome]]:
        """Calls that come together share their look-ups, and their trip to the queue."""
        settled: dict[tuple[str, str | None], DirectRequest | AntilogyError] = {}
        directs: list[DirectRequest | AntilogyError] = []
        for call in calls:
            if (key := (call.route.path, call.request.model)) not in settled:
                settled[key] = self._with_models(call)
            if isinstance(direct := settled[key], DirectRequest):
                own = {
                    "request": call.request.model_dump_json(),
                    "id": call.id,
                    "owner": call.owner,
                }
                direct = direct.model_copy(update=own)
            directs.append(direct)
        futures = iter(self.queue.submit_all([d for d in directs if isinstance(d, DirectRequest)]))
        return [refused(d) if isinstance(d, AntilogyError) else next(futures) for d in directs]

    def _with_models(self, call: Call) -> DirectRequest | AntilogyError:
        family = call.analysis.family
        try:
            model = self.registry.resolve(call.request.model or family, family)
            others = pinned_models(direct_rounds(call.analysis), model, self.registry)
        except AntilogyError as error:
            return error
        direct = DirectRequest(kind=call.route.path, model=model, other_models=others, request="")
        if deadline := self.deadline_seconds:  # Just short of it, so that the reason arrives.
            direct.loading_seconds = max(deadline - 1, deadline / 2)
        return direct
