"""Assembles the application, and serves it."""

import ipaddress
import logging
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from antilogy.api.context import Components
from antilogy.api.dispatching import Gatherer
from antilogy.api.gate import Gate
from antilogy.api.metrics import Metrics
from antilogy.api.observer import Observer
from antilogy.api.problems import handle_errors
from antilogy.api.protocol import HttpProtocol
from antilogy.api.routes import (
    examples,
    files,
    health,
    inference,
    jobs,
    learning,
    models,
    page,
    reviews,
    second_reader,
)
from antilogy.core.errors import SetupError
from antilogy.core.repeating import Repeating
from antilogy.core.settings import Settings
from antilogy.jobs.engine import Engine
from antilogy.store.store import Store
from antilogy.worker.messages import Dispatcher, Queue
from antilogy.worker.redis_queue import RedisQueue

log = logging.getLogger(__name__)

_GRACE_SECONDS = 25
_ERASING_SECONDS = 5
_IDLE_SECONDS = 75
"""Longer than clients and proxies keep a connection, or one would close just as it is reused."""


def create_app(components: Components) -> FastAPI:
    app = FastAPIOffline(
        title="Antilogy",
        summary="Finds disagreement in text.",
        description="Later releases may add fields and enum values. Clients should tolerate both.",
        version=version("antilogy"),
        redoc_url=None,
        static_url="/static/docs",
        swagger_ui_parameters={"validatorUrl": None},  # Or the page would ask swagger.io.
    )
    app.state.components = components
    app.include_router(inference.create_routes())
    for module in (jobs, reviews, learning, second_reader, files, examples, models, health):
        app.include_router(module.routes)
    page.add_page(app)
    app.add_middleware(Gate, settings=components.settings)
    app.add_middleware(Observer, metrics=components.metrics)
    handle_errors(app)
    return app


def serve(settings: Settings) -> None:
    """The address is claimed first, so a clash shows before any download."""
    # uvicorn finishes its requests and raises the signal again, which would skip our own closing.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with _bound(settings) as listener, _components(settings) as components:
        listener.listen()
        host, port = listener.getsockname()[:2]
        log.info("Listening on http://%s:%d", f"[{host}]" if ":" in host else host, port)
        config = uvicorn.Config(
            create_app(components),
            loop="uvloop",
            http=HttpProtocol,
            log_config=None,
            access_log=False,
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        uvicorn.Server(config).run([listener])


@contextmanager
def _components(settings: Settings) -> Iterator[Components]:
    with Store(settings, busy=True) as store:
        limit, deadline = settings.queue_limit, settings.deadline_seconds
        queue: Queue
        engine = None
        if settings.redis_url:
            queue = RedisQueue(settings.redis_url, limit=limit, deadline_seconds=deadline)
        else:
            engine = Engine(store, settings, limit=limit)
            queue = engine.queue
        metrics = Metrics(store, queue)
        wake = engine.jobs.wake if engine else lambda: None  # Other workers poll.
        with closing(engine or queue):
            dispatcher = Gatherer(Dispatcher(store.registry, queue, deadline))
            eraser = Repeating("erasing", store.database.erase_deleted, pause=_ERASING_SECONDS)
            try:
                yield Components(settings, store, dispatcher, metrics, wake)
            finally:
                eraser.stop()


def _bound(settings: Settings) -> socket.socket:
    try:
        found = socket.getaddrinfo(settings.host, settings.port, type=socket.SOCK_STREAM)
        family, kind, protocol, _, address = min(found)  # IPv4, where a name has both.
        is_local = ipaddress.ip_address(address[0]).is_loopback
        if not (is_local or settings.has_keys or settings.allow_open):
            raise SetupError(
                f"Anyone who can reach {settings.host} could use this server. "
                "Set ANTILOGY_API_KEYS, or ANTILOGY_ALLOW_OPEN=true if that is intended."
            )
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind(address)
        except OSError:
            listener.close()
            raise
    except OSError as error:
        raise SetupError(
            f"Cannot listen on {settings.host}:{settings.port}: {error.strerror}. "
            "Choose another address with --host and --port, or ANTILOGY_HOST and ANTILOGY_PORT."
        ) from error
    return listener
