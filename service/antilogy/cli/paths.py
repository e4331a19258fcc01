"""The files that a command reads, and those that it writes."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from antilogy.analyses.reading import File, Files
from antilogy.client import JobResult
from antilogy.core.errors import InvalidInputError
from antilogy.core.settings import load_settings
from antilogy.formats.documents import document_paths
from antilogy.formats.output import replacing

_FORMATS = {
    **{f".{name}": name for name in ("csv", "tsv", "xlsx", "html")},
    **{f".{name}": f"table.{name}" for name in ("json", "jsonl")},
}


Output = Callable[[JobResult], None]
"""Saves or prints one export of a job."""


@contextmanager
def files_named(arguments: Sequence[str]) -> Iterator[Files]:
    """`-` alone stands for a text on standard input."""
    limit = load_settings().max_job_body_bytes
    if [*arguments] != ["-"]:
        files, others = zip(*(_files(Path(argument)) for argument in arguments), strict=True)
        yield Files([*chain(*files)], limit, other_kinds=[*chain(*others)])
        return
    with TemporaryDirectory() as folder:
        (path := Path(folder, "input.txt")).write_bytes(sys.stdin.buffer.read(limit + 1))
        yield Files([File(path, path.name)], limit)


def _files(source: Path) -> tuple[list[File], list[str]]:
    """The files to read, and a folder's other files, named without the path to that folder."""
    if not source.is_dir():
        return [File(source, str(source))], []
    paths, others = document_paths(source)
    if not paths:
        raise InvalidInputError(f"{source} holds no documents or e-mails. Name a table by itself.")
    files = [File(path, str(path), path.relative_to(source).as_posix()) for path in paths]
    return files, [Path(source.name, path.relative_to(source)).as_posix() for path in others]


def format_of(output: Path) -> str:
    if not (found := _FORMATS.get(output.suffix.lower())):
        raise InvalidInputError(f"--output must end in one of {', '.join(_FORMATS)}.")
    return found


def writing(path: Path | None, inputs: Iterable[Path]) -> AbstractContextManager[BinaryIO]:
    return replacing(path, inputs=inputs) if path else nullcontext(sys.stdout.buffer)
