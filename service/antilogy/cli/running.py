"""Submits a command's files as one job, and saves that job's exports."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from antilogy.analyses.analysis import Analysis
from antilogy.analyses.exports import check_format
from antilogy.analyses.reading import Files
from antilogy.cli.audit import AuditTable
from antilogy.cli.documents import graph_outputs
from antilogy.cli.labels import LabelsTable
from antilogy.cli.options import show_json, warn
from antilogy.cli.paths import Output, files_named, format_of, writing
from antilogy.client import Client, JobResult
from antilogy.core.errors import Failure, InvalidInputError, error_from
from antilogy.core.records import Fields
from antilogy.core.second_reading import SecondReading
from antilogy.core.settings import load_settings
from antilogy.formats.output import check_output
from antilogy.jobs.results import model_summaries
from antilogy.jobs.submission import JobInput, from_files


@dataclass(frozen=True)
class Run:
    """One call of an analysis's command. The fields from `output` on are its flags."""

    analysis: Analysis[Any]
    client: Client
    options: Fields
    output: Sequence[Path] | None
    format: str | None
    as_json: bool = False
    group_by: list[str] | None = None
    unmasked: bool = False
    audit: int | None = None
    audit_table: Path | None = None
    labels: Path | None = None
    labels_column: str | None = None
    save_codebook: Path | None = None

    def on(self, arguments: Sequence[str]) -> None:
        route = self.analysis.routes[0]
        if request := self.analysis.presenter.command.request(arguments, self.options):
            if self.output or self.format:
                raise InvalidInputError("Only a file's result takes --output or --format.")
            return show_json(route.reply.model_validate(self.client.ask(route.path, request)))
        with files_named(arguments) as files:
            outputs = self._outputs(files)
            labels = self._labels_table(files)
            options = labels.completed(self.options) if labels else self.options
            audit = self._audit_table(files, options)
            with self._job(files, options) as result:
                _report_trouble(result)
                _apply(result, labels, audit)
                return _save(result, outputs)

    def _outputs(self, files: Files) -> list[Output]:
        """The files first, and then what is printed. A bad name or format shows before the work."""
        presenter, inputs = self.analysis.presenter, [file.path for file in files.files]
        is_document, paths = files.only and files.only.is_document, self.output or []
        if self.format in presenter.graph_formats or (presenter.graph_formats and is_document):
            return graph_outputs(presenter, files, paths, self.format)
        formats: dict[Path | None, str] = {p: self.format or format_of(p) for p in paths}
        if not formats and self.format:
            formats[None] = self.format
        elif not formats or presenter.command.prints == "txt":
            formats[None] = "summary" if self.as_json else presenter.command.prints
        for path, format in formats.items():
            check_format(self.analysis, format)
            check_output(path, inputs)
        outputs = [partial(self._export, path, format) for path, format in formats.items()]
        if self.save_codebook:
            check_output(self.save_codebook, [*inputs, *paths])
            return [partial(_save_codebook, self.save_codebook), *outputs]
        return [*outputs]

    def _export(self, path: Path | None, format: str, result: JobResult) -> None:
        group_by = self.group_by or ("" if format == "summary" else None)  # It always has `groups`.
        layout = self.analysis.presenter.command.layout
        blocks = result.export(format, layout=layout, group_by=group_by, masked=not self.unmasked)
        if format == "txt" and not path:  # In the terminal's own encoding.
            print(b"".join(blocks).decode(), end="", flush=True)
            return
        with writing(path, ()) as stream:
            stream.writelines(blocks)
            stream.flush()

    def _labels_table(self, files: Files) -> LabelsTable | None:
        if not self.labels:
            if self.labels_column:
                raise InvalidInputError("--labels-column names a column of --labels. Add that.")
            return None
        self._protect(self.labels, "the labels in")
        return LabelsTable(self.labels, self.labels_column, self._input(files, self.options))

    def _protect(self, path: Path, what: str) -> None:
        outputs = filter(None, [*(self.output or ()), self.save_codebook])
        if any(path.resolve() == output.resolve() for output in outputs):
            raise InvalidInputError(f"--output would replace {what} {path}. Choose another.")

    def _input(self, files: Files, options: Fields) -> JobInput:
        return from_files(self.analysis, Files(files.files, files.limit), options)

    def _audit_table(self, files: Files, options: Fields) -> AuditTable | None:
        """An audit need not wait for the model."""
        if not (self.audit or self.audit_table):
            return None
        inputs = [file.path for file in files.files]
        path = self.audit_table or Path(f"{inputs[0].stem}.audit.csv")
        self._protect(path, "the audit's")
        table = AuditTable(path, self._input(files, options))
        if path.exists() or not self.audit:
            table.read()
        if self.audit:
            table.extend(self.audit, inputs)
        return table

    @contextmanager
    def _job(self, files: Files, options: Fields) -> Iterator[JobResult]:
        console = Console(stderr=True)
        parts = (*Progress.get_default_columns(), MofNCompleteColumn())
        bar = Progress(*parts, console=console, transient=True, disable=not console.is_terminal)
        line = bar.add_task("Reading", total=None)

        def show(progress: Any) -> None:
            bar.start()  # Not before, or it would draw over a download's own bar.
            bar.update(line, completed=progress.done, total=progress.total)

        job = self.client.job_from_files(
            self.analysis.name, files, options, accepted=self._check_job, progress=show
        )
        try:
            with job as result:
                bar.stop()
                yield result
        finally:
            bar.stop()

    def _check_job(self, result: JobResult) -> None:
        """A wrong column or --group-by should show before the work."""
        if read := result.job.provenance:
            for line in (*(table.description for table in read.tables), *read.warnings):
                warn(line)
        if self.group_by:
            result.update(group_by=self.group_by)


