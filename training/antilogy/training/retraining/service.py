"""The scheduler's and the trainer's loop. The scheduler needs no torch."""

import logging
import shutil
import time
from contextlib import suppress
from functools import partial

from antilogy.core.errors import AntilogyError, UnavailableError
from antilogy.core.logs import without_message
from antilogy.core.repeating import Repeating
from antilogy.core.settings import Settings
from antilogy.store.schedules import LEASE_SECONDS, Run, RunResult
from antilogy.store.store import Store

log = logging.getLogger(__name__)

_PAUSE_SECONDS = 1
_MOST_ATTEMPTS = 3


def keep_going(store: Store, settings: Settings, *, schedules: bool, trains: bool) -> None:
    log.info("Waiting for runs")
    while True:
        try:
            for run_id in store.schedules.enqueue_due(time.time()) if schedules else ():
                log.info("Queued run %d", run_id)
            if trains and (run := store.schedules.claim()):
                carry_out(store, settings, run)
        except UnavailableError as error:
            log.warning("%s Trying again.", error.detail)
            time.sleep(5 * _PAUSE_SECONDS)
        time.sleep(_PAUSE_SECONDS)


def carry_out(store: Store, settings: Settings, run: Run) -> RunResult:
    """A run that is interrupted stays open, and the next trainer resumes it."""
    from antilogy.training.retraining.candidate import retrain

    scratch = settings.home / "runs" / f"{run.id}-{run.created_at.timestamp():.0f}"
    renewing = Repeating("lease", partial(store.schedules.renew, run), pause=LEASE_SECONDS / 5)
    try:
        try:
            if run.attempts > _MOST_ATTEMPTS:
                raise AntilogyError("The trainer died each time it tried. Check its memory.")
            result = retrain(store, settings, run, scratch)
        except UnavailableError:
            raise
        except AntilogyError as error:
            result = RunResult(verdict="failed", reason=error.detail)
        except Exception as error:
            log.error("Run %d failed", run.id, exc_info=without_message(error))
            reason = f"{type(error).__name__}. See the trainer's log."
            result = RunResult(verdict="failed", reason=reason)
        store.schedules.finish(run, result)
    finally:
        renewing.stop()
        with suppress(UnavailableError):
            store.schedules.release(run)
    shutil.rmtree(scratch, ignore_errors=True)
    log.info("Run %d of %s: %s. %s", run.id, run.schedule, result.verdict, result.reason)
    return result
