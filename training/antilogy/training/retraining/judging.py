"""Scores a checkpoint on labelled examples, through the plans that serve it."""

import random
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from antilogy.core.labels import (
    DocumentExample,
    Example,
    LabelledRelation,
    PairExample,
    StanceExample,
)
from antilogy.core.replies import Graph
from antilogy.doge.placement import plan_placement
from antilogy.ecase.model import Ecase
from antilogy.inference.loading import Loaded
from antilogy.runtime.backend import finish
from antilogy.runtime.sequences import Plan
from antilogy.training.corpora.examples import Document, Group
from antilogy.training.doge.draws import in_any_form
from antilogy.training.doge.metrics import even_mix
from antilogy.training.ecase.trainee import completed

_QUESTIONS = 3  # Of each verdict, for each probe group.


class Scores(NamedTuple):
    held_out: float
    probes: float


def score(loaded: Loaded, examples: Sequence[Example]) -> float:
    """The mean over the examples of how right each answer is, out of 100."""

    def run(plans: list[Plan[Any]]) -> list[Any]:
        results = loaded.run(sequence for plan in plans for sequence in plan.sequences)
        return [finish(plan, results) for plan in plans]

    replies = run([_plan(loaded.model, example) for example in examples])
    if isinstance(loaded.model, Ecase):
        replies = completed(loaded.model, replies, run)
    return 100 * fmean(map(_rightness, examples, replies))


def _plan(model: Any, example: Example) -> Any:
    if isinstance(example, PairExample):
        return model.plan_pair(example)
    if isinstance(example, StanceExample):
        return plan_placement(model, *map(model.tokenizer.encode, (example.text, example.context)))
    return model.plan_scores(*example.located()).then(model.draft)


def _rightness(example: Example, reply: Any) -> float:
    if isinstance(example, PairExample):
        return float(reply.relation == example.relation)
    if isinstance(example, StanceExample):
        return float(reply.camp == example.camp)
    return _graph_rightness(example, reply)


def _graph_rightness(example: DocumentExample, reply: Graph) -> float:
    """Over the labelled pairs, and in a complete document over the predicted links too."""
    true = {(each.source, each.target): each.type for each in example.relations}
    said = {(each.source, each.target): each.type for each in reply.relations}
    pairs = true.keys() | (said.keys() if example.complete else set())
    return fmean([true.get(pair, "none") == said.get(pair, "none") for pair in pairs] or [True])


def as_probes(written: Sequence[Group | Document]) -> Iterator[Example]:
    rng = random.Random(0)
    groups = [in_any_form(each, rng) for each in written if isinstance(each, Group)]
    for context, x, y, verdict in (each for mix in even_mix(groups, _QUESTIONS) for each in mix):
        yield PairExample(context=context, x=x, y=y, relation=verdict)
    for each in written:
        if isinstance(each, Document) and len(each.spans) > 1:
            links = [LabelledRelation(**link._asdict()) for link in each.links]
            yield DocumentExample(propositions=[*each.propositions], relations=links, complete=True)


def verdict(
    champion: Scores, candidate: Scores, held_out: int, tolerance: float
) -> tuple[bool, str]:
    figures = (
        f"It scores {candidate.held_out:.1f} on {held_out} held-out examples and "
        f"{candidate.probes:.1f} on the probes, where the champion scores {champion.held_out:.1f} "
        f"and {champion.probes:.1f}."
    )
    if candidate.held_out <= champion.held_out:
        return False, f"The candidate does not beat the champion. {figures}"
    if candidate.probes < champion.probes - tolerance:
        return False, f"The candidate has forgotten too much of the general task. {figures}"
    return True, f"The candidate beats the champion. {figures}"
