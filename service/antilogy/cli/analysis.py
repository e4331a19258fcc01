"""The flags of the commands that analyse text. `antilogy.cli.files` does their work."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from antilogy.cli.options import AsJson, Column, Context, Key, Model, Url, open_client
from antilogy.cli.terminal import show_json
from antilogy.core.errors import InvalidInputError
from antilogy.core.requests import GraphFormatName

_TABLES = ".csv, .tsv, .xlsx, .json or .jsonl"


def dichotomy(
    x: Annotated[str, Argument(help="One statement, or a table of pairs.")],
    y: Annotated[str | None, Argument(help="The other statement.")] = None,
    context: Annotated[str | None, Option(help="A table may have it as a column.")] = None,
    output: Annotated[
        Path | None, Option(help=f"For a table: {_TABLES}. Default: print CSV.")
    ] = None,
    context_column: Annotated[str | None, Option(help="Default: context.")] = None,
    x_column: Annotated[str | None, Option(help="Default: x.")] = None,
    y_column: Annotated[str | None, Option(help="Default: y.")] = None,
    url: Url = None,
    api_key: Key = None,
    model: Model = None,
) -> None:
    """Say how opposed two statements are, or every pair of a table."""
    with open_client(url, api_key) as client:
        if y is None:
            from antilogy.cli.files.pairs import score_table

            columns = {"context_column": context_column, "x_column": x_column, "y_column": y_column}
            score_table(client, Path(x), output, {"context": context, "model": model, **columns})
        elif context is None or output:
            raise InvalidInputError("Two statements need --context, and take no --output.")
        else:
            show_json(client.dichotomy(context, x, y, model=model))


def structure(
    source: Annotated[
        Path, Argument(help="A document, a folder, a table, or - for standard input.")
    ],
    format: Annotated[GraphFormatName | None, Option(help="Default: by --output, or json.")] = None,
    output: Annotated[
        Path | None,
        Option(help="A file, report.html, or with --format and many documents a folder."),
    ] = None,
    threshold: Annotated[
        float | None, Option(min=0, max=1, help="A link's least probability.")
    ] = None,
    column: Column = None,
    url: Url = None,
    api_key: Key = None,
    model: Model = None,
) -> None:
    """Find the graph of support and attack in a document, or in many."""
    from antilogy.cli.files.graphs import GraphRun

    with open_client(url, api_key) as client:
        GraphRun(client, source, output, format, threshold, model).run(column)


def polarization(
    table: Annotated[Path, Argument(help="A table with a statement in each row.")],
    context: Context,
    output: Annotated[
        list[Path] | None, Option(help=f"report.html, or a table: {_TABLES}. May be repeated.")
    ] = None,
    column: Column = None,
    group_by: Annotated[str | None, Option(help="A column whose groups to compare.")] = None,
    as_json: AsJson = False,
    url: Url = None,
    api_key: Key = None,
    model: Model = None,
) -> None:
    """Sort statements into for, against and neutral, and say what each camp says."""
    from antilogy.cli.files.camps import sort_table

    options = {"context": context, "column": column, "model": model}
    with open_client(url, api_key) as client:
        sort_table(client, table, output or [], options, group_by=group_by, as_json=as_json)


def counterarguments(
    sources: Annotated[list[Path], Argument(help="Documents, folders or tables to search.")],
    context: Context,
    statement: Annotated[str, Option(help="What to find objections to.")],
    top_k: Annotated[int, Option(min=1, max=1000, help="How many to give at most.")] = 5,
    output: Annotated[Path | None, Option(help=f"A table: {_TABLES}.")] = None,
    column: Column = None,
    as_json: AsJson = False,
    url: Url = None,
    api_key: Key = None,
    model: Model = None,
) -> None:
    """Find the sentences that most oppose a statement, and say where they stand."""
    from antilogy.cli.files.objections import search

    options = {"context": context, "statement": statement, "top_k": top_k, "model": model}
    with open_client(url, api_key) as client:
        search(client, sources, output, options, column=column, as_json=as_json)
