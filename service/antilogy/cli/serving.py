"""The commands that run the service."""

import signal
import sys
from contextlib import closing
from typing import Annotated

from typer import Option

from antilogy.cli.options import open_store
from antilogy.core.errors import SetupError
from antilogy.core.extras import needs_extra
from antilogy.core.settings import load_settings


def serve(
    host: Annotated[str | None, Option(help="Default: ANTILOGY_HOST, or 127.0.0.1.")] = None,
    port: Annotated[int | None, Option(help="Default: ANTILOGY_PORT, or 8000.")] = None,
) -> None:
    """Run the HTTP API and the web page. Unless ANTILOGY_REDIS_URL is set, run the models too."""
    from antilogy.api import app

    app.serve(load_settings(host=host, port=port))


def worker() -> None:
    """Answer the requests that `antilogy serve` puts on Redis, and work through jobs."""
    from antilogy.worker import rq_worker
    from antilogy.worker.engine import Engine

    settings = load_settings()
    if not settings.redis_url:
        raise SetupError("Set ANTILOGY_REDIS_URL. Without Redis, `antilogy serve` needs no worker.")
    # The API bounds the queue, so what a worker has taken from it is never refused.
    with open_store() as store, closing(Engine(store, settings, limit=sys.maxsize)) as engine:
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
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with open_store() as store:
        service.keep_going(store, load_settings(), schedules=schedules, trains=trains)


def upgrade() -> None:
    """Bring the database up to this release, and register its bundled models."""
    with open_store(upgrade=True) as store:
        print(f"The database is at revision {store.database.revision()}.")
