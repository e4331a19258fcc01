"""A graph with a person's corrections to its links and its theses."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from antilogy.core.errors import InvalidInputError
from antilogy.core.graphs import reached, with_roles
from antilogy.core.labels import LabelledRelation
from antilogy.core.replies import Graph, Relation

G = TypeVar("G", bound=Graph)


def corrected(
    graph: G, corrections: Sequence[LabelledRelation], theses: Sequence[int] | None = None
) -> G:
    """The model's links give way where they would close a circle, or lead from a chosen thesis."""
    pairs = {(link.source, link.target) for link in corrections}
    if len(pairs) < len(corrections):
        raise InvalidInputError("One pair of propositions is corrected twice. Remove one.")
    _check_ends(graph, [*corrections, *graph.relations])
    own = [
        Relation(source=link.source, target=link.target, type=link.type, probability=1)
        for link in corrections
        if link.type != "none"
    ]
    chosen = set(theses or ())
    _check_theses(graph, chosen, own)
    found = [
        link
        for link in graph.relations
        if (link.source, link.target) not in pairs and link.source not in chosen
    ]
    targets: dict[int, list[int]] = defaultdict(list)
    for link in [*own, *sorted(found, key=lambda link: -link.probability)]:
        if link.source not in reached(link.target, targets):
            targets[link.source].append(link.target)
        elif link in own:
            raise InvalidInputError(
                f"The link from {link.source} to {link.target} would close a circle of your own "
                "links. Remove one of the others first."
            )
    relations = [link for link in (*found, *own) if link.target in targets[link.source]]
    # A main claim argues for nothing else.
    sources = {link.source for link in relations}
    stated = dict.fromkeys(graph.theses if theses is None else theses)
    theses = [thesis for thesis in stated if thesis not in sources]
    propositions = with_roles(graph.propositions, relations, theses)
    changes = {"relations": relations, "propositions": propositions, "theses": theses}
    return graph.model_copy(update=changes)


def _check_theses(graph: Graph, theses: set[int], own: Sequence[Relation]) -> None:
    last = len(graph.propositions) - 1
    for thesis in (*theses, *graph.theses):
        if not 0 <= thesis <= last:
            raise InvalidInputError(f"A thesis is a proposition from 0 to {last}. One is {thesis}.")
    for link in own:
        if link.source in theses:
            raise InvalidInputError(
                f"A thesis argues for nothing else, and you have linked {link.source} to "
                f"{link.target}. Remove that link, or choose another thesis."
            )


def _check_ends(graph: Graph, links: Sequence[Relation | LabelledRelation]) -> None:
    ids = range(len(graph.propositions))
    for link in links:
        if link.source == link.target or link.source not in ids or link.target not in ids:
            raise InvalidInputError(
                f"A link needs two different propositions, from 0 to {len(ids) - 1}. "
                f"One has {link.source} and {link.target}."
            )
