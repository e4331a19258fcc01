"""Opens everything that an installation keeps."""

import logging
from pathlib import Path
from typing import Self, get_args

from antilogy.core.disk import Folder, temporary_folder
from antilogy.core.errors import InvalidInputError
from antilogy.core.replies import ModelInfo
from antilogy.core.settings import Settings
from antilogy.runtime.checkpoint import MANIFEST, Checkpoint, read_manifest
from antilogy.runtime.manifest import FamilyName
from antilogy.store.artifacts import Artifacts
from antilogy.store.chunks import Chunks
from antilogy.store.database import Database
from antilogy.store.examples import Examples
from antilogy.store.jobs import Jobs
from antilogy.store.registry import Registry
from antilogy.store.schedules import Schedules

BUNDLED = Path(__file__).parent.parent / "bundled"

log = logging.getLogger(__name__)


def bundled() -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted(BUNDLED.glob(f"*/{MANIFEST}"))}


class Store:
    def __init__(self, settings: Settings, *, upgrade: bool = False, busy: bool = False) -> None:
        """Migrates the database where that is safe, and registers this release's checkpoints."""
        home = settings.home
        url = settings.database_url or f"sqlite:///{home / 'antilogy.db'}"
        setting = "ANTILOGY_DATABASE_URL" if settings.database_url else "ANTILOGY_HOME"
        self.database = Database(url, busy=busy, setting=setting)
        self.folders = [Folder(home, "ANTILOGY_HOME"), temporary_folder()]
        """Where this process writes."""
        if settings.database_url and self.database.folder:
            self.folders.append(self.database.folder)
        self.database.prepare(upgrade=upgrade)
        artifacts = Artifacts(settings.artifacts or str(home / "checkpoints"), cache=home / "cache")
        self.registry = Registry(self.database, artifacts)
        self.jobs, self.chunks = job_tables(self.database, settings)
        self.examples, self.schedules = Examples(self.database), Schedules(self.database)
        for name, folder in (bundled() | settings.checkpoints).items():
            digest = read_manifest(folder).digest
            if not self.registry.holds(name, digest) or artifacts.lacks(digest):
                self._register(name, folder, is_asked_for=name in settings.checkpoints)

    def _register(self, name: str, folder: Path, *, is_asked_for: bool) -> None:
        try:
            self.registry.register(name, Checkpoint.open(folder), "bundled")
        except InvalidInputError:
            if is_asked_for:
                raise
            # A user may have given a model this name before any release bundled one.
            log.warning("The bundled %s is left out, since another model has its name.", name)

    def usual_models(self) -> list[ModelInfo]:
        """Every champion, but for the bundled ones that are fetched only when asked for."""
        optional = {
            read_manifest(folder).digest
            for name, folder in bundled().items()
            if name not in get_args(FamilyName)
        }
        return [model for model in self.registry.champions() if model.digest not in optional]

    def check_ready(self) -> None:
        for folder in self.folders:
            folder.check_room()
        self.database.check_ready()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()


def job_tables(database: Database, settings: Settings) -> tuple[Jobs, Chunks]:
    expiry = settings.job_expiry_hours * 3600
    return Jobs(database, expiry_seconds=expiry, most_open=settings.max_open_jobs), Chunks(database)
