"""What `antilogy doctor` checks. One fault does not hide the next."""

import os
import platform
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from importlib.metadata import version
from typing import NamedTuple

from redis import RedisError

from antilogy.analyses import samples
from antilogy.analyses.llm import Llm
from antilogy.analyses.prompts import TASKS
from antilogy.core.disk import Folder, temporary_folder
from antilogy.core.errors import AntilogyError, SetupError
from antilogy.core.settings import Settings
from antilogy.inference.comparison import compare_with_cpu
from antilogy.inference.loading import load
from antilogy.runtime import cuda
from antilogy.runtime.cores import usable_cores
from antilogy.store.registry import Registry
from antilogy.store.store import Store
from antilogy.worker.redis_queue import RedisQueue, open_queue, outage

_ROOM_BYTES = 2 * 10**9
"""For a build and its draft, or a few large uploads."""
_OLDEST_REDIS = (6, 2)
_OLDEST_DRIVER = 580


class Diagnosis(NamedTuple):
    subject: str
    is_well: bool
    detail: str


def findings(settings: Settings, models: Sequence[str] | None) -> Iterator[Diagnosis]:
    yield _checked("Antilogy", _versions)
    for folder in (Folder(settings.home, "ANTILOGY_HOME"), temporary_folder()):
        yield _checked(folder.setting, partial(_disk, folder))
    if settings.redis_url:
        yield (redis := _checked("Redis", partial(_redis, settings.redis_url)))
        if redis.is_well:
            yield _checked("Workers", partial(_workers, settings.redis_url))
    if settings.llm_url:
        yield _checked("Second reader", partial(_second_reader, settings))
    yield _checked("NVIDIA driver", partial(_driver, settings))
    if settings.backend == "onnx":
        yield _checked("ONNX Runtime", partial(_providers, settings))
    with ExitStack() as stack:
        stores: list[Store] = []

        def database() -> str:
            stores.append(stack.enter_context(Store(settings)))
            return _database(stores[0])

        yield _checked("Database", database)
        for name in (models or _usual(stores[0], settings)) if stores else ():
            yield _checked(name, partial(_model, stores[0].registry, name, settings))


def _usual(store: Store, settings: Settings) -> list[str]:
    return list(dict.fromkeys([*(model.name for model in store.usual_models()), *settings.preload]))


def _checked(subject: str, check: Callable[[], str]) -> Diagnosis:
    try:
        return Diagnosis(subject, True, check())
    except AntilogyError as error:
        return Diagnosis(subject, False, error.detail)
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        return Diagnosis(subject, False, str(error))


def _versions() -> str:
    system = f"{platform.system()} {platform.machine()} with {usable_cores()} cores"
    return f"{version('antilogy')} on Python {platform.python_version()}, {system}."


def _disk(folder: Folder) -> str:
    room = f"{folder.path} has {folder.free_bytes / 1e9:,.1f} GB free."
    remedy = f"or set {folder.setting} to another place."
    if not os.access(folder.existing, os.W_OK | os.X_OK) or not folder.existing.is_dir():
        raise SetupError(f"Cannot write in {folder.existing}. Allow this user to, {remedy}")
    if folder.free_bytes < _ROOM_BYTES:
        raise SetupError(f"{room} Free {_ROOM_BYTES / 1e9:g} GB, {remedy}")
    return room


def _redis(url: str) -> str:
    try:
        with open_queue(url).connection as connection:
            about = connection.info()
    except RedisError as error:
        raise outage(error) from error
    found = str(about["redis_version"])
    if tuple(map(int, found.split(".")[:2])) < _OLDEST_REDIS:
        raise SetupError(f"Version {found} lacks BLMOVE. Upgrade it to 6.2 or later.")
    if about.get("cluster_enabled"):
        raise SetupError("Redis Cluster is not supported. Name a single server.")
    return f"Version {found}."


def _workers(url: str) -> str:
    with closing(RedisQueue(url, limit=1, deadline_seconds=1)) as queue:
        queue.check_ready()
        return f"{queue.workers()} running."


def _second_reader(settings: Settings) -> str:
    """It sends one of the documentation's samples."""
    instructions = TASKS["polarization"].instructions({}, {"context": samples.CONTEXT})
    with closing(Llm(settings)) as llm:
        camp = llm.ask(instructions, samples.AGAINST).result()["camp"]
    reader = f"{settings.llm_model} at {llm.host}"
    if camp != "against":
        raise SetupError(
            f"{reader} answers, but took a plain objection as {camp}. Use a larger LLM."
        )
    return f"{reader} answers."


def _driver(settings: Settings) -> str:
    if settings.device == "cpu":
        return "Not needed, since ANTILOGY_DEVICE is cpu."
    if not (program := shutil.which("nvidia-smi")):
        if settings.device == "cuda":
            raise SetupError("None is installed, or the container was given no card.")
        return "None, so the models run on the CPU."
    query = [program, "--query-gpu=driver_version,name,memory.total", "--format=csv,noheader"]
    asked = subprocess.run(query, capture_output=True, text=True, timeout=30)
    if asked.returncode or not asked.stdout.strip():
        raise SetupError(f"nvidia-smi failed: {asked.stdout}{asked.stderr} Reinstall the driver.")
    cards = [line.partition(", ") for line in asked.stdout.strip().splitlines()]
    found = cards[0][0]
    if int(found.partition(".")[0]) < _OLDEST_DRIVER:
        raise SetupError(
            f"Version {found} is too old for CUDA 13. Install {_OLDEST_DRIVER} or later."
        )
    return f"Version {found}, with {'; '.join(card for _, _, card in cards)}."


def _providers(settings: Settings) -> str:
    wants_card = settings.device == "cuda" or (
        settings.device == "auto" and shutil.which("nvidia-smi")
    )
    if wants_card and (reason := cuda.why_not()):
        raise SetupError(f"It cannot use a card: {reason} Or set ANTILOGY_DEVICE=cpu.")
    return cuda.describe_runtime()


def _database(store: Store) -> str:
    database = store.database
    database.check_ready()
    with database.writing():
        server = ".".join(map(str, database.engine.dialect.server_version_info or ()))
    kind = "SQLite" if database.is_sqlite else "Postgres"
    return f"{kind} {server}, at revision {database.revision()}."


def _model(registry: Registry, name: str, settings: Settings) -> str:
    info = registry.resolve(name)
    registry.artifacts.verify(info.digest)
    checkpoint = registry.artifacts.get(info.digest)
    comparison = compare_with_cpu(checkpoint, load(checkpoint, info, settings), settings)
    if not comparison.agrees:
        raise SetupError(
            f"{comparison} That is too far. Set ANTILOGY_PRECISION=fp32, or ANTILOGY_DEVICE=cpu."
        )
    return f"Version {info.version}. {comparison}"
