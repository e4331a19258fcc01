"""Says which disk is full, and which setting would move Antilogy's files off it."""

import errno
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from antilogy.core.errors import Remedy, UnavailableError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_LEAST_FREE_BYTES = 16 * 2**20


class Folder(NamedTuple):
    path: Path
    setting: str

    @property
    def existing(self) -> Path:
        """The folder, or the nearest above it if it is yet to be made."""
        return next(path for path in (self.path, *self.path.parents) if path.exists())

    @property
    def free_bytes(self) -> int:
        return shutil.disk_usage(self.existing).free

    @property
    def full(self) -> UnavailableError:
        advice = f"Make room there, or set {self.setting} to another place."
        cause = f"The disk that holds {self.path} is full."
        return UnavailableError(cause, Remedy("tell_operator", advice))

    def check_room(self) -> None:
        if self.free_bytes < _LEAST_FREE_BYTES:
            raise self.full

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if is_full(error):
                raise self.full from error
            raise


def temporary_folder() -> Folder:
    """Uploads, and results on their way out, wait here."""
    return Folder(Path(tempfile.gettempdir()), "TMPDIR")


def is_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in _NO_ROOM
