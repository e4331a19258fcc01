"""Options that come from files: a list of texts such as `--claims`, or a document's text."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from antilogy.analyses.analysis import Analysis
from antilogy.analyses.reading import File, Files
from antilogy.cli.options import warn
from antilogy.core.errors import InvalidInputError
from antilogy.core.records import Fields
from antilogy.core.settings import load_settings
from antilogy.core.text import is_blank
from antilogy.formats.documents import read_document
from antilogy.formats.tables import TableOptions


def gathered(analysis: Analysis[Any], flags: Fields, outputs: Sequence[Path]) -> Fields:
    """The flags, with those of each list or document replaced by its texts."""
    options, command = dict(flags), analysis.presenter.command
    for path in filter(None, (flags[name] for name in (*command.lists, *command.documents))):
        if path.exists() and any(output.exists() and output.samefile(path) for output in outputs):
            raise InvalidInputError(f"--output would replace {path}. Choose another name.")
    for name in filter(flags.get, command.documents):
        with _own_remedies():
            document = read_document(flags[name], limit=load_settings().max_job_body_bytes)
        for warning in document.warnings:
            warn(warning)
        options[name] = document.text
    for name, singular in command.lists.items():
        texts = list(options.pop(singular) or ())
        path, column = options.pop(name), options.pop(f"{name}_column")
        if path and not column and name == "themes" and (codebook := _codebook_in(path)):
            texts = codebook + texts  # A parent may be given by its position.
        elif path:
            reading = TableOptions(hidden_rows=flags.get("hidden_rows"))
            texts += _texts_in(path, reading, column, name, singular)
        lacks_document = command.documents and not any(map(flags.get, command.documents))
        if not texts and (path or lacks_document):
            files = " or ".join(f"--{flag} FILE" for flag in (name, *command.documents))
            raise InvalidInputError(f"There are no {name}. Give --{singular} TEXT or {files}.")
        options[name] = texts or None
    return options


def _codebook_in(path: Path) -> list[Any] | None:
    """None for any other file, which is then read as a table and gets that reader's errors."""
    try:
        is_small = path.stat().st_size <= load_settings().max_job_body_bytes
        items = json.loads(path.read_bytes()) if is_small and path.is_file() else None
    except (OSError, ValueError, RecursionError):
        return None
    entries = [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
    is_codebook = all("label" in entry and "theme" not in entry for entry in entries)
    return items if entries and is_codebook else None


def _texts_in(
    path: Path, reading: TableOptions, column: str | None, name: str, singular: str
) -> Iterator[str]:
    files = Files([File(path, str(path))], load_settings().max_job_body_bytes)
    with _own_remedies(
        column=f"Name one with --{name}-column.",
        header_row=f"Make its first row a header, such as {singular!r}.",
    ):
        table = files.table([column] if column else [singular, name], reading)
        named = [title for title in table.columns if title.strip().lower() in (singular, name)]
        (chosen,) = table.text_columns([column] if column else named[:1])
    warn(table.summary([chosen]).description)
    return (text for text in map(chosen.text, table.rows()) if not is_blank(text))


@contextmanager
def _own_remedies(**remedies: str) -> Iterator[None]:
    """The usual flags apply to the other input, and not to this file."""
    remedies["encoding"] = "Save it as UTF-8."
    try:
        yield
    except InvalidInputError as error:
        if error.remedy and error.remedy.option in remedies:
            raise InvalidInputError(f"{error.cause} {remedies[error.remedy.option]}") from None
        raise
