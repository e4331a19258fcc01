"""Reads a folder of documents, and says which files it passed over."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from antilogy.cli.terminal import warn
from antilogy.core.errors import AntilogyError, InvalidInputError
from antilogy.core.settings import load_settings
from antilogy.formats.documents import DOCUMENT_SUFFIXES, document_paths, read_document


def documents_in(source: Path) -> list[Path]:
    if not source.is_dir():
        return [source]
    paths, skipped = document_paths(source)
    kinds = ", ".join(DOCUMENT_SUFFIXES)
    if not paths:
        raise InvalidInputError(f"{source} holds no {kinds} file. Name a table by itself.")
    if skipped:
        warn(f"Files left out for not being {kinds}: {len(skipped)}, such as {skipped[0]}.")
    return paths


def readable(paths: Iterable[Path], *, strict: bool) -> Iterator[tuple[Path, str]]:
    """Unless `strict`, one scan among the sources does not stop the rest."""
    limit = load_settings().max_job_body_bytes
    for path in paths:
        try:
            yield path, read_document(path, limit=limit, name=str(path)).text
        except AntilogyError as error:
            if strict:
                raise
            warn(f"Left out: {error.detail}")
