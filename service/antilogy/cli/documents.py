"""Writes a file for each document, in the formats that an analysis has for one reply."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from antilogy.analyses.analysis import Analysis, Answered, Fields, Finished
from antilogy.analyses.exports import export
from antilogy.analyses.reading import Files, refuse_table_options
from antilogy.analyses.structure import documents_of
from antilogy.cli.options import warn
from antilogy.cli.paths import files_named, writing
from antilogy.core.decoding import decode
from antilogy.core.errors import InvalidInputError
from antilogy.core.limits import enforce
from antilogy.core.settings import load_settings
from antilogy.core.text import storable
from antilogy.core.validation import validated
from antilogy.formats.documents import DOCUMENT_SUFFIXES, Document
from antilogy.formats.input_file import NAME_THE_ENCODING
from antilogy.formats.tables import TABLE_SUFFIXES, TableOptions

if TYPE_CHECKING:
    from antilogy.cli.running import Run


def is_one_document(arguments: Sequence[str]) -> bool:
    path, tables = Path(arguments[0]), set(TABLE_SUFFIXES) - set(DOCUMENT_SUFFIXES)
    return len(arguments) == 1 and not path.is_dir() and path.suffix.lower() not in tables


def write_one(run: "Run", source: Path) -> None:
    """It goes by the direct route, and so waits for no job."""
    analysis, route = run.analysis, run.analysis.routes[0]
    outputs: Sequence[Path | None] = run.outputs or [None]
    formats = {path: run.format or _format_of(analysis, path) for path in outputs}
    if formats.get(None) == "brat":
        raise InvalidInputError(
            "brat is two files. Give --output NAME.ann, and NAME.txt comes too."
        )
    document = _read(source, run.options)
    text = document.text
    options = {
        name: value for name, value in run.options.items() if name in route.request.model_fields
    }
    with ExitStack() as stack:
        plain = (path for path, format in formats.items() if format != "brat")
        streams = {path: stack.enter_context(writing(path, [source])) for path in plain}
        reply: Any = route.reply.model_validate(
            run.client.ask(route.path, options | {"text": text})
        )
        reply.warnings[:0] = document.warnings
        for warning in reply.warnings:
            warn(warning)
        row = Answered(
            0, {"id": source.name, "text": text}, None, reply.model_dump(exclude={"model"})
        )
        for path, format in formats.items():
            if format not in analysis.formats:
                finished = Finished(reply.model, options, {}, lambda: [row])
                streams[path].writelines(export(analysis, [finished], format))
                continue
            content = analysis.formats[format].write(text, reply)
            if path in streams:
                streams[path].write(content.encode())
            elif path and not _write_brat(path, text, content, [source]):
                raise InvalidInputError("Choose another --output, or delete that file.")


def output_folder(outputs: Sequence[Path]) -> Path:
    if len(outputs) != 1 or outputs[0].suffix or outputs[0].is_file():
        raise InvalidInputError(
            "--format writes a file for each document, so --output must name a folder."
        )
    return outputs[0]


def write_each(
    analysis: Analysis, finished: Finished, folder: Path, format: str, files: Files
) -> None:
    """Each keeps its source's whole name, so that notes.md and notes.pdf stay apart."""
    inputs, written = [file.path for file in files.files], set()
    for name, text, reply in documents_of(finished):
        # A file that was named by itself may lie anywhere, and its output must not.
        inside = Path(name).name if Path(name).is_absolute() or ".." in Path(name).parts else name
        path = folder / f"{inside}{analysis.formats[format].suffix}"
        if path in written:
            raise InvalidInputError(
                f"Two documents would be written to {path}. Run each by itself."
            )
        written.add(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        content = analysis.formats[format].write(text, reply)
        if format == "brat":
            _write_brat(path, text, content, inputs)
        else:
            with writing(path, inputs) as stream:
                stream.write(content.encode())


def _format_of(analysis: Analysis, output: Path | None) -> str:
    if output is None:
        return "json"
    endings = {each.suffix: name for name, each in analysis.formats.items()} | {".html": "html"}
    if matches := [ending for ending in endings if output.name.lower().endswith(ending)]:
        return endings[max(matches, key=len)]
    raise InvalidInputError(f"Give --format, or end --output in one of {', '.join(endings)}.")


def _read(source: Path, options: Fields) -> Document:
    given = {name: value for name, value in options.items() if name in TableOptions.model_fields}
    reading = validated(TableOptions, given, "options")
    refuse_table_options(reading)
    if str(source) != "-":
        files = files_named([str(source)])
        return next(files.documents(files.files, reading.encoding))[1]
    settings = load_settings()
    data = sys.stdin.buffer.read(settings.max_job_body_bytes + 1)
    enforce(settings, "max_job_body_bytes", None, len(data), "bytes or more")
    try:
        return Document(text=decode(data, reading.encoding))
    except ValueError as error:
        raise InvalidInputError(f"Cannot read the input: {error}.", NAME_THE_ENCODING) from error


def _write_brat(path: Path, text: str, annotations: str, inputs: list[Path]) -> bool:
    """Neither file is ever replaced: an .ann that is there may hold hours of corrections."""
    contents = {path.with_suffix(".txt"): storable(text).encode(), path: annotations.encode()}
    for file, content in contents.items():
        if file.exists() and file.read_bytes() != content:
            warn(f"{file} is there already with other content, so {path.name} was not written.")
            return False
    for file, content in contents.items():
        if not file.exists():
            with writing(file, inputs) as stream:
                stream.write(content)
    return True
