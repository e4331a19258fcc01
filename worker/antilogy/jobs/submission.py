"""Cuts a job's input into chunks. A row is not judged here: a bad one gets its own error later."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from tempfile import TemporaryFile
from typing import Any

from antilogy.analyses.analysis import Analysis
from antilogy.analyses.answering import pinned_models
from antilogy.analyses.questions import options_of_each
from antilogy.analyses.reading import Files, QuestionRows, SentRow
from antilogy.analyses.registry import analysis_named
from antilogy.core.batching import batches_by_length
from antilogy.core.errors import InvalidInputError
from antilogy.core.limits import check_in_job, enforce
from antilogy.core.provenance import Provenance
from antilogy.core.records import Fields
from antilogy.core.requests import Request
from antilogy.core.settings import Settings
from antilogy.core.text import encoded
from antilogy.core.validation import validated
from antilogy.jobs.second_reading import OPTION, reading_request
from antilogy.store.jobs import NewChunk, Spec, Submission
from antilogy.store.registry import Registry

CHUNK_ROWS = 128
_CHUNK_CHARACTERS = 40_000
_MOST_CAUSES = 5


@dataclass(frozen=True)
class JobInput:
    analysis: Analysis[Any]
    options: list[Fields]
    rows: list[QuestionRows]
    """Like `options`, one for each question."""
    options_name: str = "input"
    """What the user knows the options as."""
    provenance: Provenance = field(default_factory=Provenance)
    """Complete once the rows have been read."""


def from_fields(task: object, fields: object) -> JobInput:
    analysis = analysis_named(task)
    rows = fields.get(analysis.rows_field) if isinstance(fields, Mapping) else None
    if not isinstance(fields, Mapping) or not isinstance(rows, list | Iterator):
        raise InvalidInputError(f"input must be an object with the list {analysis.rows_field}.")
    options = {name: value for name, value in fields.items() if name != analysis.rows_field}
    return JobInput(analysis, [options], [QuestionRows(None, ((row, None) for row in rows))])


def from_files(analysis: Analysis[Any], files: Files, options: Fields) -> JobInput:
    """Options that say how to read the files are used up here. The rest are the job's own."""
    own = {name: value for name, value in options.items() if value is not None}
    reading = {name: own.pop(name) for name in analysis.reading.model_fields if name in own}
    rows = analysis.read(files, validated(analysis.reading, reading, "options"))
    if len(rows) > 1:
        files.provenance.questions = [asked.question for asked in rows]
    of_each = options_of_each(own, files.provenance.questions)
    return JobInput(analysis, of_each, rows, "options", files.provenance)


@contextmanager
def submission(given: JobInput, registry: Registry, settings: Settings) -> Iterator[Submission]:
    analysis, columns, questions = given.analysis, given.rows[0].columns, given.provenance.questions
    options, *later = _checked_options(given, settings)
    reading = _second_reading(given, settings)
    model = registry.resolve(options.model or analysis.family, analysis.family)
    others = pinned_models(analysis.rounds, model, registry)
    fingerprint = hashlib.sha256(f"{analysis.name} {options!r} {columns}".encode())
    fingerprint.update("".join(map(repr, filter(None, [*later, reading]))).encode())
    admitted = [analysis.admitted(own, options, settings) for own in _entries(given.rows)]
    total = 0

    def counted() -> Iterator[NewChunk]:
        nonlocal total
        for chunk in chunked(admitted):
            total += chunk.size
            enforce(settings, analysis.rows_setting, analysis.rows_field, total, "rows or more")
            fingerprint.update(chunk.input.encode())
            yield chunk

    with spooled(counted()) as chunks:
        if not total and given.provenance.skipped:
            causes = " ".join(given.provenance.warnings[:_MOST_CAUSES])
            raise InvalidInputError(f"No file could be read. {causes}")
        if not total:
            raise InvalidInputError(f"There are no {analysis.rows_field}. Send at least one.")
        own = options.model_dump(exclude={"model"})
        if questions and own.get("context"):
            own["context"] = [dict(asked)["context"] for asked in (options, *later)]
        spec = Spec(analysis.name, model, own, columns, others, given.provenance)
        yield Submission(spec, chunks, total, fingerprint.hexdigest(), reading)


def _checked_options(given: JobInput, settings: Settings) -> list[Request]:
    of_each = [{name: own[name] for name in own if name != OPTION} for own in given.options]
    for options in of_each:
        check_in_job(given.analysis.options, options, settings)
    return [validated(given.analysis.options, own, given.options_name) for own in of_each]


def _second_reading(given: JobInput, settings: Settings) -> Fields | None:
    asked = given.options[0].get(OPTION)
    if asked is None or asked is False:
        return None
    return reading_request(given.analysis.name, asked, range(len(given.options)), settings)


def _entries(questions: Sequence[QuestionRows]) -> list[Iterable[SentRow]]:
    """The table's cells are stored once, with the first question."""
    first, *later = questions
    return [first.entries, *(((row, None) for row, _ in rows.entries) for rows in later)]


def chunked(questions: Sequence[Iterable[SentRow]]) -> Iterator[NewChunk]:
    """Each chunk's input is one line of JSON."""
    for question, entries in enumerate(questions):
        first = 0
        for chunk in batches_by_length(map(encoded, entries), _CHUNK_CHARACTERS, count=CHUNK_ROWS):
            line = f'{{"first": {first}, "entries": [{", ".join(chunk)}]}}\n'
            yield NewChunk(question, len(chunk), line)
            first += len(chunk)


@contextmanager
def spooled(chunks: Iterable[NewChunk]) -> Iterator[Iterable[NewChunk]]:
    """The chunks wait on disk, so that the database is locked only while they are inserted."""
    with TemporaryFile("w+", encoding="ascii") as spool:
        heads = []
        for question, size, line in chunks:
            heads.append((question, size))
            spool.write(line)
        spool.seek(0)
        yield (NewChunk(*head, line) for head, line in zip(heads, spool, strict=True))
