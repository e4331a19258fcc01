"""Turns documents into labelled windows, with the paper's two augmentations."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from antilogy.core.text import Span
from antilogy.ecase.clauses import proposition_spans
from antilogy.ecase.settings import ATTACK, NONE, SUPPORT, EcaseSettings
from antilogy.ecase.windows import windows
from antilogy.runtime.sequences import Array, TokenSequence
from antilogy.runtime.tokens import Tokenizer, Tokens
from antilogy.training.corpora.examples import Document, Link
from antilogy.training.recipe import EcaseObjective

MARKERS = re.compile(
    r"\b(?:because|therefore|however|although|though|nevertheless|nonetheless|thus|hence"
    r"|consequently|for this reason|due to|in particular|particularly|specifically|in fact"
    r"|actually|but)\b",
    re.IGNORECASE,
)
"""The paper's Table 3."""


@dataclass(frozen=True)
class Sample:
    sequence: TokenSequence
    labels: Array
    """(sources, targets)."""
    scored: Array
    kinds: tuple[str, ...] | None
    marks_attacks: bool


@dataclass(frozen=True)
class Sampler:
    tokenizer: Tokenizer
    mask_id: int
    settings: EcaseSettings
    objective: EcaseObjective

    def samples(self, document: Document, rng: random.Random) -> list[Sample]:
        if rng.random() < self.objective.own_units and document.unlinked is None:
            document = in_own_units(document)
        tokens = self._augmented(document, rng)
        labels = np.full((len(tokens), len(tokens)), NONE, np.int8)
        for link in document.links:
            labels[link.source, link.target] = SUPPORT if link.type == "support" else ATTACK
        known = _known(document, labels)
        found = []
        for window in windows([len(each) for each in tokens], self.settings):
            part = slice(window.start, window.end)
            sample = Sample(
                sequence=self.tokenizer.marked(tokens[part]),
                labels=labels[part, part].astype(np.int64),
                scored=window.pairs(self.settings.window) & known[part, part],
                kinds=document.kinds and document.kinds[part],
                marks_attacks=document.marks_attacks,
            )
            if sample.scored.any():
                found.append(sample)
        return found

    def without_markers(self, text: str, rng: random.Random) -> Tokens:
        """Replace each discourse marker with the mask token, by chance."""
        tokens: list[int] = []
        position = 0
        for marker in MARKERS.finditer(text):
            if rng.random() < self.objective.marker_masking:
                tokens += (*self.tokenizer.encode(text[position : marker.start()]), self.mask_id)
                position = marker.end()
        return (*tokens, *self.tokenizer.encode(text[position:]))

    def _augmented(self, document: Document, rng: random.Random) -> list[Tokens]:
        found = []
        for index, text in enumerate(document.propositions):
            tokens = self.without_markers(text, rng)[: self.settings.proposition_tokens]
            if document.kinds and document.kinds[index] == "none":
                tokens = tokens[: self.objective.unlinked_tokens]
            masked = rng.random() < self.objective.proposition_masking
            found.append((self.mask_id,) * len(tokens) if masked else tokens)
        return found


def _known(document: Document, labels: Array) -> Array:
    """(sources, targets): the pairs whose label can be trusted."""
    known: Array = (labels != NONE) | (document.unlinked is None)
    for pair in document.unlinked or ():
        known[pair] = True
    known[list(document.unsure)] = False
    return known


def best_overlaps(spans: Sequence[Span], others: Sequence[Span]) -> list[int | None]:
    """For each span, the index of the other that shares most characters with it."""
    found = []
    for start, end in spans:
        shared = [
            min(end, other_end) - max(start, other_start) for other_start, other_end in others
        ]
        most = max(shared, default=0)
        found.append(shared.index(most) if most > 0 else None)
    return found


def in_own_units(document: Document) -> Document:
    spans = proposition_spans(document.text)
    unit_of = best_overlaps(document.spans, spans)
    gold_of = best_overlaps(spans, document.spans)
    links = {
        Link(source, target, link.type)
        for link in document.links
        if (source := unit_of[link.source]) is not None
        and (target := unit_of[link.target]) is not None
        and source != target
    }
    known = document.kinds
    kinds = known and tuple("none" if gold is None else known[gold] for gold in gold_of)
    # Where one proposition became several, the corpus does not say how the parts relate.
    unsure = frozenset(
        unit
        for unit, gold in enumerate(gold_of)
        if gold is not None and gold_of.count(gold) > 1 and not (known and known[gold] == "none")
    ) - {link.source for link in links}
    return Document(
        document.text, tuple(spans), tuple(sorted(links)), kinds, document.marks_attacks, unsure
    )
