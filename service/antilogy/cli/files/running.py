"""What every run over files needs: a job with a progress bar, and outputs that appear whole."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from antilogy.cli.terminal import warn
from antilogy.client import Client, JobResult
from antilogy.core.errors import InvalidInputError
from antilogy.core.settings import load_settings
from antilogy.formats.output import replacing
from antilogy.formats.tables import WRITABLE_SUFFIXES, write_table
from antilogy.jobs import columns
from antilogy.jobs.kinds import JOB_KINDS, Fields
from antilogy.jobs.submission import JobInput
from antilogy.jobs.uploads import from_file


def read_rows(task: str, path: Path, options: Fields) -> JobInput:
    return from_file(JOB_KINDS[task], path, str(path), options, load_settings())


@contextmanager
def job(client: Client, task: str, options: Fields, rows: Iterable[Any]) -> Iterator[JobResult]:
    console = Console(stderr=True)
    parts = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*parts, console=console, transient=True, disable=not console.is_terminal)
    line = bar.add_task("Reading", total=None)

    def show(progress: Any) -> None:
        bar.start()  # Not before, or it would draw over a download's own bar.
        bar.update(line, completed=progress.done, total=progress.total)

    fields = options | {JOB_KINDS[task].rows_field: iter(rows)}
    try:
        with client.job(task, fields, progress=show) as result:
            bar.stop()
            _report_trouble(result)
            yield result
    finally:
        bar.stop()


def _report_trouble(result: JobResult) -> None:
    for warning in (result.job.summary or {})["warnings"]:
        warn(warning)
    if failed := result.job.progress.failed:
        number, row = next((n, row) for n, row in enumerate(result.rows(), 1) if "error" in row)
        total = result.job.progress.total
        message = f"{failed:,} of {total:,} got no answer. Row {number}: {row['error']['detail']}"
        if failed == total:
            raise InvalidInputError(message)
        warn(message)


@contextmanager
def writing(path: Path | None, inputs: Iterable[Path]) -> Iterator[BinaryIO]:
    """Entered ahead of the work, so that a bad path shows at once."""
    if path is None:
        yield sys.stdout.buffer
    else:
        with replacing(path, inputs=inputs) as stream:
            yield stream


def suffix_of(path: Path | None, default: str, *others: str) -> str:
    suffix = default if path is None else path.suffix.lower()
    if suffix not in (known := (*WRITABLE_SUFFIXES, *others)):
        raise InvalidInputError(f"--output must end in one of {', '.join(known)}.")
    return suffix


def write_answers(
    stream: BinaryIO, suffix: str, given: JobInput, results: Iterable[Fields]
) -> None:
    """The user's table, with our columns after theirs."""
    task = given.kind.name
    rows = ((*entry, result) for entry, result in zip(given.entries(), results, strict=True))
    cells = columns.table_rows(task, rows, nested=suffix in (".json", ".jsonl"))
    write_table(stream, suffix, columns.header(task, given.columns), cells)


def rows_of(given: JobInput) -> Iterator[object]:
    return (row for row, _ in given.entries())
