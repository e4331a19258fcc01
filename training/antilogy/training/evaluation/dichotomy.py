"""Measures a DoGE model on groups of statements."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from antilogy.core.batching import batches
from antilogy.core.replies import VERDICTS, Dichotomy
from antilogy.doge.settings import AGAINST, FOR, NEUTRAL
from antilogy.runtime.sequences import Array
from antilogy.training import sampling
from antilogy.training.corpora.examples import Group
from antilogy.training.doge import metrics
from antilogy.training.doge.metrics import Question
from antilogy.training.evaluation.figures import (
    TEXTS_A_REQUEST,
    Figure,
    Service,
    bootstrap,
    concurrently,
    percentage,
)

_CALIBRATION_GROUPS = 120


@dataclass(frozen=True)
class Embedded:
    """One group's statements."""

    vectors: Array
    stances: Array
    camps: Array

    def triples(self) -> Array:
        """(3, triples, width): every positive, negative and neutral."""
        camps = (np.flatnonzero(self.camps == camp) for camp in (FOR, AGAINST, NEUTRAL))
        rows: Array = self.vectors[np.array(list(product(*camps)), int).reshape(-1, 3).T]
        return rows


@dataclass
class DogeJudge:
    service: Service
    model: str
    has_heads: bool
    """A plain encoder has no stances or verdicts to measure."""
    _known: dict[tuple[str, str], tuple[list[float], float]] = field(default_factory=dict)

    def embed(self, groups: Sequence[Group]) -> list[Embedded]:
        """A statement that several groups share is asked for once."""
        wanted: dict[str, dict[str, None]] = {}
        for group in groups:
            new = (s.text for s in group.statements if (group.context, s.text) not in self._known)
            wanted.setdefault(group.context, {}).update(dict.fromkeys(new))
        requests = [
            (context, part)
            for context, texts in wanted.items()
            for part in batches(texts, TEXTS_A_REQUEST)
        ]
        replies = concurrently(lambda r: self.service.embeddings(*r, model=self.model), requests)
        for (context, texts), reply in zip(requests, replies, strict=True):
            for text, *answer in zip(texts, reply.embeddings, reply.stances, strict=True):
                self._known[context, text] = tuple(answer)  # type: ignore[assignment]
        return [self._embedded(group) for group in groups if group.statements]

    def _embedded(self, group: Group) -> Embedded:
        vectors, stances = zip(
            *(self._known[group.context, s.text] for s in group.statements), strict=True
        )
        return Embedded(*map(np.array, (vectors, stances, [s.camp for s in group.statements])))

    def sides(self, embedded: Sequence[Embedded]) -> Iterator[Figure]:
        pairs = [p for each in embedded if len(p := metrics.pair_scores(each.vectors, each.camps))]
        if not pairs:
            return
        if any((each[:, 1] == 0).any() for each in pairs):
            yield bootstrap("opposition AUC", pairs, metrics.opposition_auc)
        yield bootstrap("Oppo-Angle", pairs, metrics.oppo_angle)
        if self.has_heads:
            hits = [metrics.stance_hits(each.stances, each.camps) for each in embedded]
            yield bootstrap("stance accuracy", hits, percentage)

    def neutrals(self, groups: Sequence[Group]) -> Iterator[Figure]:
        """Each group counts once, however many triples it has."""
        triples = [t for each in self.embed(groups) if (t := each.triples()).size]
        scores = np.array([metrics.dcf(*each) for each in triples]).reshape(-1, 3)
        for name, column in zip(("DCF", "DCF positive", "DCF negative"), scores.T, strict=True):
            if len(column):
                yield bootstrap(name, list(column[:, None] / 100), percentage)

    def even_mix(self, groups: Sequence[Group]) -> list[Array]:
        """Its verdicts on equally many pairs of each kind, where the groups have all three."""
        has_third = any(g.pairs or any(s.camp == NEUTRAL for s in g.statements) for g in groups)
        mixes = metrics.even_mix(groups, 1) if self.has_heads and has_third else []
        return self.verdicts(sampling.at_most([mix for mix in mixes if mix], _CALIBRATION_GROUPS))

    def same_points(self, groups: Sequence[Group]) -> Iterator[Figure]:
        """For the pairs that are labelled so, if the model can say."""

        def ask(group: Group) -> Array:
            pairs = [p for p in (*group.pairs, *group.verdicts) if p.same_point is not None]
            texts = [each.text for each in group.statements]
            items = [{"context": group.context, "x": texts[p.x], "y": texts[p.y]} for p in pairs]
            results = self.service.dichotomy_batch(items, model=self.model).results if items else []
            said = ((each.same_point, p.same_point) for each, p in zip(results, pairs, strict=True))
            return np.array([(share > 0.5) == true for share, true in said if share is not None])

        if units := [each for each in concurrently(ask, groups) if len(each)]:
            yield bootstrap("same-point accuracy", units, percentage)

    def clashes(self, questions: Sequence[Question]) -> Iterator[Figure]:
        """How well it tells the opposed pairs from the others, and whether `score` agrees."""
        replies = concurrently(self._ask, ([question] for question in questions))
        clashes, others, scores = [], [], []
        for question, (said,) in zip(questions, replies, strict=True):
            if question.verdict == "opposed":
                clashes.append(np.array([said.relation == "opposed"]))
                scores.append(np.array([said.score > 1]))
            else:
                others.append(np.array([said.relation != "opposed"]))
        yield bootstrap("clashes opposed", clashes, percentage)
        yield bootstrap("others not opposed", others, percentage)
        yield bootstrap("clashes with a score over 1", scores, percentage)

    def _ask(self, questions: Sequence[Question]) -> Sequence[Dichotomy]:
        items = [{"context": q.context, "x": q.x, "y": q.y} for q in questions]
        return self.service.dichotomy_batch(items, model=self.model).results

    def verdicts(self, units: Sequence[Sequence[Question]]) -> list[Array]:
        """For each unit, (questions, 4): the three probabilities and the true verdict."""

        def ask(questions: Sequence[Question]) -> Array:
            results = self._ask(questions)
            shares = [[getattr(each.probabilities, name) for name in VERDICTS] for each in results]
            return np.column_stack([shares, [VERDICTS.index(q.verdict) for q in questions]])

        return concurrently(ask, units)


def calibration(rows: Sequence[Array]) -> Iterator[Figure]:
    if rows:
        yield verdict_recall(rows)
        yield bootstrap(
            "calibration error", rows, lambda r: metrics.calibration_error(r[:, :3], r[:, 3])
        )


def verdict_recall(rows: Sequence[Array]) -> Figure:
    return bootstrap("verdict recall", rows, lambda r: metrics.mean_recall(r[:, :3], r[:, 3]))


def verdict_accuracy(rows: Sequence[Array]) -> Figure:
    return bootstrap("verdict accuracy", rows, lambda r: percentage(r[:, :3].argmax(-1) == r[:, 3]))
