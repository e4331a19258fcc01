"""Turns documents into labelled windows, with the paper's two augmentations."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from antilogy.core.replies import Relation
from antilogy.core.text import Span
from antilogy.ecase.outline import (
    Claim,
    Excerpt,
    by_paragraph,
    excerpts,
    sections_of,
    with_paragraph_marks,
)
from antilogy.ecase.settings import ATTACK, NONE, SUPPORT, EcaseSettings
from antilogy.ecase.theses import main_root
from antilogy.ecase.windows import Window, windows
from antilogy.runtime.sequences import Array, TokenSequence
from antilogy.runtime.tokens import Tokenizer, Tokens
from antilogy.text.clauses import proposition_spans
from antilogy.text.layout import paragraph_numbers
from antilogy.training.corpora.examples import Document, Link
from antilogy.training.ecase import layouts
from antilogy.training.recipe import EcaseObjective

MARKERS = re.compile(
    r"\b(?:because|therefore|however|although|though|nevertheless|nonetheless|thus|hence"
    r"|consequently|for this reason|due to|in particular|particularly|specifically|in fact"
    r"|actually|but)\b",
    re.IGNORECASE,
)
"""The paper's Table 3."""

_STRAYS = 0.15  # The share of settled propositions that enter an outline, as some do in serving.


@dataclass(frozen=True)
class Sample:
    sequence: TokenSequence
    labels: Array
    """(sources, targets)."""
    scored: Array
    contested: Array
    """The pairs that compete for their source. A labelled link must beat the unlabelled too."""
    kinds: tuple[str, ...] | None
    marks_attacks: bool
    theses: tuple[bool, ...] | None = None


@dataclass(frozen=True)
class Sampler:
    tokenizer: Tokenizer
    mask_id: int
    settings: EcaseSettings
    objective: EcaseObjective

    def samples(self, document: Document, rng: random.Random) -> list[Sample]:
        may_be_sectioned = bool(self.objective.sectioned and document.theses)
        document = self._varied(document, rng)
        tokens = self._augmented(document, rng)
        labels = np.full((len(tokens), len(tokens)), NONE, np.int8)
        for link in document.links:
            labels[link.source, link.target] = SUPPORT if link.type == "support" else ATTACK
        known = _known(document, labels)

        def sample(window: Window | Excerpt, sequence: TokenSequence, known: Array) -> Sample:
            members, kinds, theses = window.members.tolist(), document.kinds, document.theses
            part = np.ix_(members, members)
            pairs = window.pairs(self.settings.window)
            contested = scored = pairs & known[part]
            if document.unlinked is not None:
                has_link = (scored & (labels[part] != NONE)).any(1, keepdims=True)
                contested = scored | (pairs & has_link)
            return Sample(
                sequence=sequence,
                labels=labels[part].astype(np.int64),
                scored=scored,
                contested=contested,
                kinds=kinds and tuple(kinds[each] for each in members),
                marks_attacks=document.marks_attacks,
                theses=None if theses is None else tuple(each in theses for each in members),
            )

        is_unbroken = self.settings.two_levels and rng.random() < self.objective.unbroken
        paragraphs = paragraph_numbers("" if is_unbroken else document.text, document.spans)
        is_sectioned = may_be_sectioned and rng.random() < self.objective.sectioned
        sections = self._sections(document, paragraphs, is_forced=is_sectioned and any(paragraphs))
        if not sections:
            tokens = with_paragraph_marks(tokens, paragraphs, self.tokenizer, self.settings)
        covering = windows([len(each) for each in tokens], self.settings, sections=sections)
        found = [sample(w, self.tokenizer.marked(tokens[w.start : w.end]), known) for w in covering]
        if sections:
            claims = [Claim(i, n, tokens[i]) for n, section in enumerate(sections) for i in section]
            # The second level learns where a proposition links, if not within its own section.
            settled = _settled(document, claims)
            outer = known & ~settled[:, None]
            for excerpt in self._excerpts(document, claims, settled, rng):
                found.append(sample(excerpt, excerpt.sequence, outer))
        return [each for each in found if each.scored.any() or each.theses]

    def _varied(self, document: Document, rng: random.Random) -> Document:
        """A partly labelled document is a user's correction, and stays as it was corrected."""
        objective, is_complete = self.objective, document.unlinked is None
        if self.settings.paragraph_marks and is_complete:
            document = _with_thesis(document)
        if objective.abridged and rng.random() < objective.abridged and is_complete:
            document = layouts.abridged(document, self.settings.window, rng)
        if objective.layouts and rng.random() < objective.layouts and is_complete:
            document = layouts.varied(document, rng)
        if rng.random() < objective.own_units and is_complete:
            document = in_own_units(document)
        return document

    def _sections(
        self, document: Document, paragraphs: Sequence[int], *, is_forced: bool
    ) -> list[range]:
        """As the service would make them, which sees the text before any of it is masked or cut."""
        if not self.settings.two_levels:
            return []
        texts, most = document.propositions, self.settings.proposition_tokens
        lengths = [min(len(self.tokenizer.encode(text)), most) for text in texts]
        split = by_paragraph if is_forced else sections_of
        return split(texts, lengths, paragraphs, self.settings)

    def _excerpts(
        self, document: Document, claims: list[Claim], settled: Array, rng: random.Random
    ) -> list[Excerpt]:
        """Each labelled pair of two sections is in one of them, however far apart it lies."""
        labelled = [*(link[:2] for link in document.links), *(document.unlinked or ())]
        outer = {(s, t) for s, t in labelled if claims[s].section != claims[t].section}
        needed = {end for pair in outer for end in pair}
        outline = [
            claim
            for claim in claims
            if claim.id in needed or not settled[claim.id] or rng.random() < _STRAYS
        ]
        ids = [claim.id for claim in rng.sample(outline, len(outline))]
        anchors = sorted(ids, key=lambda each: each not in (document.theses or ()))
        covering = excerpts(outline, anchors, self.tokenizer, self.settings)
        for source, target in sorted(outer):
            if not any({source, target} <= set(each.members) for each in covering):
                around = excerpts(outline, [target], self.tokenizer, self.settings)
                covering.append(next(each for each in around if source in each.members))
        return covering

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


def _with_thesis(document: Document) -> Document:
    """Where the corpus marks none, it is the root of the largest argument."""
    if document.theses is not None or not document.links:
        return document
    relations = [Relation(**link._asdict(), probability=1) for link in document.links]
    return replace(document, theses=frozenset(main_root(relations)))


def _known(document: Document, labels: Array) -> Array:
    """(sources, targets): the pairs whose label can be trusted."""
    known: Array = (labels != NONE) | (document.unlinked is None)
    for pair in document.unlinked or ():
        known[pair] = True
    known[list(document.unsure)] = False
    theses = document.theses or frozenset()
    for source, target, _ in document.links:
        if target in theses:  # A link to another statement of the thesis would not be wrong.
            known[source, list(theses - {target})] = False
    return known


def _settled(document: Document, claims: Sequence[Claim]) -> Array:
    """Whether each proposition has all its targets in its own section, and at least one."""
    within, beyond = np.zeros((2, len(claims)), bool)
    for source, target, _ in document.links:
        (within if claims[source].section == claims[target].section else beyond)[source] = True
    settled: Array = within & ~beyond
    return settled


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
    theses = document.theses and frozenset(
        unit for thesis in document.theses if (unit := unit_of[thesis]) is not None
    )
    own = replace(document, spans=tuple(spans), links=tuple(sorted(links)))
    return replace(own, kinds=kinds, unsure=unsure, theses=theses)
