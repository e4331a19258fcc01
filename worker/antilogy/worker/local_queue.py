"""The queue for one process: a thread that runs the batch loop."""

import threading
from collections import deque
from concurrent.futures import Future

from antilogy.core.errors import UnavailableError
from antilogy.worker.batcher import MOST_TASKS, Batcher
from antilogy.worker.messages import Outcome, Task, check_room, deliver

_STOPPED = "The worker has stopped. Start Antilogy again."


class LocalQueue:
    def __init__(self, batcher: Batcher[Future[Outcome]], *, limit: int) -> None:
        self._batcher, self._limit = batcher, limit
        self._waiting: deque[tuple[Future[Outcome], Task]] = deque()
        self._changed = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._work, name="antilogy-worker", daemon=True)
        self._thread.start()

    def submit(self, task: Task) -> Future[Outcome]:
        future: Future[Outcome] = Future()
        with self._changed:
            self.check_ready()
            check_room(sum(not each.cancelled() for each, _ in self._waiting), self._limit)
            self._waiting.append((future, task))
            self._changed.notify()
        return future

    def check_ready(self) -> None:
        if self._closed:
            raise UnavailableError(_STOPPED)
        if self._batcher.is_stuck:
            raise UnavailableError("The model is not responding. Restart Antilogy if this lasts.")

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        if not self._batcher.is_stuck:
            self._thread.join()

    def _work(self) -> None:
        try:
            while self._admit():
                for future, outcome in self._batcher.run_round().items():
                    deliver(future, outcome)
        finally:
            with self._changed:
                self._closed = True
            for future in [*self._batcher.keys, *(future for future, _ in self._waiting)]:
                deliver(future, Outcome.failure(UnavailableError(_STOPPED)))

    def _admit(self) -> bool:
        """Wait for work, and pass the batcher as much as it has room for. False once closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._batcher.keys or self._closed)
            if self._closed:
                return False
            room = min(MOST_TASKS - len(self._batcher.keys), len(self._waiting))
            admitted = [self._waiting.popleft() for _ in range(room)]
        for future, task in admitted:
            if not future.cancelled():
                self._batcher.add(future, task)
        for future in self._batcher.keys:
            if future.cancelled():
                self._batcher.drop(future)
        return True
