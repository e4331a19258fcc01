"""Keeps each checkpoint under its digest, in a folder or behind an fsspec URL."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from filelock import FileLock

from antilogy.core.disk import Folder, is_full, temporary_folder
from antilogy.core.errors import (
    AntilogyError,
    CheckpointError,
    Remedy,
    SetupError,
    UnavailableError,
)
from antilogy.runtime.checkpoint import CARD, MANIFEST, Checkpoint


class Artifacts:
    def __init__(self, root: str, *, cache: Path) -> None:
        self._root, self._cache = root.rstrip("/"), cache

    def put(self, checkpoint: Checkpoint) -> None:
        """The manifest goes last, and each file appears whole."""
        card = [CARD] if (checkpoint.folder / CARD).exists() else []
        store = Folder(Path(self._root), "ANTILOGY_ARTIFACTS")
        with self._folder(checkpoint.manifest.digest) as (files, folder), store.writing():
            files.makedirs(folder, exist_ok=True)
            for name in (*checkpoint.manifest.files, *card, MANIFEST):
                partial = f"{folder}/.{uuid4().hex}"
                files.put_file(str(checkpoint.folder / name), partial)
                files.mv(partial, f"{folder}/{name}")

    def lacks(self, digest: str) -> bool:
        """False while the store is down, since that says nothing of what it holds."""
        with suppress(UnavailableError), self._folder(digest) as (files, folder):
            return not files.exists(f"{folder}/{MANIFEST}")
        return False

    def verify(self, digest: str) -> None:
        """Check the stored copy, which is the one that a new worker would get."""
        with temporary_folder().writing(), TemporaryDirectory() as scratch:
            self._download(digest, Path(scratch))

    def get(self, digest: str) -> Checkpoint:
        """A sound copy on this machine."""
        folder = self._cache / digest
        with Folder(self._cache, "ANTILOGY_HOME").writing(), FileLock(folder.with_suffix(".lock")):
            try:
                return Checkpoint.open(folder)
            except CheckpointError:
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                return self._download(digest, folder)

    def _download(self, digest: str, into: Path) -> Checkpoint:
        with self._folder(digest) as (files, folder):
            for path in files.find(folder, maxdepth=1):
                if not (name := path.rpartition("/")[2]).startswith("."):
                    files.get_file(path, str(into / name))
        damaged = CheckpointError(
            f"The stored checkpoint {digest[:12]} is missing or damaged. Check that every process "
            "has the same ANTILOGY_ARTIFACTS, or register its folder again."
        )
        try:
            checkpoint = Checkpoint.open(into)
        except CheckpointError as error:
            raise damaged from error
        if checkpoint.manifest.digest != digest:
            (into / MANIFEST).unlink()
            raise damaged
        return checkpoint

    @contextmanager
    def _folder(self, digest: str) -> Iterator[tuple[Any, str]]:
        import fsspec

        try:
            files, root = fsspec.url_to_fs(self._root, use_listings_cache=False)
            yield files, f"{root}/{digest}"
        except AntilogyError:
            raise
        except (ImportError, ValueError) as error:
            raise SetupError(f"Cannot use ANTILOGY_ARTIFACTS: {error}.") from error
        except Exception as error:  # Each store's client has errors of its own.
            if is_full(error):  # The caller knows which disk it was writing to.
                raise
            raise UnavailableError(
                f"The checkpoint store failed ({type(error).__name__}).",
                Remedy("tell_operator", "Check ANTILOGY_ARTIFACTS, its credentials and its room."),
            ) from error
