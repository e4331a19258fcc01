"""Finds the graphs of one document, a folder or a table, and writes them."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from antilogy.cli.files.folders import documents_in, readable
from antilogy.cli.files.running import job, read_rows, rows_of, suffix_of, write_answers, writing
from antilogy.cli.terminal import warn
from antilogy.client import Client, JobResult
from antilogy.core.decoding import decode
from antilogy.core.errors import InvalidInputError
from antilogy.core.replies import StructureReply
from antilogy.core.settings import load_settings
from antilogy.core.text import storable
from antilogy.formats.documents import DOCUMENT_SUFFIXES
from antilogy.formats.graphs import FORMATS
from antilogy.formats.reports import graph_report
from antilogy.formats.tables import TABLE_SUFFIXES
from antilogy.jobs.kinds import JOB_KINDS
from antilogy.jobs.submission import Entry, JobInput

_TASK = "argument-structure"
_REPORT = ".html"


@dataclass(frozen=True)
class GraphRun:
    client: Client
    source: Path
    output: Path | None
    format: str | None
    threshold: float | None
    model: str | None

    def run(self, column: str | None) -> None:
        suffix = self.source.suffix.lower()
        if self.source.is_dir():
            paths = documents_in(self.source)
            self._many(self._from_folder(paths), paths)
        elif suffix in TABLE_SUFFIXES and suffix not in DOCUMENT_SUFFIXES:
            options = {"column": column, "threshold": self.threshold, "model": self.model}
            self._many(read_rows(_TASK, self.source, options), [self.source])
        else:
            self._one()

    def _one(self) -> None:
        name = self.format or _format_of(self.output)
        if name == "brat" and self.output is None:
            raise InvalidInputError(
                "brat is two files. Give --output NAME.ann, and NAME.txt comes too."
            )
        text = _read_one(self.source)
        if name == "brat" and self.output:
            if not _write_brat(self.output, text, self._reply(text), [self.source]):
                raise InvalidInputError("Choose another --output, or delete that file.")
            return
        with writing(self.output, [self.source]) as stream:
            reply = self._reply(text)
            if name == _REPORT:
                stream.write(graph_report([(self.source.name, text, reply)]).encode())
            else:
                stream.write(FORMATS[name].write(text, reply).encode())

    def _reply(self, text: str) -> StructureReply:
        reply = self.client.argument_structure(text, threshold=self.threshold, model=self.model)
        for warning in reply.warnings:
            warn(warning)
        return reply

    def _from_folder(self, paths: list[Path]) -> JobInput:
        documents = readable(paths, strict=False)
        named = {path.relative_to(self.source).as_posix(): text for path, text in documents}

        def entries() -> Iterator[Entry]:
            for name, text in named.items():
                yield {"id": name, "text": text, "threshold": self.threshold}, [storable(name)]

        return JobInput(JOB_KINDS[_TASK], {"model": self.model}, entries, ["file"])

    def _many(self, given: JobInput, inputs: list[Path]) -> None:
        running = job(self.client, _TASK, given.options, rows_of(given))
        if self.format:
            if self.output is None or self.output.suffix or self.output.is_file():
                raise InvalidInputError(
                    "--format writes a file for each document, so --output must name a folder."
                )
            with running as result:
                self._write_each(self.output, self.format, _graphs(given, result), inputs)
            return
        suffix = suffix_of(self.output, ".jsonl", _REPORT)
        with writing(self.output, inputs) as stream, running as result:
            if suffix == _REPORT:
                stream.write(graph_report(_graphs(given, result)).encode())
            else:
                write_answers(stream, suffix, given, result.rows())

    def _write_each(
        self,
        folder: Path,
        format: str,
        graphs: Iterator[tuple[str, str, StructureReply]],
        inputs: list[Path],
    ) -> None:
        """Each keeps its source's whole name, so that notes.md and notes.pdf stay apart."""
        for name, text, reply in graphs:
            path = folder / f"{name}{FORMATS[format].suffix}"
            path.parent.mkdir(parents=True, exist_ok=True)
            if format == "brat":
                _write_brat(path, text, reply, inputs)
            else:
                with writing(path, inputs) as stream:
                    stream.write(FORMATS[format].write(text, reply).encode())


def _format_of(output: Path | None) -> str:
    if output is None:
        return "json"
    endings = {each.suffix: name for name, each in FORMATS.items()} | {_REPORT: _REPORT}
    if matches := [ending for ending in endings if output.name.lower().endswith(ending)]:
        return endings[max(matches, key=len)]
    raise InvalidInputError(f"Give --format, or end --output in one of {', '.join(endings)}.")


def _read_one(source: Path) -> str:
    if str(source) != "-":
        return next(readable([source], strict=True))[1]
    limits = load_settings()
    data = sys.stdin.buffer.read(limits.max_job_body_bytes + 1)
    limits.enforce("The input", len(data), "bytes or more", "max_job_body_bytes")
    try:
        return decode(data)
    except ValueError as error:
        raise InvalidInputError(f"Cannot read the input: {error}.") from error


def _write_brat(path: Path, text: str, reply: StructureReply, inputs: list[Path]) -> bool:
    """Neither file is ever replaced: an .ann that is there may hold hours of corrections."""
    contents = {
        path.with_suffix(".txt"): storable(text).encode(),
        path: FORMATS["brat"].write(text, reply).encode(),
    }
    for file, content in contents.items():
        if file.exists() and file.read_bytes() != content:
            warn(f"{file} is there already with other content, so {path.name} was not written.")
            return False
    for file, content in contents.items():
        if not file.exists():
            with writing(file, inputs) as stream:
                stream.write(content)
    return True


def _graphs(given: JobInput, result: JobResult) -> Iterator[tuple[str, str, StructureReply]]:
    row: Any
    for number, (row, answer) in enumerate(zip(rows_of(given), result.rows(), strict=True), 1):
        if "error" not in answer:
            reply = StructureReply(model=result.job.model, **answer)
            yield row.get("id") or f"row-{number}", row["text"], reply
