"""Measures the camps that a DoGE model gives real people's text."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

import numpy as np

from antilogy.analyses.polarization.replies import PlacedStatement
from antilogy.core.batching import batches
from antilogy.core.replies import CAMPS, REASONS
from antilogy.doge.settings import NEUTRAL
from antilogy.runtime.sequences import Array
from antilogy.training.corpora.examples import Group, grouped
from antilogy.training.doge import metrics
from antilogy.training.evaluation.figures import (
    RESAMPLES,
    TEXTS_A_REQUEST,
    Figure,
    Service,
    bootstrap,
    concurrently,
    percentage,
)

TRUE, SAID, CONFIDENCE, TRUE_REASON, SAID_REASON = range(5)
"""The columns of an array of placements. A reason that is not known is -1."""

_ROWS_A_CAMP = 120


def sampled(groups: Sequence[Group]) -> list[Group]:
    """The same rows on every call, with no camp far larger than another."""
    rows = [(group.context, each) for group in groups for each in group.statements]
    random.Random(0).shuffle(rows)
    seen: Counter[int | None] = Counter()
    kept = []
    for context, statement in rows:
        seen[statement.camp] += 1
        if seen[statement.camp] <= _ROWS_A_CAMP:
            kept.append((context, statement))
    return grouped(kept)


def place(service: Service, model: str, groups: Sequence[Group]) -> list[list[PlacedStatement]]:
    parts = [
        (group.context, [each.text for each in part])
        for group in groups
        for part in batches(group.statements, TEXTS_A_REQUEST)
    ]
    replies = concurrently(lambda part: service.polarization(*part, model=model), parts)
    placed = (each for reply in replies for each in reply.statements)
    return [[next(placed) for _ in group.statements] for group in groups]


def placements(service: Service, model: str, groups: Sequence[Group]) -> Array:
    """(statements, 5), for those whose camp is known."""
    rows = [
        (true.camp, CAMPS.index(said.camp), said.confidence, _code(true.reason), _code(said.reason))
        for group, answers in zip(groups, place(service, model, groups), strict=True)
        for true, said in zip(group.statements, answers, strict=True)
        if true.camp is not None
    ]
    return np.array(rows, float).reshape(-1, 5)


def _code(reason: str | None) -> int:
    return -1 if reason not in REASONS else REASONS.index(reason)


def figures(rows: Array) -> Iterator[Figure]:
    if len(np.unique(rows[:, TRUE])) > 1:
        yield bootstrap("macro-F1", list(rows[:, None]), _macro_f1)
    for name, reason in (("off topic", "off_topic"), ("non-answers", "no_answer")):
        if len(own := rows[rows[:, TRUE_REASON] == _code(reason)]):
            yield bootstrap(f"{name} left neutral", list(own[:, [SAID]] == NEUTRAL), percentage)
    known = rows[(rows[:, TRUE_REASON] >= 0) & (rows[:, SAID_REASON] >= 0)]
    if len(known):
        is_right = known[:, [TRUE_REASON]] == known[:, [SAID_REASON]]
        yield bootstrap("reason accuracy", list(is_right), percentage)


def confusions(rows: Array) -> dict[str, dict[str, int]]:
    """By true camp, and then by the camp that the model gave."""
    counts = Counter(map(tuple, rows[:, [TRUE, SAID]].astype(int).tolist()))
    return {
        CAMPS[true]: {name: counts[true, said] for said, name in enumerate(CAMPS)}
        for true in np.unique(rows[:, TRUE]).astype(int)
    }


def overall(files: Mapping[str, Array]) -> Iterator[Figure]:
    """Each file counts the same in the score, and each row in the calibration error."""
    rng = np.random.default_rng(0)
    scores = [
        fmean(_macro_f1(rng.choice(rows, len(rows))) for rows in files.values())
        for _ in range(RESAMPLES)
    ]
    low, high = np.percentile(scores, [2.5, 97.5])
    yield Figure("real-text score", fmean(map(_macro_f1, files.values())), float(low), float(high))
    pooled = np.concatenate(list(files.values()))
    yield bootstrap(
        "calibration error",
        list(pooled[:, None]),
        lambda rows: metrics.confidence_error(rows[:, CONFIDENCE], rows[:, SAID] == rows[:, TRUE]),
    )


def agreement(service: Service, model: str, wordings: Sequence[Group]) -> Figure:
    """The share of statements that get one camp under every wording of their context."""
    answers = zip(*place(service, model, wordings), strict=True)
    agrees = [np.array([len({each.camp for each in own}) == 1]) for own in answers]
    return bootstrap("same camp", agrees, percentage)


def _macro_f1(rows: Array) -> float:
    return metrics.macro_f1(rows[:, SAID], rows[:, TRUE])
