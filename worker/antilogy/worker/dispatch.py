"""Puts requests on whichever queue the settings choose."""

from concurrent.futures import Future
from typing import Any

from antilogy.core.requests import Request
from antilogy.core.settings import Settings
from antilogy.inference.library import Library
from antilogy.inference.tasks import Kind
from antilogy.worker.batcher import Batcher
from antilogy.worker.local_queue import LocalQueue
from antilogy.worker.messages import Outcome, Queue, Task
from antilogy.worker.redis_queue import RedisQueue


class Dispatcher:
    def __init__(self, settings: Settings, *, preload: bool) -> None:
        """Without `preload`, an in-process model loads when it is first asked for."""
        self._library = Library(settings.checkpoints)
        self.queue: Queue
        if settings.redis_url:
            self.queue = RedisQueue(
                settings.redis_url,
                limit=settings.queue_limit,
                deadline_seconds=settings.deadline_seconds,
            )
        else:
            batcher: Batcher[Future[Outcome]] = Batcher(self._library, settings)
            if preload:
                batcher.load_all()
            self.queue = LocalQueue(batcher, limit=settings.queue_limit)

    def submit(self, kind: Kind[Any], request: Request) -> Future[Outcome]:
        """The version is settled here, so one request uses one version throughout."""
        model = self._library.resolve(request.model, kind.method)
        return self.queue.submit(
            Task(kind=kind.name, model=model, request=request.model_dump_json())
        )
