"""Output files that appear whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from antilogy.core.batching import batches_by_length
from antilogy.core.errors import InvalidInputError

BLOCK_BYTES = 2**16


def in_blocks(pieces: Iterable[str]) -> Iterator[bytes]:
    """A server changes threads for every block that it streams, so small pieces are joined."""
    return map(b"".join, batches_by_length(map(str.encode, pieces), BLOCK_BYTES))


@contextmanager
def replacing(path: Path, *, inputs: Iterable[Path]) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` if the block ends without an error."""
    target, draft = _new_draft(path, inputs)
    try:
        with draft.open("wb") as stream:
            yield stream
            with _reported(path):
                stream.flush()
                os.fsync(stream.fileno())
        with _reported(path):
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def check_output(path: Path | None, inputs: Iterable[Path]) -> None:
    """Fail now if it cannot be written, and not after hours of work. None is standard output."""
    if path:
        _new_draft(path, inputs)[1].unlink()


def _new_draft(path: Path, inputs: Iterable[Path]) -> tuple[Path, Path]:
    """The file to replace, and an empty one beside it."""
    with _reported(path):
        _check(path, inputs)
        target = Path(os.path.realpath(path))  # A link stays a link.
        draft = target.with_name(f".antilogy-{secrets.token_hex(8)}.part")
        draft.touch(exist_ok=False)
    return target, draft


def _check(path: Path, inputs: Iterable[Path]) -> None:
    if not path.parent.is_dir():
        raise InvalidInputError(f"Cannot write {path}: there is no folder {path.parent}.")
    if not path.exists():
        return
    if not path.is_file():
        kind = "a folder" if path.is_dir() else "a device or a pipe"
        raise InvalidInputError(f"Cannot write {path}: it is {kind}. Name a file.")
    for source in inputs:
        if source.exists() and path.samefile(source):
            raise InvalidInputError(
                f"Cannot write {path}: it would replace the input {source}. Choose another name."
            )


@contextmanager
def _reported(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InvalidInputError(f"Cannot write {path}: {error.strerror or error}.") from error
