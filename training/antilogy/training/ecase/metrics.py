"""F1 over a document's pairs, kept as counts so that documents can be pooled and resampled."""

from collections.abc import Collection, Iterable
from typing import cast

import numpy as np

from antilogy.core.replies import Relation, RelationType
from antilogy.ecase.settings import ATTACK, NONE, SUPPORT
from antilogy.runtime.sequences import Array
from antilogy.training.corpora.examples import Document, Link

HEAD_REACH = 20
_CLASSES = {"support": SUPPORT, "attack": ATTACK}


def heads_of(document: Document) -> list[int]:
    return sorted({link.target for link in document.links})


def confusion(true: Iterable[Link], predicted: Iterable[Link | Relation], pairs: int) -> Array:
    """(true class, predicted class), over this many pairs."""
    said = {(link.source, link.target): _CLASSES[link.type] for link in predicted}
    known = {(link.source, link.target): _CLASSES[link.type] for link in true}
    counts = np.zeros((3, 3), int)
    for pair in said.keys() | known.keys():
        counts[known.get(pair, NONE), said.get(pair, NONE)] += 1
    counts[NONE, NONE] = pairs - counts.sum()
    return counts


def all_pairs(document: Document, predicted: Iterable[Link | Relation]) -> Array:
    """A true link beyond the model's window counts as missed."""
    count = len(document.spans)
    true, said = (with_one_thesis(document, each) for each in (document.links, predicted))
    return confusion(true, said, count * (count - 1))


def with_one_thesis(document: Document, links: Iterable[Link | Relation]) -> list[Link]:
    """A link to any statement of the thesis counts as a link to the first."""
    first = dict.fromkeys(document.theses or (), min(document.theses or [0]))
    return [
        Link(link.source, first.get(link.target, link.target), cast(RelationType, link.type))
        for link in links
    ]


def head_given(document: Document, predicted: Collection[Link | Relation]) -> Array:
    """Every true head against the propositions within 20 of it."""
    count = len(document.spans)
    pairs = {
        (source, head)
        for head in heads_of(document)
        for source in range(max(0, head - HEAD_REACH), min(count, head + HEAD_REACH + 1))
        if source != head
    }
    return confusion(
        [link for link in document.links if (link.source, link.target) in pairs],
        [link for link in predicted if (link.source, link.target) in pairs],
        len(pairs),
    )


def f1(counts: Array, *classes: int) -> float:
    """Of one class, or of the classes together, each needing its own label to be right."""
    chosen = list(classes)
    mentions = counts[chosen].sum() + counts[:, chosen].sum()
    return float(200 * counts[chosen, chosen].sum() / mentions) if mentions else 0.0


def macro_f1(counts: Array) -> float:
    """The paper's: the mean of support and no relation, with attack counted as no relation."""
    fold = np.array([[1, 0, 1], [0, 1, 0]])
    folded = fold @ counts @ fold.T
    return (f1(folded, NONE) + f1(folded, SUPPORT)) / 2
