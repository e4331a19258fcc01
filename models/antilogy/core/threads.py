"""Makes short calls on threads that are used again, since a new one is slow to warm up.

The standard executors would keep the process alive while a backend hangs or a model is built.
"""

from collections import deque
from collections.abc import Callable
from queue import Empty, SimpleQueue
from threading import Lock, Semaphore, Thread

_IDLE_SECONDS = 1
_calls: SimpleQueue[Callable[[], object]] = SimpleQueue()
_idle = Semaphore(0)


def start(call: Callable[[], object]) -> None:
    """It never waits behind another call. Raises `RuntimeError` if no more threads can start."""
    if not _idle.acquire(blocking=False):
        Thread(target=_serve, name="antilogy-calls", daemon=True).start()
    _calls.put(call)


class Line:
    """Makes its calls in order, and holds a thread only while it has some. None may raise."""

    def __init__(self) -> None:
        self._calls = deque[Callable[[], object]]()
        self._lock, self._has_thread = Lock(), False

    def add(self, call: Callable[[], object]) -> None:
        """Raises `RuntimeError` as `start` does."""
        with self._lock:
            if not self._has_thread:
                start(self._drain)
                self._has_thread = True
            self._calls.append(call)

    def _drain(self) -> None:
        while True:
            with self._lock:
                if not self._calls:
                    self._has_thread = False
                    return
            self._calls.popleft()()


def _serve() -> None:
    while True:
        try:
            call = _calls.get(timeout=_IDLE_SECONDS)
        except Empty:
            if _idle.acquire(blocking=False):  # Otherwise a call is on its way.
                return
        else:
            call()
            del call  # It holds a user's text.
            _idle.release()
