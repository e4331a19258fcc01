"""The commands that run the service."""

from typing import Annotated

from typer import Option

from antilogy.core.errors import SetupError
from antilogy.core.settings import load_settings


def serve(
    host: Annotated[str | None, Option(help="Default: ANTILOGY_HOST, or 127.0.0.1.")] = None,
    port: Annotated[int | None, Option(help="Default: ANTILOGY_PORT, or 8000.")] = None,
) -> None:
    """Run the HTTP API. Unless ANTILOGY_REDIS_URL is set, it runs the models too."""
    from antilogy.api import app

    app.serve(load_settings(host=host, port=port))


def worker() -> None:
    """Answer the tasks that `antilogy serve` puts on Redis."""
    from antilogy.inference.library import Library
    from antilogy.worker import rq_worker
    from antilogy.worker.batcher import Batcher

    settings = load_settings()
    if not settings.redis_url:
        raise SetupError("Set ANTILOGY_REDIS_URL. Without Redis, `antilogy serve` needs no worker.")
    batcher: Batcher[rq_worker.Key] = Batcher(Library(settings.checkpoints), settings)
    batcher.load_all()
    rq_worker.work(settings.redis_url, batcher)


def pull() -> None:
    """Download and build every model now, so that later starts need no network."""
    from antilogy.inference.library import Library
    from antilogy.runtime.build import built

    settings = load_settings()
    library = Library(settings.checkpoints)
    for name, info in library.models.items():
        print(f"{name}: {built(library.checkpoint(info), settings.home)}")
