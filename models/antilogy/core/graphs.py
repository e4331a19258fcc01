"""What the model's graphs and people's corrections to them have in common."""

from collections.abc import Iterable, Mapping, Sequence

from antilogy.core.replies import Proposition, Relation


def reached(start: int, neighbours: Mapping[int, Iterable[int]]) -> set[int]:
    """`start`, and every node that a path leads to from it."""
    seen, frontier = {start}, {start}
    while (
        frontier := {neighbour for node in frontier for neighbour in neighbours.get(node, ())}
        - seen
    ):
        seen |= frontier
    return seen


def with_roles(
    propositions: Sequence[Proposition], relations: Sequence[Relation], theses: Iterable[int] = ()
) -> list[Proposition]:
    """A premise supports or attacks something. A claim is a thesis, or is only a target."""
    roles = {link.target: "claim" for link in relations}
    roles |= {link.source: "premise" for link in relations} | dict.fromkeys(theses, "claim")
    return [
        proposition.model_copy(update={"role": roles.get(proposition.id, "none")})
        for proposition in propositions
    ]
