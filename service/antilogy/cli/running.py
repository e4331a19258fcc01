"""Carries a command from its files, through a job, to its outputs."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from antilogy.analyses.analysis import Analysis, Answered, Fields, Finished
from antilogy.analyses.exports import check_format, export, overview
from antilogy.analyses.reading import Entry, Files, column_finder
from antilogy.cli import documents
from antilogy.cli.audit import AuditTable, Question
from antilogy.cli.options import show_json, warn
from antilogy.cli.paths import files_named, format_of, writing
from antilogy.client import Client, JobResult
from antilogy.core.errors import InvalidInputError
from antilogy.core.text import encoded
from antilogy.formats.terminal import one_line
from antilogy.jobs.submission import JobInput, from_files


@dataclass(frozen=True)
class Run:
    analysis: Analysis
    client: Client
    options: Fields
    outputs: Sequence[Path]
    format: str | None
    audit: int | None = None
    audit_table: Path | None = None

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
            with self._finished(files, group_by) as questions:
                for number, each in enumerate(questions, 1):
                    own = folder / f"question-{number}" if each.question else folder
                    documents.write_each(analysis, each, own, str(self.format), files)
            return None
        return self._export(files, group_by, as_json=as_json)

    def _export(self, files: Files, group_by: str | None, *, as_json: bool) -> None:
        analysis, printed = self.analysis, self.format or self.analysis.command.prints
        formats: dict[Path | None, str] = {
            path: self.format or format_of(path) for path in self.outputs
        } or ({None: printed} if printed else {})
        for format in formats.values():
            check_format(analysis, format)
        inputs = [file.path for file in files.files]
        with ExitStack() as stack:
            streams = [stack.enter_context(writing(path, inputs)) for path in formats]
            questions = stack.enter_context(self._finished(files, group_by))
            for stream, format in zip(streams, formats.values(), strict=True):
                stream.writelines(export(analysis, questions, format, analysis.command.layout))
            if as_json:
                grouped = [replace(each, group_by=group_by or "") for each in questions]
                print(json.dumps(overview(analysis, grouped), indent=2))
            elif analysis.command.prints is None and None not in formats:
                print(*_described(analysis, questions), sep="\n")

    @contextmanager
    def _finished(self, files: Files, group_by: str | None) -> Iterator[list[Finished]]:
        """Each question is a job. A server is sent the text alone, and the cells wait on disk."""
        given = from_files(self.analysis, files, self.options)
        with ExitStack() as stack:
            spools = [stack.enter_context(_spooled(rows.entries)) for rows in given.rows]
            if group_by:  # Before the work, and not after it.
                finder = column_finder(
                    given.rows[0].columns,
                    given.provenance,
                    lambda: (cells for _, cells in spools[0]()),
                )
                finder.column(group_by)
            for table in given.provenance.tables:
                warn(table.description)
            for warning in given.provenance.warnings:
                warn(warning)
            audit = self._audit(files, given, spools)  # Labelling need not wait for the model.
            questions = [
                stack.enter_context(self._answered(given, question, entries))
                for question, entries in enumerate(spools)
            ]
            if audit:
                questions = audit.laid_over(questions)
            yield [replace(each, group_by=group_by) for each in questions]

    def _audit(
        self, files: Files, given: JobInput, spools: Sequence[Callable[[], Iterator[Any]]]
    ) -> AuditTable | None:
        if not ((review := self.analysis.review) and (self.audit or self.audit_table)):
            return None
        inputs = [file.path for file in files.files]
        path = self.audit_table or Path(f"{inputs[0].stem}.audit.csv")
        if any(path.resolve() == output.resolve() for output in self.outputs):
            raise InvalidInputError(f"--output would replace the audit's {path}. Choose another.")
        questions = [
            Question(options["context"], (review.text(row) for row, _ in entries()))
            for options, entries in zip(given.options, spools, strict=True)
        ]
        table = AuditTable(path, review, questions)
        if path.exists() or not self.audit:
            table.read()
        if self.audit:
            table.extend(self.audit, inputs)
        return table

    @contextmanager
    def _answered(
        self, given: JobInput, question: int, entries: Callable[[], Iterator[Any]]
    ) -> Iterator[Finished]:
        options, provenance = given.options[question], given.provenance
        name = provenance.questions[question] if provenance.questions else None

        def rows() -> Iterator[Answered]:
            pairs = enumerate(zip(entries(), result.rows(), strict=True))
            return (Answered(n, row, cells, answer) for n, ((row, cells), answer) in pairs)

        fields = options | {self.analysis.rows_field: (row for row, _ in entries())}
        with _job(self.client, self.analysis.name, fields) as result:
            _report_trouble(result, name)
            model, summary = result.job.model, result.job.summary or {}
            columns = given.rows[question].columns
            summary["warnings"][:0] = provenance.warnings
            yield Finished(
                model, options, summary, rows, columns, provenance=provenance, question=name
            )


def _described(analysis: Analysis, questions: Sequence[Finished]) -> Iterator[str]:
    for number, each in enumerate(questions, 1):
        if each.question:
            yield "\n" * (number > 1) + f"Question {number}: {one_line(each.question)}"
        yield from analysis.describe(each)


@contextmanager
def _spooled(entries: Iterable[Entry]) -> Iterator[Callable[[], Iterator[Any]]]:
    """Gives a function that reads them back from disk."""

    def read() -> Iterator[Any]:
        with spool.open(encoding="ascii") as stream:
            yield from map(json.loads, stream)

    with TemporaryDirectory() as folder:
        spool = Path(folder, "rows")
        with spool.open("w", encoding="ascii") as stream:
            stream.writelines(f"{encoded(entry)}\n" for entry in entries)
        yield read


@contextmanager
def _job(client: Client, task: str, fields: Fields) -> Iterator[JobResult]:
    console = Console(stderr=True)
    parts = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*parts, console=console, transient=True, disable=not console.is_terminal)
    line = bar.add_task("Reading", total=None)

    def show(progress: Any) -> None:
        bar.start()  # Not before, or it would draw over a download's own bar.
        bar.update(line, completed=progress.done, total=progress.total)

    try:
        with client.job(task, fields, progress=show) as result:
            bar.stop()
            yield result
    finally:
        bar.stop()


def _report_trouble(result: JobResult, question: str | None) -> None:
    """A question with no answer at all ends the run, unless it is one of several."""
    summary, progress = result.job.summary or {}, result.job.progress
    place = f"In {question!r}: " if question else ""
    for warning in summary["warnings"]:
        warn(place + warning)
    if progress.failed:
        number, row = next((n, row) for n, row in enumerate(result.rows(), 1) if "error" in row)
        cause = f"Row {number}: {row['error']['detail']}"
        message = f"{progress.failed:,} of {progress.total:,} got no answer. {cause}"
        if progress.failed == progress.total and not question:
            raise InvalidInputError(message)
        warn(place + message)
