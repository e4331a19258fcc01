"""Marks a model's answers to labelled examples, through the plans that serve it."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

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
    classes = {
        ALL: [*right.values()] or [True],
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
