"""The commands that answer one question, in process or from a server."""

import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from antilogy.core.decoding import decode
from antilogy.core.errors import InvalidInputError, TooLargeError
from antilogy.core.replies import Reply
from antilogy.core.settings import load_settings

if TYPE_CHECKING:
    from antilogy.client import Client

Url = Annotated[str | None, Option(help="A server to ask, in place of running the model here.")]
Key = Annotated[str | None, Option(envvar="ANTILOGY_API_KEY", help="The server's key.")]
Model = Annotated[str | None, Option(help="NAME, NAME@ALIAS or NAME:VERSION.")]


def dichotomy(
    x: Annotated[str, Argument(help="One statement.")],
    y: Annotated[str, Argument(help="The other.")],
    context: Annotated[str, Option(help="A claim, a question or a topic.")],
    url: Url = None,
    api_key: Key = None,
    model: Model = None,
) -> None:
    """Say how opposed two statements are, as JSON."""
    with open_client(url, api_key) as client:
        _show(client.dichotomy(context, x, y, model=model))


def structure(
    file: Annotated[Path, Argument(help="A text file, or - for standard input.")],
    threshold: Annotated[float | None, Option(help="The least probability of a link.")] = None,
    url: Url = None,
    api_key: Key = None,
    model: Model = None,
) -> None:
    """Find a document's graph of support and attack, as JSON."""
    text = _read(file)
    with open_client(url, api_key) as client:
        _show(client.argument_structure(text, threshold=threshold, model=model))


def open_client(url: str | None, api_key: str | None, **settings: Any) -> "Client":
    from antilogy.client import Client

    for chatty in ("antilogy.worker", "antilogy.inference"):
        logging.getLogger(chatty).setLevel(logging.WARNING)
    return Client(url, api_key=api_key, **settings)


def _read(file: Path) -> str:
    limit = load_settings().max_body_bytes
    try:
        with sys.stdin.buffer if str(file) == "-" else file.open("rb") as stream:
            data = stream.read(limit + 1)
        if len(data) > limit:
            raise TooLargeError(f"{file} is over the limit of {limit:,} bytes. Split it.")
        return decode(data)
    except ValueError as error:
        raise InvalidInputError(f"Cannot read {file}: {error}.") from error


def _show(reply: Reply) -> None:
    for warning in reply.warnings:
        print(f"antilogy: {warning}", file=sys.stderr)
    sys.stdout.buffer.write(reply.model_dump_json(indent=2).encode() + b"\n")
