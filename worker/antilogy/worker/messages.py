"""What crosses a queue, what a queue is, and how a request gets onto one."""

from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from pydantic import BaseModel

from antilogy.analyses.analysis import Analysis, Route
from antilogy.analyses.answering import direct_rounds, pinned_models
from antilogy.core.errors import AntilogyError, Failure, QueueFullError, Remedy, error_from
from antilogy.core.replies import ModelInfo
from antilogy.core.requests import Request
from antilogy.store.registry import Registry

T = TypeVar("T")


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
    def submit(self, direct: DirectRequest) -> Future[Outcome]:
        """Cancelling the future drops the work."""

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


def check_room(waiting: int, limit: int) -> None:
    if waiting >= limit:
        raise QueueFullError(
            "The queue is full.", Remedy("retry", "Try again shortly, or add workers.")
        )


@dataclass(frozen=True)
class Dispatcher:
    registry: Registry
    queue: Queue
    deadline_seconds: float | None = None

    def submit(
        self,
        analysis: Analysis[Any],
        route: Route,
        request: Request,
        request_id: str = "",
        owner: str = "",
    ) -> Future[Outcome]:
        model = self.registry.resolve(request.model or analysis.family, analysis.family)
        others = pinned_models(direct_rounds(analysis), model, self.registry)
        body = request.model_dump_json()
        direct = DirectRequest(
            kind=route.path,
            model=model,
            other_models=others,
            request=body,
            id=request_id,
            owner=owner,
        )
        if deadline := self.deadline_seconds:  # Just short of it, so that the reason arrives.
            direct.loading_seconds = max(deadline - 1, deadline / 2)
        return self.queue.submit(direct)
