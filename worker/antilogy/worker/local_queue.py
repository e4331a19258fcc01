"""The queue for one process: a thread that runs the batch loop."""

import threading
from collections import deque
from concurrent.futures import Future

from antilogy.core.errors import UnavailableError
from antilogy.worker.batcher import Batcher
from antilogy.worker.messages import Outcome, Task, check_room, deliver

_STOPPED = "The worker has stopped. Start Antilogy again."

_Entry = tuple[Future[Outcome], Task]


class LocalQueue:
    def __init__(self, batcher: Batcher[Future[Outcome]], *, limit: int) -> None:
        self._batcher, self._limit = batcher, limit
        self._direct: deque[_Entry] = deque()
        self._background: deque[_Entry] = deque()
        self._changed = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._work, name="antilogy-worker", daemon=True)
        self._thread.start()

    def submit(self, task: Task) -> Future[Outcome]:
        future: Future[Outcome] = Future()
        with self._changed:
            self.check_ready()
            if not task.background:
                check_room(self.depth(), self._limit)
            (self._background if task.background else self._direct).append((future, task))
            self._changed.notify_all()
        return future

    def depth(self) -> int:
        with self._changed:
            return sum(not future.cancelled() for future, _ in self._direct)

    def wait_until_taken(self, timeout: float) -> bool:
        """Whether every direct request has gone into the batch loop."""
        with self._changed:
            return self._changed.wait_for(lambda: not self._direct, timeout)

    def check_ready(self) -> None:
        if self._closed:
            raise UnavailableError(_STOPPED)
        self._batcher.check_ready()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        if not self._batcher.is_stuck:
            self._thread.join()

    def _work(self) -> None:
        try:
            while self._admit():
                for future, outcome in self._batcher.run_round(self._is_wanted).items():
                    deliver(future, outcome)
        finally:
            with self._changed:
                self._closed = True
            waiting = [future for future, _ in (*self._direct, *self._background)]
            for future in [*self._batcher.keys, *waiting]:
                deliver(future, Outcome.failure(UnavailableError(_STOPPED)))

    def _is_wanted(self) -> bool:
        return bool(self._direct) or self._closed

    def _admit(self) -> bool:
        """Wait for work, and pass the batcher as much as it has room for. False once closed."""
        with self._changed:
            self._changed.wait_for(
                lambda: self._direct or self._background or self._batcher.keys or self._closed
            )
            if self._closed:
                return False
            admitted = [
                line.popleft()
                for line, background in ((self._direct, False), (self._background, True))
                for _ in range(min(len(line), self._batcher.room(background=background)))
            ]
            self._changed.notify_all()
        for future, task in admitted:
            if not future.cancelled():
                self._batcher.add(future, task)
        for future in self._batcher.keys:
            if future.cancelled():
                self._batcher.drop(future)
        return True
