"""Lays a document out for ECASE's network, and reads its graph from the outputs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from antilogy.core.replies import Graph, ModelInfo, Proposition, Relation
from antilogy.core.requests import Document
from antilogy.core.text import joined
from antilogy.ecase import decoding
from antilogy.ecase.clauses import proposition_spans
from antilogy.ecase.decoding import Candidates
from antilogy.ecase.settings import EcaseCalibration, EcaseSettings
from antilogy.ecase.windows import windows
from antilogy.runtime.sequences import Arrays, Plan
from antilogy.runtime.tokens import Tokenizer, Tokens


@dataclass(frozen=True)
class Ecase:
    info: ModelInfo
    tokenizer: Tokenizer
    settings: EcaseSettings
    calibration: EcaseCalibration

    def plan_structure(self, request: Document) -> Plan[Graph]:
        if request.text is None:
            text, spans = joined(request.propositions or [])
        else:
            text, spans = request.text, proposition_spans(request.text)
        tokens = [self.tokenizer.encode(text[start:end]) for start, end in spans]
        heads = None if request.heads is None else sorted(set(request.heads))

        def graph_of(candidates: Candidates) -> Graph:
            relations = self.decode(candidates, heads, request.threshold)
            roles = decoding.roles(len(spans), relations)
            propositions = [
                Proposition(
                    id=index,
                    start=start,
                    end=end,
                    text=text[start:end],
                    role=roles[index],
                    truncated=len(tokens[index]) > self.settings.proposition_tokens,
                )
                for index, (start, end) in enumerate(spans)
            ]
            threshold, _ = self._thresholds(heads, request.threshold)
            return Graph(propositions=propositions, relations=relations, threshold=threshold)

        return self.plan_candidates(tokens, heads).then(graph_of)

    def plan_candidates(
        self, propositions: Sequence[Tokens], heads: Collection[int] | None = None
    ) -> Plan[Candidates]:
        cut = [tokens[: self.settings.proposition_tokens] for tokens in propositions]
        covering = windows([len(tokens) for tokens in cut], self.settings, heads)

        def finish(outputs: list[Arrays]) -> Candidates:
            logits = [output["relations"] for output in outputs]
            return Candidates.gather(covering, logits, self.settings.window)

        return Plan([self.tokenizer.marked(cut[w.start : w.end]) for w in covering], finish)

    def decode(
        self,
        candidates: Candidates,
        heads: Collection[int] | None = None,
        threshold: float | None = None,
    ) -> list[Relation]:
        if heads is not None:
            candidates = candidates.into(heads)
        shares = decoding.link_shares(
            candidates,
            self.calibration,
            competition=self.settings.competition,
            heads_given=heads is not None,
        )
        return decoding.relations(candidates, shares, self._thresholds(heads, threshold))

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
