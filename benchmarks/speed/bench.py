"""What every section needs: test-split inputs, and the bare backend."""

import random
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from antilogy.core.replies import ModelInfo
from antilogy.core.requests import Document, StatementPair
from antilogy.core.settings import Settings
from antilogy.inference.loading import load
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.store.store import BUNDLED
from antilogy.training.corpora import catalogue, comments

PROPOSAL = "The city should lower property taxes."
FAST = "doge-fast"
ONLY_FAST = {"checkpoints": f"doge={BUNDLED / FAST}", "preload": "doge"}
"""The settings with which it answers every request."""


@dataclass
class Bench:
    settings: Settings
    data: Path
    peer: Path
    rounds: int
    pairs: int
    job_seconds: float

    def __post_init__(self):
        rng, unused = random.Random(0), {}
        for group in catalogue.read("perspectrum", self.data, "test"):
            unused |= {each.text: group.context for each in group.statements}
        by_context = {}
        for text in rng.sample(sorted(unused), len(unused)):
            by_context.setdefault(unused[text], []).append(text)
        self._pairs = [
            {"context": context, "x": x, "y": y}
            for context, texts in by_context.items()
            for x, y in zip(texts[::2], texts[1::2], strict=False)
        ]
        self._rng = rng

    def some_pairs(self, count):
        """No statement is there twice."""
        return self._rng.sample(self._pairs, min(count, len(self._pairs)))

    def many_pairs(self, count):
        """More than the corpus has. Each round of it has its own statements, by a number."""
        pairs = self.some_pairs(len(self._pairs))
        numbered = ((n // len(pairs), pairs[n % len(pairs)]) for n in range(count))
        return [p | {s: f"{p[s]} {turn}" for s in "xy" if turn} for turn, p in numbered]

    def some_comments(self, count):
        """From a city's survey, on which `PROPOSAL` bears."""
        return self._rng.sample(self._comments, min(count, len(self._comments)))

    def many_comments(self, count):
        """More than the survey has: each is the start of one, and the end of another."""
        drawn = (map(str.split, self.some_comments(2)) for _ in range(count))
        return [" ".join(x[: len(x) // 2] + y[len(y) // 2 :]) for x, y in drawn]

    @cached_property
    def _comments(self):
        return sorted(set(comments.polis_texts(self.data / "polis")))

    def some_documents(self, corpus, count):
        documents = catalogue.read(corpus, self.data, "test")
        return self._rng.sample(documents, min(count, len(documents)))

    def checkpoint(self, task):
        return Checkpoint.open(self.settings.checkpoints.get(task, BUNDLED / task))

    @cached_property
    def doge(self):
        return self.loaded("doge")

    @cached_property
    def ecase(self):
        return self.loaded("ecase")

    @property
    def reduced(self):
        return "int8" if self.doge.backend.device == "cpu" else "fp16"

    def loaded(self, task):
        checkpoint = self.checkpoint(task)
        info = ModelInfo(name=task, version=1, digest=checkpoint.manifest.digest)
        loaded = load(checkpoint, info, self.settings)
        print(f"  ({task} runs on {loaded.backend.device} in {loaded.precision})")
        return loaded

    def pair_sequences(self, pairs, loaded=None):
        model = (loaded or self.doge).model
        return model.plan_pairs([StatementPair(**pair) for pair in pairs]).sequences

    def document_sequences(self, documents):
        requests = [Document(propositions=each) for each in documents]
        return [s for each in requests for s in self.ecase.model.plan_structure(each).sequences]
