"""One retraining run. Nothing is registered until the candidate has been judged."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from antilogy.core.errors import ConflictError, DataError
from antilogy.core.records import Source
from antilogy.core.settings import Settings
from antilogy.formats.output import replacing
from antilogy.inference.loading import Loaded, load
from antilogy.runtime.checkpoint import MANIFEST, Checkpoint
from antilogy.runtime.manifest import FORMAT_VERSION
from antilogy.store.registry import CHAMPION
from antilogy.store.schedules import Result, RetrainingPlan, Run, RunVerdict
from antilogy.store.store import Store
from antilogy.training.corpora import catalogue
from antilogy.training.recipe import Data, Recipe
from antilogy.training.retraining import judging
from antilogy.training.retraining.examples import Partition, for_training, split
from antilogy.training.retraining.recipes import retraining_recipe
from antilogy.training.run import fit, read_dataset, source_of
from antilogy.training.trainee import Dataset

_OWN = "examples"
_OWN_PASSES = 2
_REPLAYED_PER_EXAMPLE = 0.1  # From each other corpus. One of its entries holds several labels.


def retrain(store: Store, settings: Settings, run: Run, scratch: Path) -> Result:
    plan, registry = run.plan, store.registry
    judged = scratch / "result.json"
    if judged.exists():  # It was interrupted at the very end.
        return _advance(store, run, Result.model_validate_json(judged.read_bytes()))
    examples = split(store.examples.all_for(plan.model))
    fingerprint = hashlib.sha256(f"{examples.fingerprint} {plan!r}".encode()).hexdigest()
    if fingerprint == store.schedules.last_fingerprint(run.schedule):
        return Result(verdict="skipped", reason="There are no new examples since the last run.")
    if len(examples.held_out) < plan.min_held_out or not examples.train:
        return Result(
            verdict="skipped",
            reason=f"A quarter of the examples are held out. That is {len(examples.held_out)} "
            f"so far, and judging a candidate needs {plan.min_held_out}.",
        )
    info = registry.resolve(plan.model)
    # A run that resumes with another champion, other examples or a newer format starts afresh.
    folder = scratch / f"{info.digest[:12]}-{fingerprint[:12]}-{FORMAT_VERSION}"
    champion = registry.artifacts.get(info.digest)
    probes = _train(champion, examples, plan, folder)
    candidate = Checkpoint.open(folder)
    exact = settings.model_copy(update={"home": scratch, "precision": "fp32"})
    before, after = (_scores(load(c, info, exact), examples, probes) for c in (champion, candidate))
    passes, reason = judging.verdict(before, after, len(examples.held_out), plan.tolerance)
    made = registry.register(plan.model, candidate, "retrained", parent=info.version)
    verdict: RunVerdict = "passed" if passes else "rejected"
    result = Result(verdict=verdict, reason=reason, candidate=made.version, fingerprint=fingerprint)
    with replacing(judged, inputs=()) as stream:
        stream.write(result.model_dump_json().encode())
    return _advance(store, run, result)


def _train(
    champion: Checkpoint, examples: Partition, plan: RetrainingPlan, folder: Path
) -> Sequence[Any]:
    """Leaves the candidate in the folder, and gives the probes that it must not get worse at."""
    recipe = retraining_recipe(champion.manifest, plan.overrides)
    datasets, sources, probes = _data(recipe, champion, examples, plan)
    if not (folder / MANIFEST).exists():
        fit(recipe, datasets, sources, folder, parent=champion)
    return probes


def _scores(loaded: Loaded, examples: Partition, probes: Sequence[Any]) -> judging.Scores:
    return judging.Scores(*(judging.score(loaded, each) for each in (examples.held_out, probes)))


def _advance(store: Store, run: Run, result: Result) -> Result:
    if result.verdict != "passed":
        return result
    model = store.registry.describe(run.plan.model)
    made = next(each for each in model.versions if each.version == result.candidate)
    if run.plan.promote:
        try:
            if model.aliases[CHAMPION] != made.version:
                by = f"schedule {run.schedule}"
                store.registry.promote(model.name, made.version, by=by, over=made.parent)
            return result.model_copy(update={"verdict": "promoted"})
        except ConflictError as error:
            result.reason += f" {error.detail}"
    approve = f" To serve it: antilogy models promote {model.name}:{made.version}"
    return result.model_copy(update={"reason": result.reason + approve})


def _data(
    recipe: Recipe, champion: Checkpoint, examples: Partition, plan: RetrainingPlan
) -> tuple[list[Dataset[Any]], list[Source], Sequence[Any]]:
    """The written data's validation part is halved: one half calibrates, and the other probes."""
    datasets: list[Dataset[Any]] = [Dataset(_OWN, for_training(examples.train), [], _OWN_PASSES)]
    sources = {source.name: source for source in champion.manifest.sources}
    sources[_OWN] = Source(
        name=_OWN,
        credit="this installation's users",
        licence="not recorded",
        commercial=None,
        examples=len(examples.train),
    )
    probes: list[Any] = []
    for entry in _replayed(recipe, plan):
        dataset = read_dataset(entry, Path(plan.data or ""), recipe)
        validation = dataset.validation if catalogue.CORPORA[entry.corpus].packaged else []
        share = _REPLAYED_PER_EXAMPLE * len(examples.train) / max(1, len(dataset.train))
        datasets.append(replace(dataset, validation=validation[::2], repeat=min(1, share)))
        sources[entry.name] = source_of(entry, dataset)
        probes += validation[1::2]
    return datasets, list(sources.values()), list(judging.as_probes(probes))


def _replayed(recipe: Recipe, plan: RetrainingPlan) -> list[Data]:
    """The written data, and those of the champion's corpora that the schedule's folder holds."""
    corpora = ((name, catalogue.CORPORA[name]) for name in catalogue.names(recipe.task))
    written = [name for name, corpus in corpora if corpus.packaged and corpus.is_replayed]
    entries = [Data(corpus=name) for name in written]
    if plan.data is None:
        return entries
    others = [each for each in recipe.data if each.corpus not in written and each.repeat]
    data = Path(plan.data)
    present = [
        each for each in others if catalogue.folder_of(each.corpus, data, each.path).is_dir()
    ]
    if not present:
        names = ", ".join(each.name for each in others)
        raise DataError(f"{plan.data} holds none of the champion's corpora: {names}.")
    return entries + present
