"""The command that measures what a reduced precision costs a model."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from antilogy.cli.options import Data, open_store, show_table
from antilogy.core.errors import InvalidInputError, needs_extra
from antilogy.core.settings import load_settings


def precision(
    model: Annotated[str, Argument(help="A checkpoint folder, or a registered model.")],
    reduced: Annotated[Literal["fp16", "int8"], Argument(help="The precision to measure.")],
    data: Data = Path("data"),
    corpus: Annotated[
        list[str] | None, Option(help="Add a sample of this corpus's validation split.")
    ] = None,
    record: Annotated[
        bool, Option("--record", help="Write the finding in the folder's manifest.")
    ] = False,
) -> None:
    """Compare a reduced precision with fp32, on a CPU. It fails unless that is harmless."""
    with needs_extra("train", "Measuring a precision"):
        from antilogy.training.evaluation.precision import measure, sample
        from antilogy.training.export import write_manifest
    from antilogy.runtime.checkpoint import MANIFEST, Checkpoint

    if (Path(model) / MANIFEST).exists():
        checkpoint = Checkpoint.open(Path(model))
    elif record:
        raise InvalidInputError(f"--record needs a checkpoint folder, and {model} is not one.")
    else:
        with open_store() as store:
            checkpoint = store.registry.artifacts.get(store.registry.resolve(model).digest)
    manifest = checkpoint.manifest
    found = measure(checkpoint, reduced, sample(manifest.task, data, corpus or []), load_settings())
    rows = (
        [name, c.examples, f"{c.before:.1f}", f"{c.after:.1f}", c.better, c.worse]
        for name, c in found.metrics.items()
    )
    show_table(["right answers on", "examples", "fp32", reduced, "better", "worse"], rows)
    print(
        f"\n{reduced} is {'harmless' if found.is_harmless else 'not harmless'}. The mean changes "
        f"by {0 - found.mean_loss:+.2f} points. Losses beyond chance: "
        f"{', '.join(found.beyond_chance) or 'none'}."
    )
    if record:
        listed = [other for other in manifest.harmless_precisions if other != reduced]
        update = {"harmless_precisions": listed + [reduced] * found.is_harmless}
        write_manifest(manifest.model_copy(update=update), checkpoint.folder)
    sys.exit(not found.is_harmless)
