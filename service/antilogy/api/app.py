"""Assembles the application, and serves it."""

import ipaddress
import logging
import socket
from contextlib import closing
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI

from antilogy.api import routes
from antilogy.api.gate import Gate
from antilogy.api.problems import handle_errors
from antilogy.core.errors import SetupError
from antilogy.core.settings import Settings
from antilogy.worker.dispatch import Dispatcher

log = logging.getLogger(__name__)


def create_app(settings: Settings, dispatcher: Dispatcher) -> FastAPI:
    app = FastAPI(
        title="Antilogy",
        summary="Finds disagreement in text.",
        description="Later releases may add fields and enum values. Clients should tolerate both.",
        version=version("antilogy"),
        redoc_url=None,
    )
    app.state.settings, app.state.dispatcher = settings, dispatcher
    app.include_router(routes.inference)
    app.include_router(routes.health)
    app.add_middleware(Gate, settings=settings)
    handle_errors(app)
    return app


def serve(settings: Settings) -> None:
    """The address is claimed first, so a clash shows before any download."""
    with _bound(settings) as listener:
        dispatcher = Dispatcher(settings, preload=True)
        with closing(dispatcher.queue):
            listener.listen()
            host, port = listener.getsockname()[:2]
            log.info("Listening. Try http://%s:%d/docs", f"[{host}]" if ":" in host else host, port)
            config = uvicorn.Config(create_app(settings, dispatcher), log_config=None)
            uvicorn.Server(config).run([listener])


def _bound(settings: Settings) -> socket.socket:
    try:
        found = socket.getaddrinfo(settings.host, settings.port, type=socket.SOCK_STREAM)
        family, kind, protocol, _, address = min(found)  # IPv4, where a name has both.
        is_local = ipaddress.ip_address(address[0]).is_loopback
        if not (is_local or settings.keys or settings.allow_open):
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
