"""What the commands share: options, what those open, and printing."""

import logging
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel
from typer import Option

from antilogy.core.settings import load_settings
from antilogy.formats.terminal import aligned, one_line

if TYPE_CHECKING:
    from antilogy.client import Client
    from antilogy.store.store import Store

Url = Annotated[str | None, Option(help="A server to ask, in place of running the model here.")]
ApiKey = Annotated[str | None, Option(envvar="ANTILOGY_API_KEY", help="The server's key.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Data = Annotated[Path, Option(help="The folder that holds a folder for each corpus.")]
Overrides = Annotated[
    list[str] | None, Option("--set", help="Change a field of the recipe: optimiser.epochs=1.")
]


def open_client(url: str | None, api_key: str | None, **settings: Any) -> "Client":
    from antilogy.client import Client

    for chatty in ("antilogy.worker", "antilogy.inference"):
        logging.getLogger(chatty).setLevel(logging.WARNING)
    return Client(url, api_key=api_key, **settings)


def open_store(*, upgrade: bool = False) -> "Store":
    from antilogy.store.store import Store

    return Store(load_settings(), upgrade=upgrade)


def warn(message: str) -> None:
    print(f"antilogy: {one_line(message)}", file=sys.stderr)


def show_json(value: BaseModel) -> None:
    for warning in getattr(value, "warnings", ()):
        warn(warning)
    sys.stdout.buffer.write(value.model_dump_json(indent=2).encode() + b"\n")


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(*aligned(header, rows), sep="\n")
