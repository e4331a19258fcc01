"""One training run, from a recipe to a checkpoint folder."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean, pstdev
from typing import Any

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, PartialState

from antilogy.core.errors import DataError
from antilogy.core.records import Source
from antilogy.runtime.checkpoint import MANIFEST, Checkpoint, read_manifest
from antilogy.runtime.manifest import Manifest, Metrics
from antilogy.training import sampling
from antilogy.training.corpora import catalogue
from antilogy.training.corpora.examples import Split
from antilogy.training.doge.trainee import DogeTrainee
from antilogy.training.ecase.trainee import EcaseTrainee
from antilogy.training.export import export, finish
from antilogy.training.loop import Loop
from antilogy.training.pretrained import Pretrained, adapt, backbone_of, inherit, load_pretrained
from antilogy.training.recipe import Data, Recipe, load_recipe, resolved
from antilogy.training.trainee import Dataset, Trainee, Validation

log = logging.getLogger(__name__)

STATE = "unfinished.pt"
_TRAINEES: dict[str, Callable[..., Trainee]] = {"doge": DogeTrainee, "ecase": EcaseTrainee}
_SHARED_BY_STAGES = ("backbone", "revision", "adapter", "seed", "fold", "folds")
# A later stage may have these, and an earlier one not.
_ADDED_LATER = {"relevance", "two_levels", "paragraph_marks"}


def train(recipe: Recipe, data: Path, output: Path) -> list[Path]:
    """Write a checkpoint to `output`, or one for each seed or fold below it.

    If an unfinished run is there, carry on with it. Of several processes, one gets the folders.
    """
    if recipe.repeat_over is None:
        _train(recipe, data, output)
        return [output] if PartialState().is_main_process else []
    field, values = (
        ("seed", recipe.seeds) if recipe.repeat_over == "seeds" else ("fold", range(recipe.folds))
    )
    folders = {output / f"{field}-{value}": value for value in values}
    for folder, value in folders.items():
        one = recipe.model_copy(update={field: value, "repeat_over": None})
        if not (folder / MANIFEST).exists() or _recipe_of(folder) != one:
            _train(one, data, folder)
    _summarise([Checkpoint.open(folder).manifest.metrics for folder in folders])
    return list(folders) if PartialState().is_main_process else []


def _summarise(runs: list[Metrics]) -> None:
    for corpus, figures in runs[0].items():
        for name in figures:
            values = [run[corpus][name] for run in runs if name in run.get(corpus, {})]
            log.info("%s %s: %.3g ± %.2g", corpus, name, fmean(values), pstdev(values))


def _train(recipe: Recipe, data: Path, output: Path) -> None:
    _check_output(output)
    datasets = [read_dataset(entry, data, recipe) for entry in recipe.data]
    sources = [source_of(*each) for each in zip(recipe.data, datasets, strict=True)]
    parent = _first_stage(recipe, recipe.after, data, output) if recipe.after else None
    fit(recipe, datasets, sources, output, parent)


def _first_stage(recipe: Recipe, name: str, data: Path, output: Path) -> Checkpoint:
    """It is kept beside the output, where a run that resumes finds it."""
    first = load_recipe(name)
    if first.task != recipe.task:
        raise DataError(f"after names {name}. Name a recipe for {recipe.task}.")
    _refuse_circle(name)
    shared = {field: getattr(recipe, field) for field in _SHARED_BY_STAGES}
    shape = recipe.network.model_dump(exclude=_ADDED_LATER)
    first = first.model_copy(update=shared | {"network": first.network.model_copy(update=shape)})
    folder = output.resolve().with_name(f"{output.resolve().name}.first")
    if not (folder / MANIFEST).exists():
        _train(first, data, folder)
    found = _recipe_of(folder)
    if any(getattr(found, field) != getattr(first, field) for field in (*shared, "network")):
        raise DataError(f"{folder} has another backbone, network, seed or fold. Delete it.")
    return Checkpoint.open(folder)


def _refuse_circle(name: str | None) -> None:
    seen = set()
    while name:
        if name in seen:
            raise DataError(f"Following `after` from {name} leads back to it. Remove one.")
        seen.add(name)
        name = load_recipe(name).after


def _recipe_of(folder: Path) -> Recipe:
    """With the defaults of any fields that have been added since it was trained."""
    return resolved(read_manifest(folder).recipe, [], str(folder))


def fit(
    recipe: Recipe,
    datasets: Sequence[Dataset[Any]],
    sources: list[Source],
    output: Path,
    parent: Checkpoint | None = None,
    *,
    is_retraining: bool = False,
) -> None:
    """With a `parent`, start from its weights. The recipe must then have its shape.

    A retraining keeps its parent's calibration, which was fitted on data that it does not have.
    """
    kept = parent if is_retraining else None
    if not kept and not any(dataset.validation for dataset in datasets):
        raise DataError("The recipe's data has no validation examples. Add some.")
    lineage = parent.manifest.digest if parent else ""
    fingerprint = hashlib.sha256(f"{datasets!r}{lineage}".encode()).hexdigest()
    unused_weights = DistributedDataParallelKwargs(find_unused_parameters=True)
    accelerator = Accelerator(kwargs_handlers=[unused_weights])
    if not accelerator.is_main_process:
        logging.getLogger(__package__).setLevel(logging.WARNING)

    torch.manual_seed(recipe.seed)
    start = backbone_of(parent) if parent else load_pretrained(recipe.backbone, recipe.revision)
    trainee = _trainee(recipe, start, datasets)
    adapt(start.encoder, recipe.adapter, dropout=recipe.optimiser.encoder_dropout)
    if parent:
        inherit(trainee.network, parent)
    output.mkdir(parents=True, exist_ok=True)
    best = Loop(
        trainee=trainee,
        settings=recipe.optimiser,
        accelerator=accelerator,
        seed=recipe.seed,
        state_file=output / STATE,
        fingerprint=f"{recipe.model_dump_json()} {fingerprint} {accelerator.num_processes}",
    ).run(unvalidated=Validation(0, {}, kept.manifest.calibration) if kept else None)

    if accelerator.is_main_process:
        inherited = [*(parent.manifest.sources if parent else []), *trainee.teacher_sources]
        is_same_shape = kept and not kept.manifest.settings.get("gist")
        twin = kept if is_same_shape else None
        backbone, files = export(trainee.network, start, output, same_shape=twin)
        manifest = Manifest(
            task=recipe.task,
            backbone=backbone,
            files=files,
            adapter_scale=recipe.adapter.scale,
            settings=recipe.network.model_dump(),
            calibration=best.calibration,
            recipe=recipe.model_dump(),
            data_fingerprint=fingerprint,
            sources=list({source.name: source for source in (*inherited, *sources)}.values()),
            metrics=best.metrics,
            languages=recipe.languages,
            encoder=recipe.encoder,
        )
        finish(manifest, output)
        (output / STATE).unlink()
        log.info("Wrote the checkpoint %s", output)
    accelerator.wait_for_everyone()


def _check_output(output: Path) -> None:
    if (output / MANIFEST).exists():
        raise DataError(f"{output} already holds a checkpoint. Choose another --output.")
    if (
        output.exists()
        and not any(output.glob("unfinished.*"))
        and (output.is_file() or any(output.iterdir()))
    ):
        raise DataError(f"{output} is in use. Give --output a new or empty folder.")


def read_dataset(entry: Data, data: Path, recipe: Recipe) -> Dataset[Any]:
    def read(split: Split) -> Sequence[Any]:
        rows: list[Any] = [
            *catalogue.read(entry.corpus, data, split, path=entry.path, labels=entry.labels)
        ]
        return rows if entry.reversals else [replace(group, reversals=()) for group in rows]

    train, validation = read("train"), read("validation")
    if recipe.fold is not None:
        train, validation = sampling.fold([*train, *validation], recipe.fold, recipe.folds)
    held_out = sampling.at_most(validation, entry.validation_limit)
    return Dataset(entry.name, train, held_out, entry.repeat)


def _trainee(recipe: Recipe, start: Pretrained, datasets: Sequence[Dataset[Any]]) -> Trainee:
    if recipe.network.max_tokens > start.max_tokens:
        raise DataError(
            f"{recipe.backbone} reads at most {start.max_tokens} tokens. Lower network.max_tokens."
        )
    return _TRAINEES[recipe.task](recipe, start, datasets)


def source_of(entry: Data, dataset: Dataset[Any]) -> Source:
    corpus = catalogue.CORPORA[entry.corpus]
    return Source(
        name=entry.name,
        credit=corpus.credit,
        licence=corpus.licence,
        commercial=corpus.commercial,
        examples=len(dataset.train),
    )
