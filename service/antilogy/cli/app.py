"""The command's entry point. Servers, runtimes and torch are imported only when they are used."""

import gc
import logging
import signal
import sys
from importlib.metadata import version
from io import TextIOWrapper
from typing import Annotated, Any

import typer

from antilogy.analyses.registry import ANALYSES
from antilogy.cli import evaluation, models, precision, schedules, serving, training
from antilogy.cli.analysis import command_for
from antilogy.core.disk import is_full, temporary_folder
from antilogy.core.errors import AntilogyError
from antilogy.core.logs import JsonFormatter, TextFormatter
from antilogy.core.settings import load_settings
from antilogy.formats.terminal import one_line

_OBJECTS_A_COLLECTION = 10_000
_COMMANDS: dict[str, list[Any]] = {
    "Serve": [serving.serve, serving.worker, serving.scheduler, serving.trainer, serving.doctor],
    "Train": [training.train, evaluation.evaluate, precision.precision],
}
_GROUPS: dict[str, tuple[str, str, list[Any]]] = {
    "models": (
        "Serve",
        "Manage the registry.",
        [
            models.list_models,
            models.show,
            models.register,
            models.promote,
            models.rollback,
            models.pull,
        ],
    ),
    "db": ("Serve", "Manage the database.", [serving.upgrade]),
    "corpora": ("Train", "Get the public corpora.", [training.list_corpora, training.fetch]),
    "schedule": (
        "Train",
        "Manage scheduled retraining.",
        [schedules.add, schedules.list_schedules, schedules.remove, schedules.run],
    ),
}


def create_cli() -> typer.Typer:
    cli = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    cli.callback()(_root)
    for analysis in ANALYSES:
        declared = analysis.presenter.command
        add = cli.command(declared.name, help=declared.purpose, rich_help_panel="Analyse")
        add(command_for(analysis))
    for panel, commands in _COMMANDS.items():
        for command in commands:
            cli.command(rich_help_panel=panel)(command)
    for name, (panel, purpose, commands) in _GROUPS.items():
        group = typer.Typer(no_args_is_help=True, help=purpose)
        for command in commands:
            group.command(command.__name__.partition("_")[0])(command)
        cli.add_typer(group, name=name, rich_help_panel=panel)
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


def _start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(
        JsonFormatter() if load_settings().log_format == "json" else TextFormatter()
    )
    logging.basicConfig(handlers=[handler])
    logging.getLogger("antilogy").setLevel(logging.INFO)
    logging.getLogger("rq").addHandler(logging.NullHandler())  # Or RQ adds a format of its own.


def main() -> None:
    # What is imported stays, and rows form no cycles, so most garbage collections find nothing.
    gc.freeze()
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    # Like Ctrl-C, it unwinds the command, which cancels its job and removes half-written files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, TextIOWrapper):  # A terminal may lack some of the user's letters.
        sys.stdout.reconfigure(errors="replace")
    try:
        _start_logging()
        create_cli()()
    except AntilogyError as error:
        sys.exit(f"antilogy: {one_line(error.detail)}")
    except OSError as error:
        if is_full(error) and not error.filename:
            places = f"the output, or {temporary_folder().path} (TMPDIR)"
            sys.exit(f"antilogy: A disk is full. It holds {places}. Make room there.")
        if not error.filename:
            raise
        sys.exit(f"antilogy: Cannot use {error.filename}: {error.strerror}.")
