"""Arranges a graph for reading from the top down: the thesis first, and each source beneath it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from antilogy.core.batching import grouped
from antilogy.core.replies import Graph, Proposition, Relation

LONG = 15
"""A graph with more linked propositions than this is shown in parts."""

_DEEPEST = 10  # Anything deeper is listed at this depth, where it says what it links to.


@dataclass
class Node:
    proposition: Proposition
    label: str
    """`thesis`, `claim`, or the type of the relation to its parent."""
    others: list[Relation] = field(default_factory=list)
    """Its relations that its place does not show."""
    children: list["Node"] = field(default_factory=list)

    def walk(self, depth: int = 0) -> Iterator[tuple[int, "Node"]]:
        yield depth, self
        for child in self.children:
            yield from child.walk(depth + 1)

    def count(self, label: str | None = None) -> int:
        """Of the propositions beneath it."""
        return sum(depth > 0 and label in (None, node.label) for depth, node in self.walk())


def trees(graph: Graph) -> list[Node]:
    """Each linked proposition is there once, beneath its likeliest target."""
    likeliest_first = sorted(graph.relations, key=lambda link: -link.probability)
    leaving = grouped((link.source, link) for link in likeliest_first)
    beneath = grouped((leaving[source][0].target, source) for source in sorted(leaving))
    claims = sorted({link.target for link in graph.relations} - {*leaving, *graph.theses})
    roots = [Node(graph.propositions[thesis], "thesis") for thesis in graph.theses]
    roots += [Node(graph.propositions[claim], "claim") for claim in claims]
    waiting = [(root.proposition.id, root, 1) for root in roots]
    for target, parent, depth in waiting:  # It grows, since one chain may be too long to recurse.
        for source in beneath[target]:
            is_shown = parent.proposition.id == target
            node = Node(
                graph.propositions[source], leaving[source][0].type, leaving[source][is_shown:]
            )
            parent.children.append(node)
            waiting.append((source, node if depth < _DEEPEST else parent, depth + 1))
    return roots


def unlinked(graph: Graph) -> list[Proposition]:
    linked = {end for link in graph.relations for end in (link.source, link.target)}
    shown = linked | set(graph.theses)
    return [proposition for proposition in graph.propositions if proposition.id not in shown]


def is_long(graph: Graph) -> bool:
    return len(graph.propositions) - len(unlinked(graph)) > LONG
