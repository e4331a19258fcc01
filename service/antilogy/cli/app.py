"""The command's entry point. Each command imports what it needs when it runs, to start quickly."""

import logging
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from antilogy.cli import analysis, evaluation, serving, training
from antilogy.core.errors import AntilogyError


def create_cli() -> typer.Typer:
    cli = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    cli.callback()(_root)
    for command in (serving.serve, serving.worker, analysis.dichotomy, analysis.structure):
        cli.command()(command)
    cli.command()(training.train)
    cli.command()(evaluation.evaluate)
    models = typer.Typer(no_args_is_help=True, help="Manage the models that are served.")
    models.command()(serving.pull)
    cli.add_typer(models, name="models")
    corpora = typer.Typer(no_args_is_help=True, help="Get the public corpora.")
    corpora.command("list")(training.list_corpora)
    corpora.command()(training.fetch)
    cli.add_typer(corpora, name="corpora")
    return cli


def _show_version(asked: bool) -> None:
    if asked:
        print(version("antilogy"))
        raise typer.Exit


def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version and exit.")
    ] = False,
) -> None:
    """Find disagreement in text."""


def main() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("antilogy").setLevel(logging.INFO)
    try:
        create_cli()()
    except AntilogyError as error:
        sys.exit(f"antilogy: {error.detail}")
    except OSError as error:
        if not error.filename:
            raise
        sys.exit(f"antilogy: Cannot use {error.filename}: {error.strerror}.")
