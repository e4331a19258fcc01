"""Puts a request on a queue, as a task with its models settled."""

from concurrent.futures import Future
from dataclasses import dataclass

from antilogy.analyses.analysis import Analysis, Route
from antilogy.analyses.answering import pinned_models
from antilogy.core.requests import Request
from antilogy.store.registry import Registry
from antilogy.worker.messages import Outcome, Queue, Task


@dataclass(frozen=True)
class Dispatcher:
    registry: Registry
    queue: Queue

    def submit(
        self, analysis: Analysis, route: Route, request: Request, request_id: str = ""
    ) -> Future[Outcome]:
        model, others = pinned_models(analysis, request.model, self.registry.resolve)
        body = request.model_dump_json()
        task = Task(kind=route.path, model=model, other_models=others, request=body, id=request_id)
        return self.queue.submit(task)
