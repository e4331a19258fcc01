"""Opens everything that an installation keeps."""

from pathlib import Path
from typing import Self, get_args

from antilogy.core.settings import Settings
from antilogy.runtime.checkpoint import Checkpoint, read_manifest
from antilogy.runtime.manifest import FamilyName
from antilogy.store.artifacts import Artifacts
from antilogy.store.chunks import Chunks
from antilogy.store.database import Database
from antilogy.store.examples import Examples
from antilogy.store.jobs import Jobs
from antilogy.store.registry import Registry
from antilogy.store.schedules import Schedules

BUNDLED = Path(__file__).parent.parent / "bundled"


class Store:
    def __init__(self, settings: Settings, *, upgrade: bool = False, busy: bool = False) -> None:
        """Migrates the database where that is safe, and registers this release's checkpoints."""
        home = settings.home
        url = settings.database_url or f"sqlite:///{home / 'antilogy.db'}"
        self.database = Database(url, busy=busy)
        self.database.prepare(upgrade=upgrade)
        artifacts = Artifacts(settings.artifacts or str(home / "checkpoints"), cache=home / "cache")
        self.registry = Registry(self.database, artifacts)
        self.jobs, self.chunks = job_tables(self.database, settings)
        self.examples, self.schedules = Examples(self.database), Schedules(self.database)
        folders = {name: BUNDLED / name for name in get_args(FamilyName)} | settings.checkpoints
        for name, folder in folders.items():
            digest = read_manifest(folder).digest
            if not self.registry.holds(name, digest) or artifacts.lacks(digest):
                self.registry.register(name, Checkpoint.open(folder), "bundled")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()


def job_tables(database: Database, settings: Settings) -> tuple[Jobs, Chunks]:
    expiry = settings.job_expiry_hours * 3600
    return Jobs(database, expiry_seconds=expiry, most_open=settings.max_open_jobs), Chunks(database)
