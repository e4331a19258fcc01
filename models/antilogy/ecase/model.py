"""Lays a document out for ECASE's network, and reads its graph from the outputs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from antilogy.core.graphs import with_roles
from antilogy.core.replies import ModelInfo, Proposition, Relation
from antilogy.core.requests import Document
from antilogy.core.text import Span, joined
from antilogy.ecase import decoding, theses
from antilogy.ecase.decoding import Candidates
from antilogy.ecase.outline import Claim, excerpts, sections_of, with_paragraph_marks
from antilogy.ecase.settings import EcaseCalibration, EcaseSettings
from antilogy.ecase.theses import Draft, Joins, OutlineEntry
from antilogy.ecase.windows import windows
from antilogy.runtime.sequences import Array, Arrays, Plan
from antilogy.runtime.tokens import Tokenizer
from antilogy.text.clauses import proposition_spans
from antilogy.text.layout import paragraph_numbers

# A proposition enters the outline if it is this likely to lack a target, or to state a thesis.
_MAY_BE_UNLINKED, _MAY_BE_THESIS = 0.3, 0.2


class Scores(NamedTuple):
    """What the network says of a document, before calibration."""

    propositions: list[Proposition]
    sections: list[range]
    candidates: Candidates
    thesis: dict[int, float]
    """Empty where the thesis is left to be read off the links."""


@dataclass(frozen=True)
class Ecase:
    info: ModelInfo
    tokenizer: Tokenizer
    settings: EcaseSettings
    calibration: EcaseCalibration

    def plan_structure(self, request: Document) -> Plan[Draft]:
        """The whole graph, unless it comes with an outline for `plan_joins`."""
        if request.text is None:
            text, spans = joined(request.propositions or [])
        else:
            text, spans = request.text, proposition_spans(request.text)
        heads = None if request.heads is None else sorted(set(request.heads))
        plan = self.plan_scores(text, spans, heads, is_given=request.text is None)
        return plan.then(lambda scores: self.draft(scores, heads, request.threshold))

    def plan_scores(
        self,
        text: str,
        spans: Sequence[Span],
        heads: Collection[int] | None = None,
        *,
        is_given: bool = False,
    ) -> Plan[Scores]:
        """Given propositions that fit are read together, whatever line breaks they hold."""
        texts = [text[start:end] for start, end in spans]
        tokens = [self.tokenizer.encode(words) for words in texts]
        paragraphs, most = paragraph_numbers(text, spans), self.settings.proposition_tokens
        propositions = [
            Proposition(
                id=index,
                start=start,
                end=end,
                text=texts[index],
                paragraph=paragraphs[index],
                role="none",
                truncated=len(tokens[index]) > most,
            )
            for index, (start, end) in enumerate(spans)
        ]
        cut = [ids[:most] for ids in tokens]
        lengths = [len(ids) for ids in cut]
        is_whole = is_given and not sections_of(texts, lengths, [0] * len(texts), self.settings)
        is_whole |= heads is not None
        sections = [] if is_whole else sections_of(texts, lengths, paragraphs, self.settings)
        is_marked = self.settings.paragraph_marks and not (is_whole or sections) and any(paragraphs)
        if is_marked:
            cut = with_paragraph_marks(cut, paragraphs, self.tokenizer, self.settings)
        covering = windows([len(ids) for ids in cut], self.settings, heads, sections)

        def finish(outputs: list[Arrays]) -> Scores:
            logits = [output["relations"] for output in outputs]
            candidates = Candidates.gather(covering, logits, self.settings.window)
            thesis = decoding.thesis_shares(covering, logits) if sections or is_marked else {}
            return Scores(propositions, sections, candidates, thesis)

        return Plan([self.tokenizer.marked(cut[w.start : w.end]) for w in covering], finish)

    def draft(
        self, scores: Scores, heads: Collection[int] | None = None, threshold: float | None = None
    ) -> Draft:
        candidates, least = scores.candidates, self._thresholds(heads, threshold)
        if scores.thesis and not scores.sections:
            thesis = theses.best_of_paragraphs(scores.propositions, scores.thesis)
            found = theses.joins(candidates, self.shares(candidates), thesis, least, {})
            main, relations = found.theses, found.relations
        else:
            relations = self.decode(candidates, heads, threshold)
            main = [] if scores.sections else theses.main_root(relations)
        return Draft(
            propositions=with_roles(scores.propositions, relations, main),
            relations=relations,
            threshold=least[0],
            theses=main,
            outline=self._outline(scores, relations) if scores.sections else [],
        )

    def plan_joins(self, outline: Sequence[OutlineEntry], threshold: float | None) -> Plan[Joins]:
        claims = [Claim(e.id, e.section, self.tokenizer.encode(e.text)) for e in outline]
        anchors = [entry.id for entry in sorted(outline, key=lambda entry: -entry.thesis)]
        covering = excerpts(claims, anchors, self.tokenizer, self.settings)
        unlinked = {entry.id: entry.unlinked for entry in outline}
        # The outline does not show which claim a section argued for.
        odds = self.calibration.conclusion_odds
        favoured = {entry.id: odds for entry in outline if entry.concludes}
        least = self._thresholds(None, threshold)

        def finish(outputs: list[Arrays]) -> Joins:
            logits = [output["relations"] for output in outputs]
            candidates = Candidates.gather(covering, logits, self.settings.window)
            free = np.array([unlinked[source] for source in candidates.sources])
            shares = self.shares(candidates) * free[:, None]
            thesis = decoding.thesis_shares(covering, logits)
            return theses.joins(candidates, shares, thesis, least, favoured)

        return Plan([excerpt.sequence for excerpt in covering], finish)

    def decode(
        self,
        candidates: Candidates,
        heads: Collection[int] | None = None,
        threshold: float | None = None,
    ) -> list[Relation]:
        if heads is not None:
            candidates = candidates.into(heads)
        shares = self.shares(candidates, heads_given=heads is not None)
        return decoding.relations(candidates, shares, self._thresholds(heads, threshold))

    def shares(self, candidates: Candidates, *, heads_given: bool = False) -> Array:
        competition = self.settings.competition
        return decoding.link_shares(
            candidates, self.calibration, competition=competition, heads_given=heads_given
        )

    def _outline(self, scores: Scores, relations: Sequence[Relation]) -> list[OutlineEntry]:
        """The propositions that may link to another section. Every section has one at least."""
        candidates, count = scores.candidates, len(scores.propositions)
        linked = np.bincount(candidates.sources, self.shares(candidates).sum(-1), count)
        unlinked = (1 - linked).clip(0, 1)
        concluding = theses.conclusions(scores.sections, relations)
        return [
            OutlineEntry(
                id=index,
                section=number,
                text=scores.propositions[index].text,
                unlinked=float(unlinked[index]),
                thesis=scores.thesis[index],
                concludes=index in concluding,
            )
            for number, section in enumerate(scores.sections)
            for index in section
            if unlinked[index] >= min(_MAY_BE_UNLINKED, unlinked[section].max())
            or scores.thesis[index] >= _MAY_BE_THESIS
        ]

    def _thresholds(
        self, heads: Collection[int] | None, asked: float | None
    ) -> tuple[float, float]:
        """For support and for attack."""
        own = self.calibration
        if asked is not None:
            return asked, asked
        if heads is not None:
            return own.head_threshold, own.head_threshold
        return own.support_threshold, own.attack_threshold
