"""The commands that get data and train on it."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from antilogy.core.extras import needs_extra

Data = Annotated[Path, Option(help="The folder that holds a folder for each corpus.")]


def train(
    recipe: Annotated[str, Argument(help="A TOML file, or a packaged recipe such as doge.")],
    data: Data,
    output: Annotated[Path | None, Option(help="Default: runs/RECIPE.")] = None,
    overrides: Annotated[
        list[str] | None, Option("--set", help="Change a field, as in optimiser.epochs=1.")
    ] = None,
) -> None:
    """Train a checkpoint. After an interruption, the same command carries on."""
    from antilogy.training.recipe import load_recipe

    resolved = load_recipe(recipe, overrides or [])
    with needs_extra("train", "Training"):
        from antilogy.training import run
    run.train(resolved, data, output or Path("runs", Path(recipe).stem))


def list_corpora() -> None:
    """Show the public corpora, with their terms and sources."""
    from antilogy.training.corpora.catalogue import CORPORA

    for name, corpus in CORPORA.items():
        if corpus.upstream:
            print(f"{name} (for {corpus.task}): {corpus.credit}")
            print(f"    licence: {corpus.licence}\n    {corpus.upstream}")


def fetch(
    names: Annotated[list[str], Argument(help="From `antilogy corpora list`.")],
    data: Data = Path("data"),
) -> None:
    """Download corpora from their authors."""
    from antilogy.training.corpora import fetching
    from antilogy.training.corpora.catalogue import CORPORA

    for name in names:
        print(f"{fetching.fetch(name, data)}: {CORPORA[name].credit}, {CORPORA[name].licence}")
