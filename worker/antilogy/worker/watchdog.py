"""Ends a worker whose model is broken or hung, since supervisors restart only what has exited."""

import faulthandler
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from antilogy.core.errors import UnavailableError
from antilogy.core.repeating import Repeating

log = logging.getLogger(__name__)

_FAILED_CHECKS = 5
"""In a row, a second apart. Meanwhile callers get their errors, and chunks go back."""
_SPARE_SECONDS = 60


@contextmanager
def watching(check_ready: Callable[[], None], deadline_seconds: float) -> Iterator[None]:
    failures = 0

    def check() -> None:
        nonlocal failures
        # A hang that holds the GIL stops this thread too. That timer needs no Python to fire.
        faulthandler.dump_traceback_later(deadline_seconds + _SPARE_SECONDS, exit=True)
        try:
            check_ready()
            failures = 0
        except UnavailableError as error:
            if (failures := failures + 1) >= _FAILED_CHECKS:
                log.error("Exiting, to be restarted. %s", error.detail)
                os._exit(1)  # An orderly stop would wait for the thread that hangs.

    checks = Repeating("watchdog", check, pause=1)
    try:
        yield
    finally:
        checks.stop()
        faulthandler.cancel_dump_traceback_later()
