"""The commands that run the service, and check its installation."""

import logging
import signal
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from antilogy.cli.options import open_store
from antilogy.core.errors import SetupError, needs_extra
from antilogy.core.settings import Settings, load_settings
from antilogy.formats.terminal import one_line
from antilogy.runtime.cards import own_card

if TYPE_CHECKING:
    from antilogy.store.store import Store


def serve(
    host: Annotated[str | None, Option(help="Default: ANTILOGY_HOST, or 127.0.0.1.")] = None,
    port: Annotated[int | None, Option(help="Default: ANTILOGY_PORT, or 8000.")] = None,
) -> None:
    """Run the HTTP API and the web page. Unless ANTILOGY_REDIS_URL is set, run the models too."""
    from antilogy.api import app

    settings = load_settings(host=host, port=port)
    with own_card(settings.home, "cpu" if settings.redis_url else settings.device):
        app.serve(settings)


def worker() -> None:
    """Answer the requests that `antilogy serve` puts on Redis, and work through jobs."""
    from antilogy.jobs.engine import Engine
    from antilogy.worker import rq_worker, watchdog

    settings = load_settings()
    if not settings.redis_url:
        raise SetupError("Set ANTILOGY_REDIS_URL. Without Redis, `antilogy serve` needs no worker.")
    # The API bounds the queue, so what a worker has taken from it is never refused.
    with (
        own_card(settings.home, settings.device),
        open_store() as store,
        closing(Engine(store, settings, limit=sys.maxsize)) as engine,
    ):
        _beat(settings, store, engine.queue.check_ready)
        with watchdog.watching(engine.queue.check_ready, settings.deadline_seconds):
            rq_worker.work(settings.redis_url, engine.queue)


def scheduler() -> None:
    """Queue retraining runs as they fall due. Unless ANTILOGY_REDIS_URL is set, do them too."""
    _retrain(schedules=True, trains=not load_settings().redis_url)


def trainer() -> None:
    """Do the retraining runs that `antilogy scheduler` queues, one at a time."""
    _retrain(schedules=False, trains=True)


def _retrain(*, schedules: bool, trains: bool) -> None:
    from antilogy.training.retraining import service

    if trains:
        with needs_extra("train", "Retraining"):
            import antilogy.training.retraining.candidate  # noqa: F401
            from antilogy.training.device import use_device
        use_device(load_settings())
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with open_store() as store:
        _beat(settings := load_settings(), store)
        service.keep_going(store, settings, schedules=schedules, trains=trains)


def _beat(settings: Settings, store: "Store", *checks: Callable[[], None]) -> None:
    """A process without a port shows a health check that it is well by touching a file."""
    from antilogy.core.repeating import Repeating

    def touch(path: Path) -> None:
        store.check_ready()
        for check in checks:
            check()
        path.touch()

    if settings.heartbeat_file:
        Repeating("health", partial(touch, settings.heartbeat_file), pause=5)


def doctor(
    models: Annotated[list[str] | None, Argument(help="Default: all but the optional.")] = None,
) -> None:
    """Check the disks, database, Redis, GPU and models, and say what to mend."""
    from antilogy.cli.checks import findings

    logging.getLogger("antilogy").setLevel(logging.ERROR)
    faults = 0
    for finding in findings(load_settings(), models):
        faults += not finding.is_well
        mark = "ok  " if finding.is_well else "MEND"
        print(f"{mark}  {finding.subject}: {one_line(finding.detail)}", flush=True)
    print(f"\n{faults} to mend." if faults else "\nAll is well.")
    sys.exit(bool(faults))


def upgrade() -> None:
    """Bring the database up to this release, and register its bundled models."""
    with open_store(upgrade=True) as store:
        print(f"The database is at revision {store.database.revision()}.")
