"""A thread that does something again and again, and outlives its failures."""

import logging
import threading
from collections.abc import Callable

from antilogy.core.errors import AntilogyError
from antilogy.core.logs import without_message

log = logging.getLogger(__name__)


class Repeating:
    """A step that returns True has more to do, and runs again without the pause."""

    def __init__(self, name: str, step: Callable[[], object], *, pause: float) -> None:
        self._step, self._pause = step, pause
        self._stopped, self._woken = False, threading.Event()
        self._thread = threading.Thread(target=self._run, name=f"antilogy-{name}", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopped = True
        self.wake()
        self._thread.join(timeout=5)

    def _run(self) -> None:
        complaint = None
        while not self._stopped:
            try:
                has_more, complaint = self._step() is True, None
            except AntilogyError as error:
                if error.detail != complaint:
                    log.warning("%s Trying again.", error.detail)
                has_more, complaint = False, error.detail
            except Exception as error:
                log.error("%s failed", self._thread.name, exc_info=without_message(error))
                has_more = False
            if not has_more and self._woken.wait(self._pause):
                self._woken.clear()
