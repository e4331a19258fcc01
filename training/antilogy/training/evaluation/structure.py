"""Measures an ECASE model on documents."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from antilogy.core.replies import Relation, StructureReply
from antilogy.ecase.settings import ATTACK, SUPPORT
from antilogy.runtime.sequences import Array
from antilogy.text.layout import paragraph_numbers
from antilogy.training.corpora.examples import Document
from antilogy.training.ecase import metrics
from antilogy.training.ecase.samples import MARKERS, best_overlaps
from antilogy.training.evaluation.figures import (
    Figure,
    Service,
    bootstrap,
    concurrently,
    percentage,
)

_DISTANCES = {"1": (1, 1), "2": (2, 2), "3": (3, 3), "4–5": (4, 5), "6+": (6, 10**9)}

_Filter = Callable[[Document, int, int], bool]
"""Whether a link counts, given its source and its target."""


@dataclass(frozen=True)
class Graphs:
    """A document, with the model's answers to its gold propositions."""

    document: Document
    all_pairs: list[Relation]
    head_given: list[Relation]


@dataclass(frozen=True)
class EcaseJudge:
    service: Service
    model: str

    def graphs(self, documents: Sequence[Document]) -> list[Graphs]:
        def ask(question: tuple[Document, list[int] | None]) -> list[Relation]:
            document, heads = question
            return self.service.argument_structure(
                propositions=document.propositions, heads=heads, model=self.model
            ).relations

        # Side by side, a document's two requests share one pass through the encoder.
        answers = concurrently(
            ask, [(d, h) for d in documents for h in (None, metrics.heads_of(d))]
        )
        return list(map(Graphs, documents, answers[::2], answers[1::2]))

    def from_raw_text(self, documents: Sequence[Document]) -> Iterator[Figure]:
        def ask(document: Document) -> StructureReply:
            return self.service.argument_structure(document.text, model=self.model)

        def link_f1(name: str, keep: _Filter) -> Figure:
            counts = [matched_by_overlap(*each, keep)[None] for each in answers]
            return bootstrap(f"raw-text {name}", counts, lambda c: metrics.f1(c.sum(0), *classes))

        classes = (SUPPORT, ATTACK) if documents[0].marks_attacks else (SUPPORT,)
        answers = list(zip(documents, concurrently(ask, documents), strict=True))
        yield link_f1("link F1", _any_link)
        if found := [np.array([_finds_thesis(*each)]) for each in answers if each[0].theses]:
            yield link_f1("link F1 within paragraphs", _within_paragraph)
            yield link_f1("F1 of links to the thesis", _to_thesis)
            yield bootstrap("thesis found", found, percentage)
        if quiet := [np.array([not r.theses]) for d, r in answers if d.theses == frozenset()]:
            yield bootstrap("no thesis where nothing is argued", quiet, percentage)


def _any_link(document: Document, source: int, target: int) -> bool:
    return True


def _to_thesis(document: Document, source: int, target: int) -> bool:
    return target in (document.theses or ())


def _within_paragraph(document: Document, source: int, target: int) -> bool:
    if min(source, target) < 0 or _to_thesis(document, source, target):
        return False
    first, second = paragraph_numbers(document.text, [document.spans[e] for e in (source, target)])
    return first == second


def _finds_thesis(document: Document, reply: StructureReply) -> bool:
    """Only the first of the reply's counts."""
    first = [(p.start, p.end) for p in reply.propositions if p.id in reply.theses[:1]]
    return any(each in (document.theses or ()) for each in best_overlaps(first, document.spans))


def matched_by_overlap(
    document: Document, reply: StructureReply, keep: _Filter = _any_link
) -> Array:
    """Each predicted unit stands for the gold proposition that it overlaps most.

    A link between two parts of one gold proposition, or from text outside them all, is wrong.
    """
    matches = best_overlaps([(p.start, p.end) for p in reply.propositions], document.spans)
    gold = [-1 - unit if match is None else match for unit, match in enumerate(matches)]
    moved = [
        link.model_copy(update={"source": gold[link.source], "target": gold[link.target]})
        for link in reply.relations
    ]
    true, said = (
        [link for link in metrics.with_one_thesis(document, links) if keep(document, *link[:2])]
        for links in (document.links, moved)
    )
    return metrics.confusion(true, said, len(document.spans) ** 2 + len(moved))


def figures(graphs: Sequence[Graphs]) -> Iterator[Figure]:
    has_attacks = any(link.type == "attack" for each in graphs for link in each.document.links)
    settings = {
        "all-pairs": [metrics.all_pairs(g.document, g.all_pairs)[None] for g in graphs],
        "head-given": [metrics.head_given(g.document, g.head_given)[None] for g in graphs],
    }
    for setting, counts in settings.items():
        yield bootstrap(f"{setting} support F1", counts, lambda c: metrics.f1(c.sum(0), SUPPORT))
        if has_attacks:
            yield bootstrap(f"{setting} attack F1", counts, lambda c: metrics.f1(c.sum(0), ATTACK))
        yield bootstrap(f"{setting} macro-F1", counts, lambda c: metrics.macro_f1(c.sum(0)))


def f1_by_distance(graphs: Sequence[Graphs]) -> dict[str, float]:
    def within(low: int, high: int, _: Document, source: int, target: int) -> bool:
        return low <= abs(source - target) <= high

    return {name: _f1_where(graphs, partial(within, *span)) for name, span in _DISTANCES.items()}


def f1_by_marker(graphs: Sequence[Graphs]) -> dict[str, float]:
    def marked(wanted: bool, document: Document, *ends: int) -> bool:
        return wanted == any(MARKERS.search(document.text, *document.spans[end]) for end in ends)

    groups = {"with a marker": True, "without": False}
    return {name: _f1_where(graphs, partial(marked, wanted)) for name, wanted in groups.items()}


def _f1_where(graphs: Sequence[Graphs], keep: _Filter) -> float:
    """All-pairs support F1 over the pairs that `keep` accepts."""
    counts = metrics.confusion([], [], 0)
    for each in graphs:
        true = [link for link in each.document.links if keep(each.document, *link[:2])]
        said = [r for r in each.all_pairs if keep(each.document, r.source, r.target)]
        counts += metrics.confusion(true, said, len(true) + len(said))
    return metrics.f1(counts, SUPPORT)
