"""Deletes the builds that promotions have left behind."""

import logging
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

log = logging.getLogger(__name__)

_SPARE_BUILDS = 2
"""So that a rollback need not wait for a build."""
_RECENT_SECONDS = 600
"""Another process may be about to open one that is this new."""
_DOOMED = ".deleted"


def prune(home: Path, wanted: Collection[str]) -> None:
    """Keep those with the `wanted` digests, and the few others that were loaded last."""
    with suppress(OSError):  # The folder is read-only, or another process is pruning it.
        builds = [path for path in home.glob("built/*") if path.is_dir() and not path.suffix]
        builds.sort(key=lambda build: build.stat().st_mtime, reverse=True)
        for folder in [build for build in builds if _digest(build) not in wanted][_SPARE_BUILDS:]:
            if time.time() - folder.stat().st_mtime > _RECENT_SECONDS:
                log.info("Deleting the unused build %s", folder.name)
                # A build is taken to be whole if its folder is there.
                folder.rename(folder.with_name(uuid4().hex + _DOOMED))
        for folder in home.glob(f"built/*{_DOOMED}"):
            shutil.rmtree(folder)


def _digest(build: Path) -> str:
    return build.name.partition("-")[0]
