"""Turns a user's file into a job's rows."""

from collections.abc import Callable, Iterable
from pathlib import Path

from antilogy.core.errors import InvalidInputError
from antilogy.core.limits import Limits
from antilogy.ecase.sentences import sentence_spans
from antilogy.formats.documents import DOCUMENT_SUFFIXES, read_document
from antilogy.formats.tables import Table, cell_text, open_table
from antilogy.jobs.kinds import Fields, JobKind
from antilogy.jobs.submission import Entry, JobInput

_PAIR = ("context", "x", "y")

_Entries = Callable[[], Iterable[Entry]]


def from_file(kind: JobKind, path: Path, name: str, options: Fields, limits: Limits) -> JobInput:
    """Options that say how to read the file are used up here. The rest are the task's own."""
    options = {key: value for key, value in options.items() if value is not None}
    limit = limits.max_job_body_bytes
    reads_documents = kind.name in ("argument-structure", "counterarguments")
    if reads_documents and Path(name).suffix.lower() in DOCUMENT_SUFFIXES:
        columns, entries = _document(
            kind, read_document(path, limit=limit, name=name).text, name, options
        )
    else:
        keys = [f"{field}_column" for field in _PAIR] if kind.name == "dichotomy" else ["column"]
        named = [_name(options, key) for key in keys]
        expect = [*filter(None, named), *(_PAIR if kind.name == "dichotomy" else ())]
        table = open_table(path, limit=limit, name=name, expect=expect)
        read = _pairs if kind.name == "dichotomy" else _texts
        columns, entries = table.columns, read(kind, table, named, options)
    return JobInput(kind, options, entries, columns, "options")


def _name(options: Fields, key: str) -> str | None:
    if not isinstance(name := options.pop(key, None), str | None):
        raise InvalidInputError(f"options.{key} must be a column's name.")
    return name


def _document(kind: JobKind, text: str, name: str, options: Fields) -> tuple[list[str], _Entries]:
    if kind.name == "argument-structure":
        row = {"id": name, "text": text, "threshold": options.pop("threshold", None)}
        return ["file", "text"], lambda: [(row, [name, text])]
    sentences = [(text[start:end], start, end) for start, end in sentence_spans(text)]
    return ["text", "start", "end"], lambda: ((cells[0], cells) for cells in sentences)


def _texts(kind: JobKind, table: Table, named: list[str | None], options: Fields) -> _Entries:
    column = table.text_column(named[0])
    if kind.name != "argument-structure":
        return lambda: ((cell_text(cells[column]), cells) for cells in table.rows())
    shared = {"threshold": options.pop("threshold", None)}
    return lambda: ((shared | {"text": cell_text(cells[column])}, cells) for cells in table.rows())


def _pairs(_: JobKind, table: Table, named: list[str | None], options: Fields) -> _Entries:
    shared = {"context": options.pop("context")} if "context" in options else {}
    wanted = {field: name or field for field, name in zip(_PAIR, named, strict=True)}
    columns = {field: table.find(name) for field, name in wanted.items() if field not in shared}
    return lambda: (
        (shared | {field: cell_text(cells[index]) for field, index in columns.items()}, cells)
        for cells in table.rows()
    )
