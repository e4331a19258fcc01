"""Cuts a job's input into chunks. A row is not judged here: a bad one gets its own error later."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import Any

from antilogy.core.errors import InvalidInputError
from antilogy.core.limits import Limits
from antilogy.core.text import encoded
from antilogy.core.validation import validated
from antilogy.jobs.kinds import JOB_KINDS, Fields, JobKind
from antilogy.store.jobs import Spec, Submission
from antilogy.store.registry import Registry

CHUNK_ROWS = 128
_CHUNK_CHARACTERS = 40_000

Entry = tuple[object, Sequence[Any] | None]
"""A row, and the cells of the table's row that it came from."""


@dataclass(frozen=True)
class JobInput:
    kind: JobKind
    options: Fields
    entries: Callable[[], Iterable[Entry]]
    columns: list[str] | None = None
    field: str = "input"
    """What the user knows the options as."""


def job_kind(task: object) -> JobKind:
    if not isinstance(task, str) or task not in JOB_KINDS:
        raise InvalidInputError(f"task must be one of {', '.join(JOB_KINDS)}.")
    return JOB_KINDS[task]


def from_fields(task: object, fields: object) -> JobInput:
    kind = job_kind(task)
    rows = fields.get(kind.rows_field) if isinstance(fields, Mapping) else None
    if not isinstance(fields, Mapping) or not isinstance(rows, list | Iterator):
        raise InvalidInputError(f"input must be an object with the list {kind.rows_field}.")
    options = {name: value for name, value in fields.items() if name != kind.rows_field}
    return JobInput(kind, options, lambda: ((row, None) for row in rows))


@contextmanager
def submission(given: JobInput, registry: Registry, limits: Limits) -> Iterator[Submission]:
    """The chunks wait on disk, so that the database is locked only for as long as they insert."""
    kind = given.kind
    limits.check_in_job(given.options)
    options = validated(kind.options, given.options, given.field)
    model = registry.resolve(options.model or kind.kind.method, kind.kind.method)
    fingerprint = hashlib.sha256(f"{kind.name} {options!r} {given.columns}".encode())
    sizes: list[int] = []
    total = 0
    with TemporaryFile("w+", encoding="ascii") as spool:
        for chunk in _chunked(given.entries()):
            line = f'{{"first": {total}, "entries": [{", ".join(chunk)}]}}\n'
            sizes.append(len(chunk))
            total += len(chunk)
            limits.enforce(kind.rows_field, total, "rows or more", kind.limit)
            fingerprint.update(line.encode())
            spool.write(line)
        if not total:
            raise InvalidInputError(f"There are no {kind.rows_field}. Send at least one.")
        spool.seek(0)
        spec = Spec(kind.name, model, options.model_dump(exclude={"model"}), given.columns)
        yield Submission(spec, zip(sizes, spool, strict=True), total, fingerprint.hexdigest())


def _chunked(entries: Iterable[Entry]) -> Iterator[list[str]]:
    chunk: list[str] = []
    characters = 0
    for entry in entries:
        chunk.append(encoded(entry))
        characters += len(chunk[-1])
        if len(chunk) == CHUNK_ROWS or characters >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
