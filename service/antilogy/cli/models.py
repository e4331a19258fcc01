"""The commands that manage the registry."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from antilogy.cli.options import AsJson, open_store, show_json, show_table
from antilogy.core.errors import InvalidInputError
from antilogy.core.records import Origin
from antilogy.core.settings import load_settings

if TYPE_CHECKING:
    from antilogy.store.registry import Registry

Name = Annotated[str, Argument(help="The model's name.")]
NewName = Annotated[str | None, Option(help="The name to register under. Default: its task.")]
Promote = Annotated[bool, Option("--promote", help="Make it the champion.")]
Alias = Annotated[str, Option(help="The alias to move.")]

_BY = "command line"


def list_models() -> None:
    """Show every model, with its aliases."""
    with open_store() as store:
        rows = (
            [m.name, m.task, m.latest, ", ".join(f"{a}={v}" for a, v in m.aliases.items())]
            for m in store.registry.models()
        )
        show_table(["name", "task", "latest", "aliases"], rows)


def show(name: Name, as_json: AsJson = False) -> None:
    """Show a model's versions and its history. --json adds metrics, licences and hashes."""
    with open_store() as store:
        model = store.registry.describe(store.registry.resolve(name).name)
    if as_json:
        return show_json(model)
    versions = (
        [v.version, f"{v.created_at:%F %R}", v.origin, v.parent or "", v.digest[:12]]
        for v in model.versions
    )
    show_table(["version", "made (UTC)", "origin", "parent", "digest"], versions)
    print()
    history = ([c.alias, c.version, f"{c.at:%F %R}", c.action, c.by] for c in model.history)
    return show_table(["alias", "version", "since (UTC)", "action", "by"], history)


def register(
    folder: Annotated[Path, Argument(help="A folder that `antilogy train` wrote.")],
    name: NewName = None,
    promote: Promote = False,
) -> None:
    """Check that a checkpoint answers, and add it as a new version."""
    with open_store() as store:
        add(store.registry, folder, name, "registered", promote=promote)


def add(
    registry: "Registry", folder: Path, name: str | None, origin: Origin, *, promote: bool
) -> None:
    from antilogy.inference.loading import try_out
    from antilogy.runtime.checkpoint import Checkpoint

    checkpoint = Checkpoint.open(folder)
    try_out(checkpoint, load_settings())
    info = registry.register(name or checkpoint.manifest.task, checkpoint, origin)
    if promote:
        registry.promote(info.name, info.version, by=_BY)
    reference = f"{info.name}:{info.version}"
    if registry.resolve(info.name) == info:
        print(f"Registered {reference}, which is the champion.")
    else:
        print(f"Registered {reference}. To serve it: antilogy models promote {reference}")


def promote(
    model: Annotated[str, Argument(help="NAME:VERSION or NAME@ALIAS, or NAME and then VERSION.")],
    version: Annotated[int | None, Argument()] = None,
    alias: Alias = "champion",
) -> None:
    """Point an alias at a version. Running workers follow without a restart."""
    reference = model if version is None else f"{model}:{version}"
    if not {":", "@"} & set(reference):
        raise InvalidInputError(f"Say which version, as in {model}:2.")
    with open_store() as store:
        info = store.registry.resolve(reference)
        store.registry.promote(info.name, info.version, alias=alias, by=_BY)
    print(f"{info.name}@{alias} is now version {info.version}.")


def rollback(name: Name, alias: Alias = "champion") -> None:
    """Undo an alias's latest promotion."""
    with open_store() as store:
        version = store.registry.rollback(name, alias=alias, by=_BY)
    print(f"{name}@{alias} is version {version} again.")


def pull(
    models: Annotated[list[str] | None, Argument(help="Default: all but the optional.")] = None,
) -> None:
    """Download and build models now, so that later starts need no network."""
    from antilogy.inference.loading import load

    with open_store() as store:
        registry, settings = store.registry, load_settings()
        wanted = map(registry.resolve, models) if models else None
        usual = [*store.usual_models(), *map(registry.resolve, settings.preload)]
        for info in registry.with_companions(wanted or usual):
            checkpoint = registry.artifacts.get(info.digest)
            checkpoint.fetch_backbone()  # Even if it is built: another device needs another build.
            precision = load(checkpoint, info, settings).precision
            print(f"{info.name}:{info.version} is ready in {settings.home}, in {precision}.")
