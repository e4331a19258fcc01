"""One retraining run. Nothing is registered until the candidate has been judged."""

import hashlib
import logging
from pathlib import Path

from antilogy.core.errors import ConflictError
from antilogy.core.replies import ModelInfo
from antilogy.core.settings import Settings
from antilogy.formats.output import replacing
from antilogy.runtime.checkpoint import MANIFEST, Checkpoint
from antilogy.runtime.manifest import FORMAT_VERSION
from antilogy.store.registry import CHAMPION, Registry
from antilogy.store.schedules import RetrainingPlan, Run, RunResult, RunVerdict
from antilogy.store.store import Store
from antilogy.training.card import PROBES
from antilogy.training.device import release_memory, use_device
from antilogy.training.export import finish
from antilogy.training.retraining.examples import Partition, split
from antilogy.training.retraining.judging import Lineage, judge
from antilogy.training.retraining.mixture import mixture
from antilogy.training.retraining.recipes import retraining_recipe
from antilogy.training.retraining.verdict import Evidence, verdict
from antilogy.training.run import fit

log = logging.getLogger(__name__)

_INHERITED = {"harmless_precisions", "languages", "encoder"}


def retrain(store: Store, settings: Settings, run: Run, scratch: Path) -> RunResult:
    plan, registry = run.plan, store.registry
    judged = scratch / "result.json"
    if judged.exists():  # It was interrupted at the very end.
        return _advance(store, run, RunResult.model_validate_json(judged.read_bytes()))
    examples = split(store.examples.all_for(plan.model))
    fingerprint = hashlib.sha256(f"{examples.fingerprint} {plan!r}".encode()).hexdigest()
    if fingerprint == store.schedules.last_fingerprint(run.schedule):
        return RunResult(verdict="skipped", reason="There are no new examples since the last run.")
    if len(examples.held_out) < plan.min_held_out or not examples.train:
        return RunResult(
            verdict="skipped",
            reason=f"A quarter of the examples are held out. That is {len(examples.held_out)} "
            f"so far, and judging a candidate needs {plan.min_held_out}.",
        )
    info = registry.resolve(plan.model)
    counts = (len(examples.train), len(examples.held_out))
    log.info("Retraining %s:%d on %d examples, with %d held out", info.name, info.version, *counts)
    # A run that resumes with another champion, other examples or a newer format starts afresh.
    folder = scratch / f"{info.digest[:12]}-{fingerprint[:12]}-{FORMAT_VERSION}"
    champion = registry.artifacts.get(info.digest)
    candidate = _trained(champion, examples, plan, settings, folder)
    if candidate.manifest.digest == info.digest:
        reason = "Training left every weight as it was. Raise optimiser.rate."
        return RunResult(verdict="rejected", reason=reason, fingerprint=fingerprint)
    lineage = Lineage(_origin(registry, info), champion, candidate)
    evidence, precisions = judge(lineage, examples, settings, scratch)
    passes, reason = verdict(evidence, plan.tolerance)
    described = _described(candidate, evidence, precisions)
    made = registry.register(plan.model, described, "retrained", parent=info.version)
    word: RunVerdict = "passed" if passes else "rejected"
    result = RunResult(verdict=word, reason=reason, candidate=made.version, fingerprint=fingerprint)
    with replacing(judged, inputs=()) as stream:
        stream.write(result.model_dump_json().encode())
    return _advance(store, run, result)


def _trained(
    champion: Checkpoint,
    examples: Partition,
    plan: RetrainingPlan,
    settings: Settings,
    folder: Path,
) -> Checkpoint:
    """It has the champion's harmless precisions, so that it is tried in them."""
    if not (folder / MANIFEST).exists():
        recipe = retraining_recipe(champion.manifest, plan.overrides)
        datasets, sources = mixture(champion.manifest, recipe, examples.train, plan.data)
        use_device(settings)
        fit(recipe, datasets, sources, folder, champion, is_retraining=True)
        release_memory()
    inherited = champion.manifest.model_dump(include=_INHERITED)
    return Checkpoint(folder, Checkpoint.open(folder).manifest.model_copy(update=inherited))


def _origin(registry: Registry, champion: ModelInfo) -> Checkpoint:
    versions = {each.version: each for each in registry.describe(champion.name).versions}
    version = versions[champion.version]
    while version.parent is not None:
        version = versions[version.parent]
    return registry.artifacts.get(version.digest)


def _described(candidate: Checkpoint, evidence: Evidence, precisions: list[str]) -> Checkpoint:
    metrics = {
        name: {key: change.after for key, change in changes.items()}
        for name, changes in (("held out", evidence.held_out), (PROBES, evidence.probes))
    }
    update = {"metrics": metrics, "harmless_precisions": precisions}
    finish(candidate.manifest.model_copy(update=update), candidate.folder)
    return Checkpoint.open(candidate.folder)


def _advance(store: Store, run: Run, result: RunResult) -> RunResult:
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
