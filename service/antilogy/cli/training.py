"""The commands that get data and train on it."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from antilogy.cli import models
from antilogy.cli.options import Data, Overrides, open_store
from antilogy.core.errors import needs_extra
from antilogy.core.settings import load_settings


def train(
    recipe: Annotated[str, Argument(help="A TOML file, or a packaged recipe such as doge.")],
    data: Data,
    output: Annotated[Path | None, Option(help="Default: runs/RECIPE.")] = None,
    overrides: Overrides = None,
    name: models.NewName = None,
    promote: models.Promote = False,
    register: Annotated[bool, Option(help="Add the checkpoint to the registry.")] = True,
) -> None:
    """Train a checkpoint, and register it. After an interruption, the same command carries on."""
    from antilogy.store.registry import check_name
    from antilogy.training.recipe import load_recipe

    resolved = load_recipe(recipe, overrides or [])
    check_name(name or resolved.task)
    with needs_extra("train", "Training"):
        from antilogy.training import device, run
    device.use_device(load_settings())
    written = run.train(resolved, data, output or Path("runs", Path(recipe).stem))
    for folder in written if register else ():
        with open_store() as store:
            models.add(store.registry, folder, name, "trained", promote=promote)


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
