"""Measures an ECASE model on documents."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from antilogy.core.replies import Relation, StructureReply
from antilogy.ecase.settings import ATTACK, SUPPORT
from antilogy.runtime.sequences import Array
from antilogy.text.layout import ITEM, paragraph_numbers
from antilogy.training import sampling
from antilogy.training.corpora.examples import Document, Link
from antilogy.training.ecase import layouts, metrics
from antilogy.training.ecase.samples import MARKERS, best_overlaps
from antilogy.training.evaluation.figures import (
    Figure,
    Service,
    bootstrap,
    concurrently,
    percentage,
)

_MOST_ABSTRACTS = 100  # Each is read twice more.
_DISTANCES = {"1": (1, 1), "2": (2, 2), "3": (3, 3), "4–5": (4, 5), "6+": (6, 10**9)}

_Filter = Callable[[Document, int, int], bool]
"""Whether a link counts, given its source and its target."""
_Answer = tuple[Document, StructureReply]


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
        answers = self._answers(documents)
        yield _link_f1("link F1", answers)
        if found := [np.array([_finds_thesis(*each)]) for each in answers if each[0].theses]:
            yield _link_f1("link F1 within paragraphs", answers, _within_paragraph)
            yield _link_f1("F1 of links to the thesis", answers, _to_thesis)
            yield bootstrap("thesis found", found, percentage)
        if quiet := [np.array([not r.theses]) for d, r in answers if d.theses == frozenset()]:
            yield bootstrap("no thesis where nothing is argued", quiet, percentage)
        linked = (listed_reasons_linked(*answer) for answer in answers)
        if listed := [reasons for reasons in linked if len(reasons)]:
            yield bootstrap("listed reasons linked", listed, percentage)

    def by_layout(self, abstracts: Sequence[Document]) -> Iterator[Figure]:
        """The same abstracts as one paragraph, and with a line for each section."""
        abstracts = sampling.at_most(abstracts, _MOST_ABSTRACTS)
        whole = [layouts.broken_at(abstract, []) for abstract in abstracts]
        yield _link_f1("link F1 without breaks", self._answers(whole))
        broken = [layouts.broken_at(each, layouts.abstract_sections(each)) for each in abstracts]
        yield _link_f1("link F1 with breaks", self._answers(broken))

    def _answers(self, documents: Sequence[Document]) -> list[_Answer]:
        def ask(document: Document) -> StructureReply:
            return self.service.argument_structure(document.text, model=self.model)

        return list(zip(documents, concurrently(ask, documents), strict=True))


def _any_link(document: Document, source: int, target: int) -> bool:
    return True


def _link_f1(name: str, answers: Sequence[_Answer], keep: _Filter = _any_link) -> Figure:
    classes = (SUPPORT, ATTACK) if answers[0][0].marks_attacks else (SUPPORT,)
    counts = [matched_by_overlap(*answer, keep)[None] for answer in answers]
    return bootstrap(f"raw-text {name}", counts, lambda c: metrics.f1(c.sum(0), *classes))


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
    """A link between two parts of one gold proposition, or from text outside them all, is wrong."""
    moved = _between_gold(document, reply)
    true, said = (
        [link for link in metrics.with_one_thesis(document, links) if keep(document, *link[:2])]
        for links in (document.links, moved)
    )
    return metrics.confusion(true, said, len(document.spans) ** 2 + len(moved))


def listed_reasons_linked(document: Document, reply: StructureReply) -> Array:
    """For each list item that supports something outside it, whether any part is linked so."""
    paragraphs = paragraph_numbers(document.text, document.spans)
    openings = dict(zip(paragraphs[::-1], document.propositions[::-1], strict=True))
    items = {n for n, opening in openings.items() if ITEM.match(opening) and opening[0] != "#"}

    def supported(links: Iterable[Link | Relation]) -> set[tuple[int, int]]:
        return {
            (paragraphs[source], target)
            for source, target, kind in metrics.with_one_thesis(document, links)
            if kind == "support" and min(source, target) >= 0
            if paragraphs[source] in items - {paragraphs[target]}
        }

    said = supported(_between_gold(document, reply))
    return np.array([reason in said for reason in sorted(supported(document.links))])


def _between_gold(document: Document, reply: StructureReply) -> list[Relation]:
    """Each predicted unit stands for the gold proposition that it overlaps most, or is negative."""
    matches = best_overlaps([(p.start, p.end) for p in reply.propositions], document.spans)
    gold = [-1 - unit if match is None else match for unit, match in enumerate(matches)]
    return [
        link.model_copy(update={"source": gold[link.source], "target": gold[link.target]})
        for link in reply.relations
    ]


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
