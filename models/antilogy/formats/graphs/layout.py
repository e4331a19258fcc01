"""Places linked propositions on a grid, with every target in a row above its sources.

Each source hangs beneath its lowest target, which makes a forest, and each subtree has columns
of its own. Nothing recurses, because one chain can be as long as the document.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from graphlib import TopologicalSorter
from typing import NamedTuple

from antilogy.core.batching import grouped
from antilogy.core.graphs import reached
from antilogy.core.replies import Relation

COLUMNS = 3
"""How wide a map is kept, where its shape allows."""

Neighbours = dict[int, list[int]]


class Slot(NamedTuple):
    row: int
    column: int


def slots(relations: Sequence[Relation], first: Collection[int] = ()) -> dict[int, Slot]:
    """Separate arguments share rows while they fit side by side. Those of `first` lead."""
    forest = _Forest(relations)
    placed: dict[int, Slot] = {}
    top = left = bottom = 0
    for roots in _arguments(relations, sorted(forest.roots, key=lambda root: root not in first)):
        if left + sum(forest.widths[root] for root in roots) > COLUMNS:
            top, left = bottom, 0
        for root in roots:
            tree = dict(forest.place(root, Slot(top, left)))
            placed.update(tree)
            left += forest.widths[root]
            bottom = max(bottom, 1 + max(slot.row for slot in tree.values()))
    return placed


class _Forest:
    def __init__(self, relations: Sequence[Relation]) -> None:
        parents = _parents(relations)
        targets = {relation.target for relation in relations}
        self.roots = sorted(targets - parents.keys())
        self.branches: Neighbours = defaultdict(list)
        self.leaves: Neighbours = defaultdict(list)
        for node, parent in sorted(parents.items()):
            (self.branches if node in targets else self.leaves)[parent].append(node)
        self.widths: dict[int, int] = {}
        for node in [*reversed(parents), *self.roots]:
            branches = sum(self.widths[branch] for branch in self.branches[node])
            self.widths[node] = max(1, self._leaf_columns(node) + branches)

    def place(self, root: int, corner: Slot) -> Iterator[tuple[int, Slot]]:
        waiting = [(root, corner)]
        while waiting:
            node, (row, left) = waiting.pop()
            yield node, Slot(row, left + (self.widths[node] - 1) // 2)
            columns = self._leaf_columns(node)
            for place, leaf in enumerate(self.leaves[node]):
                yield leaf, Slot(row + 1 + place // columns, left + place % columns)
            left += columns
            for branch in self.branches[node]:
                waiting.append((branch, Slot(row + 1, left)))
                left += self.widths[branch]

    def _leaf_columns(self, node: int) -> int:
        """Leaves that do not fit go in further rows: nothing has to be beneath them."""
        return min(len(self.leaves[node]), max(1, COLUMNS - len(self.branches[node])))


def _parents(relations: Sequence[Relation]) -> dict[int, int]:
    """Each source's lowest target. A parent is listed before its children."""
    targets = grouped((link.source, link.target) for link in relations)
    parents: dict[int, int] = {}
    depths: dict[int, int] = defaultdict(int)
    for node in TopologicalSorter(targets).static_order():
        if node in targets:
            parents[node] = max(targets[node], key=depths.__getitem__)
            depths[node] = depths[parents[node]] + 1
    return parents


def _arguments(relations: Sequence[Relation], roots: list[int]) -> list[list[int]]:
    """The roots, grouped by the connected part of the graph that they belong to."""
    ends = [(link.source, link.target) for link in relations]
    neighbours = grouped([*ends, *((target, source) for source, target in ends)])
    first_root: dict[int, int] = {}
    for root in roots:
        if root not in first_root:
            first_root |= dict.fromkeys(reached(root, neighbours), root)
    return list(grouped((first_root[root], root) for root in roots).values())
