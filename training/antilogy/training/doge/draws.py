"""Splits groups into draws: a few statements of one context, each encoded once."""

import math
import random
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from antilogy.core.replies import Verdict
from antilogy.doge.model import Doge
from antilogy.doge.settings import AGAINST, FOR, NEUTRAL
from antilogy.runtime.sequences import TokenSequence
from antilogy.training.corpora.examples import Group, LabelledPair, Statement
from antilogy.training.doge.distillation import Teacher
from antilogy.training.recipe import DogeObjective

_SIMILAR_LENGTHS = 100  # How many statements on either side of the exact length may be borrowed.


@dataclass(frozen=True)
class Draw:
    statements: Sequence[Statement]
    sequences: Sequence[TokenSequence]
    """Each statement under the context, or none if only the pairs are learnt."""
    direct: dict[LabelledPair, TokenSequence]
    """Pairs that restate or contradict each other, or do neither, whatever their camps."""
    by_camp: dict[LabelledPair, TokenSequence]
    """Pairs whose verdict may follow from their camps."""
    for_teacher: dict[TokenSequence, TokenSequence] = field(default_factory=dict)
    """Each of those and some unlabelled pairs, with the same texts in a teacher's tokens."""

    @property
    def encoded(self) -> list[TokenSequence]:
        labelled = [*self.sequences, *self.direct.values(), *self.by_camp.values()]
        return [*self.for_teacher] or labelled


def verdict_of(x: int | None, y: int | None) -> Verdict:
    """For two camps."""
    if NEUTRAL in (x, y):
        return "unrelated"
    return "aligned" if x == y else "opposed"


def subgroups_of(group: Group, size: int, rng: random.Random) -> list[Group]:
    """Each holds the camps in about the group's proportions."""
    if group.pairs or group.verdicts:
        return [group]
    ordered = sorted(group.statements, key=lambda each: (str(each.camp), rng.random()))
    count = math.ceil(len(ordered) / size)
    return [replace(group, statements=tuple(ordered[first::count])) for first in range(count)]


def in_any_form(group: Group, rng: random.Random) -> Group:
    """The group under its context, a rephrasing, or a reversal, where the sides change places."""
    context = rng.choice((group.context, *group.rephrasings, *group.reversals))
    swap: dict[int | None, int] = {FOR: AGAINST, AGAINST: FOR} if context in group.reversals else {}
    statements = tuple(
        old if old.is_bare else old._replace(camp=swap.get(old.camp, old.camp))
        for old in group.statements
    )
    return replace(
        group,
        context=context,
        statements=statements,
        rephrasings=(),
        reversals=(),
        is_evidence=group.is_evidence and context not in group.rephrasings,
    )


def _pair(statements: Sequence[Statement], x: int, y: int) -> LabelledPair:
    """Two statements with known camps. A corpus's points do not cross from camp to camp."""
    a, b = statements[x], statements[y]
    same_point = None
    if a.point and b.point and a.camp == b.camp:
        same_point = a.point == b.point
    elif (a.camp != b.camp) and {a.reason, b.reason} & {"off_topic", "no_answer"}:
        same_point = False
    return LabelledPair(x, y, verdict_of(a.camp, b.camp), same_point)


class Lender:
    """Lends a statement from another context, of about the same length, to act as a neutral."""

    def __init__(self, groups: Sequence[Group]) -> None:
        self._texts = sorted(
            {
                (len(each.text), each.text, group.context)
                for group in groups
                for each in group.statements
                if each.reason in (None, "no_side") and not each.is_bare
            }
        )

    def __bool__(self) -> bool:
        return bool(self._texts)

    def lend(self, group: Group, rng: random.Random) -> Statement | None:
        middle = bisect_left(self._texts, (len(rng.choice(group.statements).text),))
        near = self._texts[max(0, middle - _SIMILAR_LENGTHS) : middle + _SIMILAR_LENGTHS]
        foreign = [text for _, text, context in near if context != group.context]
        return Statement(rng.choice(foreign), NEUTRAL, reason="off_topic") if foreign else None


class Drawer:
    def __init__(self, model: Doge, objective: DogeObjective, teacher: Teacher | None) -> None:
        self._model, self._objective, self._teacher = model, objective, teacher
        self._encode = cache(model.tokenizer.encode)

    def draw(self, subgroup: Group, near: Lender, far: Lender, rng: random.Random) -> Draw:
        """`near` lends from the subgroup's own corpus, and `far` from the others."""
        lender = near if not far or rng.random() < self._objective.near_neutrals else far
        lacks_neutral = all(each.camp in (FOR, AGAINST) for each in subgroup.statements)
        borrows = lacks_neutral and rng.random() < self._objective.borrowed_neutrals
        borrowed = lender.lend(subgroup, rng) if borrows else None
        group = in_any_form(subgroup, rng)
        statements = [*group.statements, *([borrowed] if borrowed else [])]
        verdicts = group.verdicts or self._camp_pairs(statements, rng)
        if group.is_evidence and rng.random() < self._objective.claim_pairs:
            statements.append(Statement(group.context, FOR))
            verdicts = _claim_pairs(statements)
        context, tokens = self._encode(group.context), [self._encode(s.text) for s in statements]
        texts, pairs = [each.text for each in statements], [*group.pairs, *verdicts]
        for_teacher = self._for_teacher(group, texts, [(p.x, p.y) for p in pairs], rng)
        direct, by_camp = (
            {pair: self._model.side_by_side(tokens[pair.x], tokens[pair.y]) for pair in some}
            for some in (group.pairs, verdicts)
        )
        sequences = [self._model.in_context(each, context) for each in tokens if group.in_context]
        return Draw(statements, sequences, direct, by_camp, for_teacher)

    def _for_teacher(
        self, group: Group, texts: list[str], pairs: list[tuple[int, int]], rng: random.Random
    ) -> dict[TokenSequence, TokenSequence]:
        if self._teacher is None:
            return {}
        share, count = self._teacher.settings.pairs, len(texts)
        pairs = pairs + [(x, rng.randrange(x)) for x in range(1, count) if rng.random() < share]

        def sequences(model: Doge) -> list[TokenSequence]:
            of_context, *tokens = map(model.tokenizer.encode, (group.context, *texts))
            alone = [model.in_context(each, of_context) for each in tokens if group.in_context]
            return alone + [model.side_by_side(tokens[x], tokens[y]) for x, y in pairs]

        return dict(zip(sequences(self._model), sequences(self._teacher.model), strict=True))

    def _camp_pairs(self, statements: list[Statement], rng: random.Random) -> list[LabelledPair]:
        known = [index for index, each in enumerate(statements) if each.camp is not None]
        count = sum(rng.random() < self._objective.cross_pairs for _ in known) if known[1:] else 0
        return [_pair(statements, *rng.sample(known, 2)) for _ in range(count)]


def _claim_pairs(statements: Sequence[Statement]) -> list[LabelledPair]:
    """Each finding beside the claim, which is the last statement."""
    last = len(statements) - 1
    pairs = (_pair(statements, index, last) for index in range(last))
    return [p if p.verdict == "unrelated" else p._replace(same_point=True) for p in pairs]
