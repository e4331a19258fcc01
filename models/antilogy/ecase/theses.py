"""Finds a document's main claims, and joins its sections' graphs under them."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import BaseModel

from antilogy.core.batching import grouped
from antilogy.core.graphs import reached, with_roles
from antilogy.core.replies import Graph, Proposition, Relation
from antilogy.ecase import decoding
from antilogy.ecase.decoding import Candidates
from antilogy.runtime.sequences import Array

_POSSIBLE = 0.1  # Enough for the best candidate, if other propositions link to it.
_RESTATED = 0.5  # Of the best candidate's probability, which its restatements tend to split.


class OutlineEntry(BaseModel):
    id: int
    section: int
    text: str
    unlinked: float
    """The probability that it has no target in its own section."""
    thesis: float
    """The probability that it states a thesis, as far as its section shows."""
    concludes: bool = False
    """Whether it is the claim that most of its section leads to."""


class Draft(Graph):
    """The first pass's graph. With an outline, it holds only the links within each section."""

    outline: list[OutlineEntry]


class Joins(BaseModel):
    """The theses, and the links between sections, from a second pass over the outline."""

    theses: list[int]
    relations: list[Relation]


def main_root(relations: Sequence[Relation]) -> list[int]:
    """The thesis of a short document: the claim that most propositions lead to, if any."""
    into = grouped((link.target, link) for link in relations)
    sources = grouped((link.target, link.source) for link in relations)

    def weight(root: int) -> tuple[int, float]:
        return len(reached(root, sources)), sum(link.probability for link in into[root])

    roots = sorted(into.keys() - {relation.source for relation in relations})
    return [max(roots, key=weight)] if roots else []


def conclusions(sections: Sequence[range], relations: Sequence[Relation]) -> set[int]:
    """The main root of each section that has links."""
    numbers = {index: number for number, section in enumerate(sections) for index in section}
    within = grouped((numbers[link.source], link) for link in relations)
    return {root for links in within.values() for root in main_root(links)}


def best_of_paragraphs(
    propositions: Sequence[Proposition], thesis: dict[int, float]
) -> dict[int, float]:
    """Two claims of one paragraph are seldom one thesis stated twice, so the likelier counts."""
    best = {
        propositions[index].paragraph: index for index in sorted(thesis, key=thesis.__getitem__)
    }
    return {index: thesis[index] for index in sorted(best.values())}


def joins(
    candidates: Candidates,
    shares: Array,
    thesis: dict[int, float],
    least: tuple[float, float],
    favoured: Mapping[int, float],
) -> Joins:
    """`favoured` multiplies some sources' odds of linking to a thesis."""
    best = max(thesis.values())
    theses = [claim for claim in thesis if best >= _POSSIBLE and thesis[claim] >= _RESTATED * best]
    shares = np.where(np.isin(candidates.sources, theses)[:, None], 0, shares)
    drawn = {claim: shares[candidates.targets == claim].sum() for claim in theses}
    pooled = _pooled(candidates, shares, drawn)
    factors = [favoured.get(source, 1) for source in candidates.sources.tolist()]
    odds = np.where(np.isin(candidates.targets, theses), factors, 1)[:, None]
    pooled = odds * pooled / (1 + (odds - 1) * pooled.sum(-1, keepdims=True))
    relations = [link for link in decoding.relations(candidates, pooled, least) if link.probability]
    linked = Counter(link.target for link in relations)
    theses.sort(key=lambda claim: (-linked[claim], -thesis[claim]))
    return Joins(theses=theses if linked.keys() & drawn else [], relations=relations)


def _pooled(candidates: Candidates, shares: Array, drawn: dict[int, float]) -> Array:
    """A thesis that is stated twice splits each link's probability. Give it all to one statement.

    `drawn` is how much each statement draws in all, so that the links gather at the same one.
    """
    into_theses = np.flatnonzero(np.isin(candidates.targets, list(drawn)))
    pairs_of = grouped((candidates.sources[pair], int(pair)) for pair in into_theses)
    pooled, targets = shares.copy(), candidates.targets.tolist()
    for pairs in pairs_of.values():
        chosen = max(pairs, key=lambda pair: shares[pair].sum() * drawn[targets[pair]])
        pooled[pairs] = 0
        pooled[chosen] = shares[pairs].sum(0).clip(0, 1)
    return pooled


def joined_graph(draft: Graph, found: Joins) -> Graph:
    within = (link for link in draft.relations if link.source not in found.theses)
    relations = decoding.acyclic([*within, *found.relations])
    return Graph(
        propositions=with_roles(draft.propositions, relations, found.theses),
        relations=relations,
        threshold=draft.threshold,
        theses=found.theses,
    )
