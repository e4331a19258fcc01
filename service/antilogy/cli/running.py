"""Carries a command from its files, through a job, to its outputs."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from antilogy.analyses.analysis import Analysis, Answered, Fields, Finished
from antilogy.analyses.exports import export, overview
from antilogy.analyses.reading import Files
from antilogy.cli import documents
from antilogy.cli.options import show_json, warn
from antilogy.cli.paths import files_named, format_of, writing
from antilogy.client import Client, JobResult
from antilogy.core.errors import InvalidInputError
from antilogy.core.text import encoded
from antilogy.formats.tables import find_column
from antilogy.jobs.submission import JobInput, from_files


@dataclass(frozen=True)
class Run:
    analysis: Analysis
    client: Client
    options: Fields
    outputs: Sequence[Path]
    format: str | None

    def on(self, arguments: Sequence[str], *, as_json: bool, group_by: str | None) -> None:
        analysis, route = self.analysis, self.analysis.routes[0]
        if request := analysis.from_arguments(arguments, self.options):
            if self.outputs or self.format:
                raise InvalidInputError("Only a file's result takes --output or --format.")
            return show_json(route.reply.model_validate(self.client.ask(route.path, request)))
        if analysis.formats and documents.is_one_document(arguments):
            return documents.write_one(self, Path(arguments[0]))
        files = files_named(arguments)
        if self.format in analysis.formats:
            folder = documents.output_folder(self.outputs)
            with self._finished(files, group_by) as finished:
                return documents.write_each(analysis, finished, folder, str(self.format), files)
        return self._export(files, group_by, as_json=as_json)

    def _export(self, files: Files, group_by: str | None, *, as_json: bool) -> None:
        analysis, printed = self.analysis, self.format or self.analysis.command.prints
        formats: dict[Path | None, str] = {
            path: self.format or format_of(path) for path in self.outputs
        } or ({None: printed} if printed else {})
        inputs = [file.path for file in files.files]
        with ExitStack() as stack:
            streams = [stack.enter_context(writing(path, inputs)) for path in formats]
            finished = stack.enter_context(self._finished(files, group_by))
            for stream, format in zip(streams, formats.values(), strict=True):
                stream.writelines(export(analysis, finished, format, analysis.command.layout))
            if as_json:
                grouped = replace(finished, group_by=group_by or "")
                print(json.dumps(overview(analysis, grouped), indent=2))
            elif analysis.command.prints is None and None not in formats:
                print(*analysis.describe(finished), sep="\n")

    @contextmanager
    def _finished(self, files: Files, group_by: str | None) -> Iterator[Finished]:
        """A server is sent the text alone. The table's other cells wait here, on disk."""
        given = from_files(self.analysis, files, self.options)
        if group_by:  # Before the work, and not after it.
            find_column(files.files[0].name, given.rows.columns or [], group_by)
        with TemporaryDirectory() as folder:
            spool = Path(folder, "rows")
            with spool.open("w", encoding="ascii") as stream:
                stream.writelines(f"{encoded(entry)}\n" for entry in given.rows.entries)
            for warning in given.provenance.warnings:
                warn(warning)

            def entries() -> Iterator[Any]:
                with spool.open(encoding="ascii") as stream:
                    yield from map(json.loads, stream)

            def rows() -> Iterator[Answered]:
                pairs = enumerate(zip(entries(), result.rows(), strict=True))
                return (Answered(n, row, cells, answer) for n, ((row, cells), answer) in pairs)

            with _job(self.client, given, (row for row, _ in entries())) as result:
                model, summary, columns = result.job.model, result.job.summary, given.rows.columns
                yield Finished(
                    model, given.options, summary or {}, rows, columns, group_by=group_by
                )


@contextmanager
def _job(client: Client, given: JobInput, rows: Iterable[Any]) -> Iterator[JobResult]:
    console = Console(stderr=True)
    parts = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*parts, console=console, transient=True, disable=not console.is_terminal)
    line = bar.add_task("Reading", total=None)

    def show(progress: Any) -> None:
        bar.start()  # Not before, or it would draw over a download's own bar.
        bar.update(line, completed=progress.done, total=progress.total)

    fields = given.options | {given.analysis.rows_field: iter(rows)}
    try:
        with client.job(given.analysis.name, fields, progress=show) as result:
            bar.stop()
            _report_trouble(result)
            yield result
    finally:
        bar.stop()


def _report_trouble(result: JobResult) -> None:
    summary, progress = result.job.summary or {}, result.job.progress
    for warning in summary["warnings"]:
        warn(warning)
    for first in summary.get("failures", [])[:1]:
        cause = f"Row {first['index'] + 1}: {first['error']['detail']}"
        message = f"{progress.failed:,} of {progress.total:,} got no answer. {cause}"
        if progress.failed == progress.total:
            raise InvalidInputError(message)
        warn(message)
