"""Measures a candidate against its champion, as a worker without a card would serve them."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from antilogy.core.labels import DocumentExample
from antilogy.core.settings import Settings
from antilogy.inference.loading import load
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.runtime.precision import Precision
from antilogy.training.evaluation.marks import Marks, Question, changes, mark
from antilogy.training.evaluation.probes import probes, strays
from antilogy.training.retraining.examples import Partition
from antilogy.training.retraining.verdict import Evidence
from antilogy.training.trainee import UNREGISTERED

log = logging.getLogger(__name__)


class Lineage(NamedTuple):
    origin: Checkpoint
    """The version before any retraining. Small losses must not add up from run to run."""
    champion: Checkpoint
    candidate: Checkpoint


def judge(
    lineage: Lineage, examples: Partition, settings: Settings, scratch: Path
) -> tuple[Evidence, list[str]]:
    """With those of the champion's harmless precisions that the candidate keeps."""
    origin, champion, candidate = lineage
    held_out = [Question(each) for each in examples.held_out]
    general = [*probes(champion.manifest.task), *strays(_contexts(examples))]
    # A trainer needs no CUDA build of ONNX Runtime. fp16 is checked by each card that loads it.
    precision = "auto" if settings.precision == "fp16" else settings.precision
    on_cpu = settings.model_copy(
        update={"backend": "onnx", "device": "cpu", "precision": precision}
    )
    in_scratch = on_cpu.model_copy(update={"home": scratch})

    before, _ = _marks("the champion", champion, [*held_out, *general], on_cpu)
    after, served_in = _marks("the candidate", candidate, [*held_out, *general], in_scratch)
    count, since_origin = len(held_out), {}
    if origin.manifest.digest != champion.manifest.digest:
        first, _ = _marks("the first version", origin, general, in_scratch)
        since_origin = changes(first, after[count:])
    evidence = Evidence(
        changes(before[:count], after[:count]), changes(before[count:], after[count:]), since_origin
    )
    for name, found in (("Held out", evidence.held_out), ("Probes", evidence.probes)):
        listed = (f"{key} {each.before:.1f} to {each.after:.1f}" for key, each in found.items())
        log.info("%s: %s", name, ", ".join(listed))
    failed = {"int8"} if precision != "fp32" and served_in == "fp32" else set()
    return evidence, [each for each in champion.manifest.harmless_precisions if each not in failed]


def _contexts(examples: Partition) -> list[str]:
    """The commonest first."""
    counts = Counter(e.context for e in examples.train if not isinstance(e, DocumentExample))
    return [context for context, _ in counts.most_common()]


def _marks(
    name: str, checkpoint: Checkpoint, questions: Sequence[Question], settings: Settings
) -> tuple[list[Marks], Precision]:
    """One model is in memory at a time."""
    log.info("Judging %s on %d examples and probes", name, len(questions))
    loaded = load(checkpoint, UNREGISTERED.model_copy(update={"name": name}), settings)
    return mark(loaded, questions), loaded.precision
