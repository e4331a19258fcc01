"""Makes an analysis's command, with a flag for each of its options."""

from collections.abc import Callable, Iterator
from dataclasses import fields
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from typer import Argument, Option

from antilogy.analyses.analysis import Analysis
from antilogy.analyses.exports import MEDIA_TYPES
from antilogy.analyses.prompts import TASKS
from antilogy.cli.options import ApiKey, AsJson, Url, open_client
from antilogy.core.errors import InvalidInputError
from antilogy.core.review import LARGEST_AUDIT
from antilogy.core.second_reading import ReadingOptions
from antilogy.formats.tables import ColumnChoice

_OUTPUT = "A table (.csv, .tsv, .xlsx, .json, .jsonl) or a report (.html). May be repeated."
_AUDIT_TABLE = (
    "The sample's table, whose labels are read back. Default for --audit: NAME.audit.csv."
)
_LABELS = "A table in which you have labelled some of the statements. The rest are learned from it."


def command_for(analysis: Analysis[Any]) -> Callable[..., None]:
    def command(sources: list[str], url: str | None, api_key: str | None, **flags: Any) -> None:
        from antilogy.cli.lists import gathered
        from antilogy.cli.running import Run

        own = {field.name: flags.pop(field.name) for field in fields(Run) if field.name in flags}
        limits = {name: flags.pop(f"second_reader_{name}", None) for name in ("share", "most")}
        if flags.get("second_reader"):
            flags["second_reader"] = limits
        elif set(limits.values()) != {None}:
            raise InvalidInputError("Nothing is sent to the LLM without --second-reader. Add it.")
        options = gathered(analysis, flags, own["output"] or [])
        given = {name: value for name, value in options.items() if value is not None}
        given |= analysis.presenter.command.reading
        with open_client(url, api_key) as client:
            Run(analysis, client, given, **own).on(sources)

    parameters = [
        Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
        for name, annotation, default in _parameters(analysis)
    ]
    # Typer reads the flags from these two.
    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {flag.name: flag.annotation for flag in parameters}
    return command


def _parameters(analysis: Analysis[Any]) -> Iterator[tuple[str, Any, Any]]:
    """The name, the annotation and the default of each."""
    command = analysis.presenter.command
    yield (
        "sources",
        Annotated[list[str], Argument(help=command.arguments)],
        Parameter.empty,
    )
    for name, field in (analysis.options.model_fields | analysis.reading.model_fields).items():
        if singular := command.lists.get(name):
            yield from _list_parameters(name, singular, field.description)
        elif name in command.documents:
            yield name, Annotated[Path | None, Option(help=field.description)], None
        elif name not in command.reading:
            kind, help = _plain(field.annotation), field.description
            if name == "context" and analysis.reading is ColumnChoice:
                kind, help = list[str], f"{help} Give one, or one for each --column."
            default = None if field.default == () else field.default
            annotation = Annotated[kind, Option(help=help)]  # type: ignore[valid-type]
            yield name, annotation, Parameter.empty if field.is_required() else default
    formats: Any = Literal[tuple({**analysis.presenter.graph_formats, **MEDIA_TYPES})]
    yield "output", Annotated[list[Path] | None, Option(help=_OUTPUT)], None
    yield (
        "format",
        Annotated[formats | None, Option(help="Default: from --output's extension.")],
        None,
    )
    if analysis.presenter.has_groups:
        groups = Option(help="A column whose groups to compare. Repeat it for more.")
        yield "group_by", Annotated[list[str] | None, groups], None
        unmasked = Option("--unmasked", help="Show names and contact details in the report.")
        yield "unmasked", Annotated[bool, unmasked], False
    if analysis.review and analysis.review.audits:
        size = Option(min=1, max=LARGEST_AUDIT, help="Write a random sample of this size to label.")
        yield "audit", Annotated[int | None, size], None
        yield "audit_table", Annotated[Path | None, Option(help=_AUDIT_TABLE)], None
        yield "labels", Annotated[Path | None, Option(help=_LABELS)], None
        column = Option(help="The column of --labels that holds them. Default: camp, or themes.")
        yield "labels_column", Annotated[str | None, column], None
    if "themes" in command.lists:
        codebook = Option(help="Write the themes and their examples as JSON, for --themes.")
        yield "save_codebook", Annotated[Path | None, codebook], None
    if analysis.name in TASKS:
        yield from _reader_parameters(TASKS[analysis.name].defaults)
    if command.prints == "txt":
        yield "as_json", AsJson, False
    yield "url", Url, None
    yield "api_key", ApiKey, None


def _reader_parameters(defaults: ReadingOptions) -> Iterator[tuple[str, Any, Any]]:
    flag = Option("--second-reader", help="Send some rows to the LLM at ANTILOGY_LLM_URL.")
    yield "second_reader", Annotated[bool | None, flag], None
    share = Option(help=f"The share of the rows to send. Default: {defaults.share}.")
    yield "second_reader_share", Annotated[float | None, share], None
    most = Option(help=f"The most rows to send. Default: {defaults.most}.")
    yield "second_reader_most", Annotated[int | None, most], None


def _list_parameters(name: str, singular: str, help: str | None) -> Iterator[tuple[str, Any, Any]]:
    yield singular, Annotated[list[str] | None, Option(help=f"{help} May be repeated.")], None
    saved = ", a saved codebook" if name == "themes" else ""
    file = Option(help=f"A table of {name}{saved}, or a text file with one on each line.")
    yield name, Annotated[Path | None, file], None
    column = Option(help=f"The column of --{name} that holds them.")
    yield f"{name}_column", Annotated[str | None, column], None


def _plain(kind: Any) -> Any:
    """The type without its constraints, which validation applies later."""
    if get_origin(kind) in (list, tuple):
        return list[str]
    return _plain(get_args(kind)[0]) if get_args(kind) else kind
