"""A graph with a person's corrections to its links."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from antilogy.core.errors import InvalidInputError
from antilogy.core.graphs import reached, with_roles
from antilogy.core.labels import LabelledRelation
from antilogy.core.replies import Graph, Relation

G = TypeVar("G", bound=Graph)


def corrected(graph: G, corrections: Sequence[LabelledRelation]) -> G:
    """A graph has no cycles, so a link of the model's gives way to one of the person's."""
    pairs = {(link.source, link.target) for link in corrections}
    if len(pairs) < len(corrections):
        raise InvalidInputError("One pair of propositions is corrected twice. Remove one.")
    _check_ends(graph, [*corrections, *graph.relations])
    own = [
        Relation(source=link.source, target=link.target, type=link.type, probability=1)
        for link in corrections
        if link.type != "none"
    ]
    found = [link for link in graph.relations if (link.source, link.target) not in pairs]
    targets: dict[int, list[int]] = defaultdict(list)
    for link in [*own, *sorted(found, key=lambda each: -each.probability)]:
        if link.source not in reached(link.target, targets):
            targets[link.source].append(link.target)
        elif link in own:
            raise InvalidInputError(
                f"The link from {link.source} to {link.target} would close a circle of your own "
                "links. Remove one of the others first."
            )
    relations = [link for link in (*found, *own) if link.target in targets[link.source]]
    propositions = with_roles(graph.propositions, relations)
    # A main claim argues for nothing else.
    free = {each.id for each in propositions if each.role != "premise"}
    theses = [each for each in dict.fromkeys(graph.theses) if each in free]
    changes = {"relations": relations, "propositions": propositions, "theses": theses}
    return graph.model_copy(update=changes)


def _check_ends(graph: Graph, links: Sequence[Relation | LabelledRelation]) -> None:
    ids = range(len(graph.propositions))
    for link in links:
        if link.source == link.target or link.source not in ids or link.target not in ids:
            raise InvalidInputError(
                f"A link needs two different propositions, from 0 to {len(ids) - 1}. "
                f"One has {link.source} and {link.target}."
            )
