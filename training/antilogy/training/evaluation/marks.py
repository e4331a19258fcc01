"""Marks a model's answers to labelled examples, through the plans that serve it.

`changes` says how each class changes from one model to another, and whether chance explains that.
"""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from scipy.stats import binom

from antilogy.core.labels import DocumentExample, Example, PairExample, StanceExample
from antilogy.core.replies import Graph, Reason
from antilogy.doge.placement import Placement, plan_placement
from antilogy.ecase.model import Ecase
from antilogy.inference.loading import Loaded
from antilogy.runtime.backend import finish
from antilogy.runtime.sequences import Plan
from antilogy.training.ecase.trainee import completed

ALL = "all"
"""The class that every example belongs to."""

Marks = dict[str, float]
"""For each class that an example belongs to, how right its answer is, from 0 to 1."""


class Question(NamedTuple):
    """An example, with the labels that users' examples have no field for."""

    example: Example
    reason: Reason | None = None
    theses: frozenset[int] | None = None
    only_class: str | None = None
    """If set, it counts towards this class and no other."""


def mark(loaded: Loaded, questions: Sequence[Question]) -> list[Marks]:
    def run(plans: list[Plan[Any]]) -> list[Any]:
        results = loaded.run(sequence for plan in plans for sequence in plan.sequences)
        return [finish(plan, results) for plan in plans]

    replies = run([_plan(loaded.model, each.example) for each in questions])
    if isinstance(loaded.model, Ecase):
        replies = completed(loaded.model, replies, run)
    return list(map(marks_of, questions, replies))


def _plan(model: Any, example: Example) -> Any:
    if isinstance(example, PairExample):
        return model.plan_pair(example)
    if isinstance(example, StanceExample):
        return plan_placement(model, *map(model.tokenizer.encode, (example.text, example.context)))
    return model.plan_scores(*example.located()).then(model.draft)


def marks_of(question: Question, reply: Any) -> Marks:
    example = question.example
    if isinstance(example, PairExample):
        marks = dict.fromkeys((ALL, example.relation), float(reply.relation == example.relation))
    elif isinstance(example, StanceExample):
        marks = _stance_marks(example, question.reason, reply)
    else:
        marks = _graph_marks(example, reply)
        if question.theses:
            marks["thesis"] = float(not question.theses.isdisjoint(reply.theses[:1]))
    return {question.only_class: marks[ALL]} if question.only_class else marks


def _stance_marks(example: StanceExample, reason: Reason | None, reply: Placement) -> Marks:
    marks = dict.fromkeys((ALL, example.camp), float(reply.camp == example.camp))
    if reason:
        marks[reason.replace("_", " ")] = marks[ALL]
    if reason and reply.relevance is not None:
        marks["reason"] = float(reply.reason == reason)
    return marks


def _graph_marks(example: DocumentExample, reply: Graph) -> Marks:
    """Over the labelled pairs, and in a complete document over the predicted links too.

    There, a proposition is right on "no link" if it is the source of no link that is not true.
    """
    true = {(each.source, each.target): each.type for each in example.relations}
    said = {(each.source, each.target): each.type for each in reply.relations}
    pairs = true.keys() | (said.keys() if example.complete else set())
    right = {pair: true.get(pair, "none") == said.get(pair, "none") for pair in pairs}
    thesis = []
    if example.theses is not None:
        thesis = [reply.theses[0] in example.theses if reply.theses else not example.theses]
    classes = {
        ALL: [*right.values(), *thesis] or [True],
        "thesis": thesis,
        **{
            name: [right[pair] for pair in true if true[pair] == kind]
            for kind, name in (("support", "support"), ("attack", "attack"), ("none", "no link"))
        },
    }
    if example.complete:
        spurious = {
            source for source, target in said if true.get((source, target)) in (None, "none")
        }
        classes["no link"] = [each not in spurious for each in range(len(example.propositions))]
    return {name: fmean(found) for name, found in classes.items() if found}


class Change(NamedTuple):
    examples: int
    before: float
    after: float
    """With `before`, the mean mark out of 100."""
    better: int
    worse: int
    """With `better`, a count of examples."""

    @property
    def loss(self) -> float:
        return self.before - self.after

    @property
    def chance_of_gain(self) -> float:
        """Of doing this well, if each changed answer were a coin's toss: a one-sided sign test."""
        return float(binom.cdf(self.worse, self.better + self.worse, 0.5))

    @property
    def chance_of_loss(self) -> float:
        return float(binom.cdf(self.better, self.better + self.worse, 0.5))


Changes = dict[str, Change]
"""By class."""


def changes(before: Sequence[Marks], after: Sequence[Marks]) -> Changes:
    """Both are the marks of the same examples."""
    paired = defaultdict(list)
    for old, new in zip(before, after, strict=True):
        for name in filter(new.__contains__, old):
            paired[name].append((old[name], new[name]))
    return {
        name: Change(
            examples=len(pairs),
            before=100 * fmean(old for old, _ in pairs),
            after=100 * fmean(new for _, new in pairs),
            better=sum(new > old for old, new in pairs),
            worse=sum(new < old for old, new in pairs),
        )
        for name, pairs in paired.items()
    }
