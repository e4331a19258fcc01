"""Runs short tasks on threads that are used again, since a new one is slow to warm up.

The standard executors would keep the process alive while a backend hangs or a model is built.
"""

from collections.abc import Callable
from queue import Empty, SimpleQueue
from threading import Semaphore, Thread

_IDLE_SECONDS = 1
_tasks: SimpleQueue[Callable[[], object]] = SimpleQueue()
_idle = Semaphore(0)


def start(task: Callable[[], object]) -> None:
    """It never waits behind another task. Raises `RuntimeError` if no more threads can start."""
    if not _idle.acquire(blocking=False):
        Thread(target=_serve, name="antilogy-tasks", daemon=True).start()
    _tasks.put(task)


def _serve() -> None:
    while True:
        try:
            task = _tasks.get(timeout=_IDLE_SECONDS)
        except Empty:
            if _idle.acquire(blocking=False):  # Otherwise a task is on its way.
                return
        else:
            task()
            del task  # It holds a user's text.
            _idle.release()
