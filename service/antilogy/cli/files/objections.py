"""Searches documents and tables for counter-arguments, and cites where each stands."""

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from antilogy.cli.files.folders import documents_in, readable
from antilogy.cli.files.running import job, read_rows, rows_of, suffix_of, writing
from antilogy.cli.terminal import one_line
from antilogy.client import Client
from antilogy.core.text import is_blank
from antilogy.ecase.sentences import sentence_spans
from antilogy.formats.documents import DOCUMENT_SUFFIXES
from antilogy.formats.tables import write_table
from antilogy.jobs.kinds import Fields

_COLUMNS = ("text", "file", "row", "start", "end", "probability", "score", "strength")


class _Citation(NamedTuple):
    file: str
    row: int | None
    """In a table, counting its rows of data from 1."""
    start: int
    end: int


def search(
    client: Client,
    sources: Sequence[Path],
    output: Path | None,
    options: Fields,
    *,
    column: str | None,
    as_json: bool,
) -> None:
    suffix, citations = suffix_of(output, ".csv"), list[_Citation]()
    files = {source: documents_in(source) for source in sources}

    def candidates() -> Iterator[str]:
        for source, paths in files.items():
            for text, citation in _candidates(source, paths, column):
                citations.append(citation)
                yield text

    with ExitStack() as stack:
        inputs = [path for paths in files.values() for path in paths]
        stream = stack.enter_context(writing(output, inputs))
        result = stack.enter_context(job(client, "counterarguments", options, candidates()))
        results = (result.job.summary or {})["results"]
        cited = [each | citations[each["index"]]._asdict() for each in results]
        if output:
            write_table(
                stream, suffix, _COLUMNS, ([row[name] for name in _COLUMNS] for row in cited)
            )
    if as_json:
        print(json.dumps({"model": result.job.model.model_dump(), "results": cited}, indent=2))
    else:
        _show(cited, len(citations))


def _candidates(
    source: Path, paths: list[Path], column: str | None
) -> Iterator[tuple[str, _Citation]]:
    if source.is_dir() or source.suffix.lower() in DOCUMENT_SUFFIXES:
        for path, text in readable(paths, strict=not source.is_dir()):
            for start, end in sentence_spans(text):
                yield text[start:end], _Citation(str(path), None, start, end)
    else:
        for number, row in enumerate(
            rows_of(read_rows("counterarguments", source, {"column": column})), 1
        ):
            if not is_blank(text := str(row)):
                yield text, _Citation(str(source), number, 0, len(text))


def _show(cited: list[Fields], searched: int) -> None:
    if not cited:
        print(f"None of the {searched:,} passages opposes the statement.")
    for rank, each in enumerate(cited, 1):
        place = f"row {each['row']}" if each["row"] else f"characters {each['start']}–{each['end']}"
        print(f"{rank}. {one_line(each['text'])}")
        print(f"   {one_line(each['file'])}, {place}; opposed: {each['probability']:.0%}")
