"""DoGE's metrics. All but the calibration error are on a scale of 100."""

import random
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from antilogy.core.replies import VERDICTS, Verdict
from antilogy.doge.settings import AGAINST, FOR, NEUTRAL
from antilogy.runtime.sequences import Array
from antilogy.training.corpora.examples import Group
from antilogy.training.doge.draws import Lender, verdict_of

_BINS = 10


class Question(NamedTuple):
    context: str
    x: str
    y: str
    verdict: Verdict


def pair_scores(embeddings: Array, camps: Array) -> Array:
    """(pairs, 2): Φ, and 1 if on opposite sides. Empty for a context without both sides."""
    sided = (camps == FOR) | (camps == AGAINST)
    embeddings, camps = embeddings[sided], camps[sided]
    if len(set(camps)) < 2:
        return np.zeros((0, 2))
    first, second = np.triu_indices(len(camps), 1)
    scores = 1 - embeddings @ embeddings.T
    return np.stack([scores[first, second], camps[first] != camps[second]], -1)


def opposition_auc(pairs: Array) -> float:
    """The chance that an opposite-side pair scores above a same-side one. Ties count a half."""
    opposite = pairs[:, 1] == 1
    across, within = opposite.sum(), (~opposite).sum()
    if not across or not within:
        return float("nan")
    wins = rankdata(pairs[:, 0])[opposite].sum() - across * (across + 1) / 2
    return float(100 * wins / (across * within))


def oppo_angle(pairs: Array) -> float:
    """Eq. 4: the mean Φ of opposite-side pairs."""
    return float(100 * pairs[pairs[:, 1] == 1, 0].mean())


def dcf(x: Array, y: Array, w: Array) -> Array:
    """Eqs. 2 and 3 over triples of unit vectors: DCF, its positive half and its negative half."""
    across = (x * y).sum(-1)
    positive, negative = across < (x * w).sum(-1), across < (y * w).sum(-1)
    return np.array([100 * np.mean(each) for each in (positive & negative, positive, negative)])


def stance_hits(stances: Array, camps: Array) -> Array:
    """For each statement that takes a side, whether its stance has the right sign."""
    hits: Array = ((stances > 0) == (camps == FOR))[(camps == FOR) | (camps == AGAINST)]
    return hits


def calibration_error(shares: Array, true: Array) -> float:
    return confidence_error(shares.max(-1), shares.argmax(-1) == true)


def confidence_error(confidence: Array, right: Array) -> float:
    """The gap between an answer's probability and its accuracy, averaged over ten bins."""
    bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, weights=confidence - right)).sum() / len(right))


def macro_f1(said: Array, true: Array) -> float:
    """Over the camps that occur in `true`."""
    scores = [
        2 * ((said == camp) & (true == camp)).sum() / ((said == camp).sum() + (true == camp).sum())
        for camp in np.unique(true)
    ]
    return float(100 * np.mean(scores))


def mean_recall(shares: Array, true: Array) -> float:
    right = shares.argmax(-1) == true
    return float(100 * np.mean([right[true == verdict].mean() for verdict in np.unique(true)]))


def even_mix(groups: Sequence[Group], each: int) -> list[list[Question]]:
    """For each group, equally many opposed, aligned and unrelated pairs: up to `each` of each.

    A group without a neutral borrows one from another context.
    """
    rng, lender = random.Random(0), Lender(groups)
    found = (_questions(group, lender, rng) for group in groups)
    mixes = []
    for questions in found:
        kinds = [[q for q in questions if q.verdict == verdict] for verdict in VERDICTS]
        count = min(each, *map(len, kinds))
        mixes.append([question for kind in kinds for question in rng.sample(kind, count)])
    return mixes


def _questions(group: Group, lender: Lender, rng: random.Random) -> list[Question]:
    texts = [statement.text for statement in group.statements]
    if group.pairs or not texts:
        return [Question(group.context, texts[p.x], texts[p.y], p.verdict) for p in group.pairs]
    statements = list(group.statements)
    if all(each.camp != NEUTRAL for each in statements) and (lent := lender.lend(group, rng)):
        statements.append(lent)
    return [
        Question(group.context, x.text, y.text, verdict_of(x.camp, y.camp))
        for x, y in combinations(statements, 2)
        if x.camp is not None and y.camp is not None and not x.camp == y.camp == NEUTRAL
    ]
