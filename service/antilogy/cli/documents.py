"""Writes a file for each document of a job, in the formats of a graph."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from antilogy.analyses.presenting import Presenter
from antilogy.analyses.reading import Files
from antilogy.analyses.structure import document_name
from antilogy.cli.options import warn
from antilogy.cli.paths import Output, writing
from antilogy.client import JobResult
from antilogy.core.errors import InvalidInputError
from antilogy.core.replies import StructureReply
from antilogy.core.text import storable
from antilogy.formats.output import check_output
from antilogy.jobs.results import model_summaries


def graph_outputs(
    presenter: Presenter, files: Files, paths: Sequence[Path], format: str | None
) -> list[Output]:
    """One document goes to each of the paths, or is printed. Several go into one folder."""
    inputs = [file.path for file in files.files]
    if not (files.only and files.only.is_document):
        if len(paths) != 1 or paths[0].suffix or paths[0].is_file():
            raise InvalidInputError(
                "--format writes a file for each document, so --output must name a folder."
            )
        return [partial(_write_each, presenter, paths[0], str(format), inputs)]
    if format == "brat" and not paths:
        raise InvalidInputError(
            "brat is two files. Give --output NAME.ann, and NAME.txt comes too."
        )
    targets: Sequence[Path | None] = paths or [None]
    outputs: list[Output] = []
    for path in targets:
        check_output(path, inputs)
        outputs.append(
            partial(_write_one, presenter, path, format or _format_of(presenter, path), inputs)
        )
    return outputs


def _write_one(
    presenter: Presenter, path: Path | None, format: str, inputs: list[Path], result: JobResult
) -> None:
    if format not in presenter.graph_formats:
        with writing(path, inputs) as stream:
            stream.writelines(result.export(format))
        return
    ((_, text, reply),) = _documents(result, 0)
    reply.warnings[:0] = result.job.provenance.warnings if result.job.provenance else []
    if not _write(path, format, text, presenter.graph_formats[format].write(text, reply), inputs):
        raise InvalidInputError("Choose another --output, or delete that file.")


def _write_each(
    presenter: Presenter, folder: Path, format: str, inputs: list[Path], result: JobResult
) -> None:
    """Each keeps its source's whole name, so that notes.md and notes.pdf stay apart."""
    kind, count, written = presenter.graph_formats[format], len(model_summaries(result.job)), set()
    for question in range(count):
        own = folder / f"question-{question + 1}" if count > 1 else folder
        for name, text, reply in _documents(result, question):
            # A file that was named by itself may lie anywhere, and its output must not.
            is_outside = Path(name).is_absolute() or ".." in Path(name).parts
            path = own / f"{Path(name).name if is_outside else name}{kind.suffix}"
            if path in written:
                raise InvalidInputError(
                    f"Two documents would be written to {path}. Run each by itself."
                )
            written.add(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            _write(path, format, text, kind.write(text, reply), inputs)


def _documents(result: JobResult, question: int) -> Iterator[tuple[str, str, StructureReply]]:
    """The name, the text and the graph of each row that has one."""
    for row in result.review(question).rows(status="unread"):
        reply = StructureReply(model=result.job.model, **row)
        yield document_name(row["id"], row["index"]), row["text"], reply


def _format_of(presenter: Presenter, output: Path | None) -> str:
    if output is None:
        return "json"
    endings = {kind.suffix: name for name, kind in presenter.graph_formats.items()}
    endings |= {f".{name}": name for name in ("html", "csv", "tsv", "xlsx")}
    if matches := [ending for ending in endings if output.name.lower().endswith(ending)]:
        return endings[max(matches, key=len)]
    raise InvalidInputError(f"Give --format, or end --output in one of {', '.join(endings)}.")


def _write(path: Path | None, format: str, text: str, content: str, inputs: list[Path]) -> bool:
    if path and format == "brat":
        return _write_brat(path, text, content, inputs)
    with writing(path, inputs) as stream:
        stream.write(content.encode())
    return True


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
