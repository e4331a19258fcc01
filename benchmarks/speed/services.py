"""Real servers, in one process or on Redis and Postgres."""

import subprocess
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryDirectory

from support import servers

QUIET = {"log": subprocess.DEVNULL}


@contextmanager
def embedded(**settings):
    """One server that runs the models itself. Only the built models come from ANTILOGY_HOME."""
    with (
        TemporaryDirectory() as scratch,
        servers.api_server(
            database_url=f"sqlite:///{scratch}/db", artifacts=scratch, **QUIET, **settings
        ) as http,
    ):
        yield http


@contextmanager
def distributed(**settings):
    """An API on Redis and Postgres, and the settings with which a worker joins it."""
    with ExitStack() as stack:
        settings |= {
            "redis_url": stack.enter_context(servers.redis_server()),
            "artifacts": stack.enter_context(TemporaryDirectory()),
        }
        if "database_url" not in settings:
            settings["database_url"] = stack.enter_context(servers.Postgres()).new_database()
        if servers.antilogy("db", "upgrade", **settings).returncode:
            raise RuntimeError("`antilogy db upgrade` failed")
        yield stack.enter_context(servers.api_server(**QUIET, **settings)), settings


@contextmanager
def through_rq(**settings):
    with distributed(**settings) as (http, joining), servers.worker(http, **QUIET, **joining):
        yield http
