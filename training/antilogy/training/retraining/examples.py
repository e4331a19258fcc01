"""Splits users' examples, and turns them into what training reads."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from antilogy.core.labels import DocumentExample, Example, PairExample, StanceExample, subject_of
from antilogy.core.replies import CAMPS
from antilogy.core.text import for_encoder
from antilogy.training.corpora.examples import (
    Document,
    Group,
    LabelledPair,
    Link,
    Statement,
    grouped,
)

_HELD_OUT_SHARE = 0.25


class Partition(NamedTuple):
    train: list[Example]
    held_out: list[Example]

    @property
    def fingerprint(self) -> str:
        lines = sorted(each.model_dump_json() for each in (*self.train, *self.held_out))
        return hashlib.sha256("\n".join(lines).encode()).hexdigest()


def split(examples: Sequence[Example]) -> Partition:
    """By a hash of the text, so that no run ever trains on what another holds out.

    Of several labels for one thing, the latest counts.
    """
    latest: dict[object, Example] = {}
    for example in examples:
        spans = example.located()[1] if isinstance(example, DocumentExample) else []
        key = (_subject(example), *spans)
        latest[key] = _merged(latest.get(key), example)
    found = Partition([], [])
    for example in latest.values():
        chance = hashlib.sha256(_subject(example).encode()).digest()[0] / 256
        (found.held_out if chance < _HELD_OUT_SHARE else found.train).append(example)
    return found


def _subject(example: Example) -> str:
    texts = (part for part in subject_of(example)[1:] if isinstance(part, str))
    return "\n".join(for_encoder(text).casefold() for text in texts)


def _merged(earlier: Example | None, later: Example) -> Example:
    """Corrections to one document, sent a link at a time, add up."""
    if not (isinstance(earlier, DocumentExample) and isinstance(later, DocumentExample)):
        return later
    links = {(r.source, r.target): r for r in (*earlier.relations, *later.relations)}
    merged = (
        later if later.complete else earlier.model_copy(update={"relations": [*links.values()]})
    )
    theses = earlier.theses if later.theses is None else later.theses
    return merged.model_copy(update={"theses": theses})


def for_training(examples: Sequence[Example]) -> list[Group | Document]:
    stances = (
        (each.context, Statement(each.text, CAMPS.index(each.camp)))
        for each in examples
        if isinstance(each, StanceExample)
    )
    pairs = (_group(each) for each in examples if isinstance(each, PairExample))
    documents = (document(each) for each in examples if isinstance(each, DocumentExample))
    return [*grouped(stances), *pairs, *documents]


def _group(example: PairExample) -> Group:
    statements = (Statement(example.x, None), Statement(example.y, None))
    return Group(example.context, statements, verdicts=(LabelledPair(0, 1, example.relation),))


def document(example: DocumentExample) -> Document:
    text, spans = example.located()
    links = tuple(Link(r.source, r.target, r.type) for r in example.relations if r.type != "none")
    unlinked = tuple((r.source, r.target) for r in example.relations if r.type == "none")
    theses = None if example.theses is None else frozenset(example.theses)
    known = None if example.complete else unlinked
    return Document(text, tuple(spans), links, unlinked=known, theses=theses)
