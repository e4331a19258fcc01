"""Carries a document's links over to the units that the service splits it into."""

from collections.abc import Sequence

from antilogy.core.text import Span
from antilogy.ecase.clauses import proposition_spans
from antilogy.training.corpora.examples import Document, Link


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
