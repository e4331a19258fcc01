"""Deals groups into draws: a few statements of one context, each encoded once."""

import random
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from antilogy.core.replies import Verdict
from antilogy.doge.model import Doge
from antilogy.doge.settings import AGAINST, FOR, NEUTRAL
from antilogy.runtime.sequences import TokenSequence
from antilogy.training.corpora.examples import Group, LabelledPair, Statement
from antilogy.training.recipe import DogeObjective

_SIMILAR_LENGTHS = 100  # How many statements on either side of the exact length may be borrowed.


@dataclass(frozen=True)
class Draw:
    statements: Sequence[Statement]
    sequences: Sequence[TokenSequence]
    direct: dict[LabelledPair, TokenSequence]
    """Pairs that restate or contradict each other, or do neither, whatever their camps."""
    by_camp: dict[LabelledPair, TokenSequence]
    """Pairs whose verdict may follow from their camps."""

    @property
    def encoded(self) -> list[TokenSequence]:
        return [*self.sequences, *self.direct.values(), *self.by_camp.values()]


def verdict_of(x: int, y: int) -> Verdict:
    """For two camps."""
    if NEUTRAL in (x, y):
        return "unrelated"
    return "aligned" if x == y else "opposed"


def dealt(group: Group, size: int, rng: random.Random) -> list[Group]:
    """Split a group into hands that each hold the camps in about the group's proportions."""
    if group.pairs or group.verdicts:
        return [group]
    ordered = sorted(group.statements, key=lambda each: (str(each.camp), rng.random()))
    hands = -(-len(ordered) // size)
    return [replace(group, statements=tuple(ordered[hand::hands])) for hand in range(hands)]


def in_any_form(group: Group, rng: random.Random) -> Group:
    """The group under its context, a rephrasing, or a reversal, where the sides change places."""
    context = rng.choice((group.context, *group.rephrasings, *group.reversals))
    swap: dict[int | None, int] = {FOR: AGAINST, AGAINST: FOR} if context in group.reversals else {}
    statements = (each._replace(camp=swap.get(each.camp, each.camp)) for each in group.statements)
    return Group(context, tuple(statements), pairs=group.pairs, verdicts=group.verdicts)


class Lender:
    """Lends a statement from another context, of about the same length, to act as a neutral."""

    def __init__(self, groups: Sequence[Group]) -> None:
        self._texts = sorted(
            {
                (len(each.text), each.text, group.context)
                for group in groups
                for each in group.statements
            }
        )

    def __bool__(self) -> bool:
        return bool(self._texts)

    def lend(self, group: Group, rng: random.Random) -> Statement | None:
        middle = bisect_left(self._texts, (len(rng.choice(group.statements).text),))
        near = self._texts[max(0, middle - _SIMILAR_LENGTHS) : middle + _SIMILAR_LENGTHS]
        foreign = [text for _, text, context in near if context != group.context]
        return Statement(rng.choice(foreign), NEUTRAL) if foreign else None


class Drawer:
    def __init__(self, model: Doge, objective: DogeObjective) -> None:
        self._model, self._objective = model, objective
        self._encode = cache(model.tokenizer.encode)

    def draw(self, hand: Group, near: Lender, far: Lender, rng: random.Random) -> Draw:
        """`near` lends from the hand's own corpus, and `far` from the others."""
        lender = near if not far or rng.random() < self._objective.near_neutrals else far
        lacks_neutral = all(each.camp in (FOR, AGAINST) for each in hand.statements)
        borrows = lacks_neutral and rng.random() < self._objective.borrowed_neutrals
        borrowed = lender.lend(hand, rng) if borrows else None
        group = in_any_form(hand, rng)
        statements = [*group.statements, *([borrowed] if borrowed else [])]
        context, tokens = self._encode(group.context), [self._encode(s.text) for s in statements]
        direct, by_camp = (
            {pair: self._model.side_by_side(tokens[pair.x], tokens[pair.y]) for pair in pairs}
            for pairs in (group.pairs, group.verdicts or self._camp_pairs(statements, rng))
        )
        sequences = [self._model.in_context(each, context) for each in tokens]
        return Draw(statements, sequences, direct, by_camp)

    def _camp_pairs(self, statements: list[Statement], rng: random.Random) -> list[LabelledPair]:
        known = [
            (index, each.camp) for index, each in enumerate(statements) if each.camp is not None
        ]
        count = sum(rng.random() < self._objective.cross_pairs for _ in known) if known[1:] else 0
        chosen = (rng.sample(known, 2) for _ in range(count))
        return [LabelledPair(x, y, verdict_of(a, b)) for (x, a), (y, b) in chosen]
