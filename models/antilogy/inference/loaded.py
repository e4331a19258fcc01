"""A model that is ready to answer."""

from collections.abc import Iterable
from dataclasses import dataclass

from antilogy.core.settings import Settings
from antilogy.inference.families import FAMILIES, Model
from antilogy.runtime.backend import Backend, Results, run_sequences
from antilogy.runtime.cores import usable_cores
from antilogy.runtime.cuda import first_card
from antilogy.runtime.manifest import FamilyName
from antilogy.runtime.precision import Precision
from antilogy.runtime.sequences import Batching, TokenSequence

_CPU_TOKENS = 128  # More is no faster on one thread, and a direct request would wait longer.


@dataclass(frozen=True, eq=False)
class Loaded:
    model: Model
    backend: Backend
    batching: Batching
    precision: Precision

    def run(self, sequences: Iterable[TokenSequence]) -> Results:
        return run_sequences(self.backend, sequences, self.batching)


def batching_for(family: FamilyName, device: str, settings: Settings) -> tuple[Batching, int]:
    """How to batch, and the backend's threads for one batch.

    Statements are too short to split well among threads, so whole batches run side by side, in
    lanes. About half of the threads are lanes, and the rest are ONNX Runtime's pool, which the
    lanes share. A document's window splits well, and often comes alone.
    """
    threads = settings.threads or usable_cores()
    if device == "cuda":
        return Batching(settings.token_budget or first_card().token_budget), threads
    has_lanes = FAMILIES[family].reads_short_texts and settings.backend == "onnx"
    lanes = threads // 2 + 1 if has_lanes else 1
    each = threads - lanes + 1
    budget = settings.token_budget or _CPU_TOKENS * min(each, 4)
    return Batching(budget, pads=False, lanes=lanes), each