def _report_trouble(result: JobResult) -> None:
    """A job with no answer at all ends the run."""
    job, summaries = result.job, model_summaries(result.job)
    reported = job.provenance.warnings if job.provenance else []
    for summary in summaries:
        place = f"In {summary['column']!r}: " if summaries[1:] else ""
        for warning in summary["warnings"][len(reported) :]:
            warn(place + warning)
        if reading := summary.get("second_reader"):
            warn(f"{place}{SecondReading(**reading)}")
    failures = [failure for summary in summaries for failure in summary.get("failures", ())]
    if failures and job.progress.total == 1:
        raise error_from(Failure(**failures[0]["error"]))
    if failures:
        cause = f"Row {failures[0]['index'] + 1}: {failures[0]['error']['detail']}"
        message = f"{job.progress.failed:,} of {job.progress.total:,} got no answer. {cause}"
        if job.progress.failed == job.progress.total:
            raise InvalidInputError(message)
        warn(message)


def _apply(result: JobResult, labels: LabelsTable | None, audit: AuditTable | None) -> None:
    """The audit's sample is drawn before anything is learned, so that its rows teach nothing."""
    tables = [table for table in (labels, audit) if table]
    try:
        for table in tables:
            table.apply(result)
        if labels:
            labels.teach(result)
    finally:
        if tables:
            result.update(keep=False)  # The labels are safe in their tables.
    if audit:
        audit.check_size(result)


def _save_codebook(path: Path, result: JobResult) -> None:
    """Each question after the first has a file of its own, with its number in the name."""
    for number in range(len(model_summaries(result.job))):
        text = json.dumps(result.review(number).codebook(), ensure_ascii=False, indent=2)
        with writing(path.with_stem(f"{path.stem}-{number + 1}") if number else path, ()) as stream:
            stream.write(f"{text}\n".encode())


def _save(result: JobResult, outputs: Sequence[Output]) -> None:
    """One that fails discards neither the others nor the result."""
    errors: list[Exception] = []
    for output in outputs:
        try:
            output(result)
        except Exception as error:
            errors.append(error)
    if unsaved := [error for error in errors if not isinstance(error, BrokenPipeError)]:
        for later in unsaved[1:]:
            warn(str(later))
        _keep(result)
    if errors:
        raise errors[0]


def _keep(result: JobResult) -> None:
    if result.can_be_kept:
        result.update(keep=True)
        return warn(f"The job is kept on the server, at /jobs/{result.job.id}.")
    folder = load_settings().home / "unsaved"
    folder.mkdir(0o700, parents=True, exist_ok=True)  # As private as the database beside it.
    for suffix in ("csv", "json"):
        result.save(folder / f"{result.job.id}.{suffix}")
    return warn(f"The result is kept in {folder / result.job.id}.csv and .json.")
