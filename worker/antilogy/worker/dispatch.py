"""Puts a request on a queue, as a task for one version of a model."""

from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from antilogy.core.requests import Request
from antilogy.inference.tasks import Kind
from antilogy.store.registry import Registry
from antilogy.worker.messages import Outcome, Queue, Task


@dataclass(frozen=True)
class Dispatcher:
    registry: Registry
    queue: Queue

    def submit(self, kind: Kind[Any], request: Request, request_id: str = "") -> Future[Outcome]:
        """The version is settled here, so one request uses one version throughout."""
        model = self.registry.resolve(request.model or kind.method, kind.method)
        task = Task(kind=kind.name, model=model, request=request.model_dump_json(), id=request_id)
        return self.queue.submit(task)
