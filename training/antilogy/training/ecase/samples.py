"""Turns documents into labelled windows, with the paper's two augmentations."""

import random
import re
from dataclasses import dataclass

import numpy as np

from antilogy.ecase.settings import ATTACK, NONE, SUPPORT, EcaseSettings
from antilogy.ecase.windows import windows
from antilogy.runtime.sequences import Array, TokenSequence
from antilogy.runtime.tokens import Tokenizer, Tokens
from antilogy.training.corpora.examples import Document
from antilogy.training.ecase.units import in_own_units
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
