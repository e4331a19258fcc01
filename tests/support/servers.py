"""Starts real servers on free ports, and stops them."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle
from pathlib import Path
from uuid import uuid4

import httpx
import psutil
import psycopg
import pytest
import redis

from antilogy.client.over_http import LIMITS

ANTILOGY = str(Path(sys.executable).with_name("antilogy"))
_CONDA = Path(__file__).parents[2] / ".tools/conda"
_TOOLS = (_CONDA / "bin", _CONDA / "lib/docker/cli-plugins")
_PATIENCE_SECONDS = 300  # A first start downloads a backbone.
_BLOCK_OF_PORTS = 500


def _own_ports():
    """From a block that this process holds by keeping its first port bound.

    A server takes a while to bind its port, and the system would meanwhile give one of its own
    range to anybody. These lie below that range.
    """
    for first in range(20_000, 32_000, _BLOCK_OF_PORTS):
        if claim := _bound(first):
            with claim:
                for port in cycle(range(first + 1, first + _BLOCK_OF_PORTS)):
                    if probe := _bound(port):
                        probe.close()
                        yield port
    raise OSError("Every block of ports is taken.")


def _bound(port):
    made = socket.socket()
    try:
        made.bind(("127.0.0.1", port))
    except OSError:
        return made.close()
    return made


free_port = partial(next, _own_ports())


def wait_until(condition, *, process=None):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        assert process is None or process.poll() is None, f"{process.args} ended early"
        with suppress(httpx.TransportError, redis.ConnectionError, psycopg.OperationalError):
            if result := condition():
                return result
        time.sleep(0.05)
    raise TimeoutError(condition)


def program(name):
    folders = [os.environ["PATH"], "/usr/sbin", *Path("/usr/lib/postgresql").glob("*/bin"), *_TOOLS]
    if path := shutil.which(name, path=os.pathsep.join(map(str, folders))):
        return path
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    return give_up(f"{name} is not installed, and `make test` could not install it")


@contextmanager
def running(*command, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(20)
            process.kill()


@contextmanager
def redis_server(port=None):
    port = port or free_port()
    url = f"redis://127.0.0.1:{port}"
    command = (program("redis-server"), "--port", port, "--bind", "127.0.0.1", "--save", "")
    with running(*command, stdout=subprocess.DEVNULL) as process, redis.from_url(url) as client:
        wait_until(client.ping, process=process)
        yield url


def _memory_folder():
    """If there is a roomy one. Deleting many databases from a disk can take minutes."""
    folder = Path("/dev/shm")
    return folder if folder.is_dir() and shutil.disk_usage(folder).free > 4 * 2**30 else None


class Postgres(ExitStack):
    def __enter__(self):
        self._port = free_port()
        self._folder = self.enter_context(tempfile.TemporaryDirectory(dir=_memory_folder()))
        self._options = {"cwd": self._folder, "stderr": subprocess.DEVNULL}
        if os.geteuid() == 0:  # Postgres refuses to run as root.
            self._options["user"] = "nobody"
            shutil.chown(self._folder, "nobody")
        create = [program("initdb"), "-D", ".", "-U", "antilogy", "-E", "UTF8", "--no-locale", "-N"]
        subprocess.check_output(create, **self._options)
        rules = Path(self._folder, "pg_hba.conf")  # One user needs a password, and none is right.
        rules.write_text(f"host all guarded 127.0.0.1/32 scram-sha-256\n{rules.read_text()}")
        self.start()
        self.callback(self.stop)
        return self

    def start(self):
        command = [
            program("postgres"),
            "-D",
            ".",
            "-p",
            str(self._port),
            "-h",
            "127.0.0.1",
            "-k",
            "",
        ]
        self._process = subprocess.Popen([*command, "-F"], **self._options)  # Without fsync.
        wait_until(lambda: psycopg.connect(self._url("postgres")), process=self._process).close()

    def stop(self):
        self._process.send_signal(signal.SIGINT)  # Without waiting for its clients.
        self._process.wait()

    @contextmanager
    def frozen(self):
        server = psutil.Process(self._process.pid)
        with frozen(server), ExitStack() as backends:
            for backend in server.children():
                backends.enter_context(frozen(backend))
            yield

    def new_database(self, folder=None):
        name, place = f"test_{uuid4().hex}", ""
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            if folder:
                shutil.chown(folder, self._options.get("user", os.geteuid()))
                connection.execute(f"create tablespace {name} location '{folder}'")
                place = f"tablespace {name}"
            connection.execute(f"create database {name} {place}")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://antilogy@127.0.0.1:{self._port}/{name}"


@contextmanager
def frozen(process):
    process.send_signal(signal.SIGSTOP)
    try:
        wait_until(lambda: psutil.Process(process.pid).status() in ("stopped", "zombie"))
        yield
    finally:
        process.send_signal(signal.SIGCONT)


@contextmanager
def pgbouncer(url, folder):
    """In transaction mode, with one server connection for all its clients. Gives its URL."""
    target, port = psycopg.conninfo.conninfo_to_dict(url), free_port()
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={target['port']} user=antilogy\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\ndefault_pool_size = 1\n"
    )
    user = ["--user", "nobody"] if os.geteuid() == 0 else []
    url = url.replace(f":{target['port']}/", f":{port}/")
    with running(program("pgbouncer"), "--quiet", *user, folder / "pgbouncer.ini") as process:
        wait_until(lambda: psycopg.connect(url), process=process).close()
        yield url


@contextmanager
def small_disk(megabytes):
    """In memory, so that filling it harms nothing else."""
    with tempfile.TemporaryDirectory() as folder:
        mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]
        if subprocess.run(mount, capture_output=True).returncode:
            pytest.skip("this user may not mount a tmpfs")
        try:
            yield Path(folder)
        finally:
            subprocess.check_call(["umount", "--lazy", folder])


def environment(**settings):
    named = {f"ANTILOGY_{name.upper()}": str(value) for name, value in settings.items()}
    return os.environ | named


def http_client(port, *, shared=False):
    """One that is `shared` among threads keeps no connections.

    httpcore may take another thread's connection for one that the server has closed, and close it.
    """
    headers = {"Connection": "close"} if shared else {}
    url = f"http://127.0.0.1:{port}"
    return httpx.Client(base_url=url, headers=headers, timeout=200, limits=LIMITS)


@contextmanager
def api_server(*, program=(ANTILOGY,), port=None, log=None, shared=False, **settings):
    port = port or free_port()
    with (
        running(*program, "serve", env=environment(port=port, **settings), stderr=log) as process,
        http_client(port, shared=shared) as http,
    ):
        wait_until(lambda: http.get("/healthz").is_success, process=process)
        http.process = process
        yield http


@contextmanager
def worker(http, *, program=(ANTILOGY,), log=None, **settings):
    with running(*program, "worker", env=environment(**settings), stderr=log) as process:
        wait_until(lambda: http.get("/readyz").is_success, process=process)
        yield process


@contextmanager
def file_server(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def antilogy(*arguments, stdin=None, **settings):
    command = [ANTILOGY, *map(str, arguments)]
    env = environment(**settings)
    return subprocess.run(command, env=env, input=stdin, capture_output=True, text=True)
