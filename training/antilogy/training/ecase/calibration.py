"""Fits ECASE's temperature, biases and thresholds to validation documents."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from antilogy.ecase.decoding import Candidates
from antilogy.ecase.model import Ecase, Scores
from antilogy.ecase.settings import ATTACK, NONE, SUPPORT, EcaseCalibration
from antilogy.runtime.sequences import Array
from antilogy.training.corpora.examples import Document
from antilogy.training.ecase import metrics

_THRESHOLDS = np.linspace(0.1, 0.7, 25)


class Scored(NamedTuple):
    document: Document
    scores: Scores


class _Pool(NamedTuple):
    """One corpus's pairs, numbered as if they were one document."""

    candidates: Candidates
    labels: Array
    marks_attacks: Array
    heads_given: bool


def calibrate(model: Ecase, corpora: Sequence[Sequence[Scored]]) -> EcaseCalibration:
    """For the temperature and biases every corpus counts the same, whatever its size."""
    every = [_pool(corpus, heads_given=False) for corpus in corpora]
    given = [_pool(corpus, heads_given=True) for corpus in corpora]

    def shares(pool: _Pool, calibration: EcaseCalibration) -> Array:
        calibrated = replace(model, calibration=calibration)
        return calibrated.shares(pool.candidates, heads_given=pool.heads_given)

    def fit(start: EcaseCalibration, names: list[str], pools: list[_Pool]) -> EcaseCalibration:
        def changed(values: Array) -> EcaseCalibration:
            return start.model_copy(update=dict(zip(names, values.tolist(), strict=True)))

        def cost(values: Array) -> float:
            return sum(_surprise(pool, shares(pool, changed(values))) for pool in pools)

        bounds = [(0.3, 5) if name == "temperature" else (-3, 3) for name in names]
        return changed(minimize(cost, [getattr(start, name) for name in names], bounds=bounds).x)

    fitted = fit(EcaseCalibration(), ["temperature", "support_bias", "attack_bias"], every)
    fitted = fit(fitted, ["head_bias"], given)
    of_every, of_given = ([(p, shares(p, fitted)) for p in pools] for pools in (every, given))
    thresholds = {
        "support_threshold": _threshold(of_every, SUPPORT),
        "attack_threshold": _threshold(of_every, ATTACK),
        "head_threshold": _threshold(of_given, SUPPORT),
    }
    return fitted.model_copy(update=thresholds)


def _pool(corpus: Sequence[Scored], *, heads_given: bool) -> _Pool:
    columns, first = [], 0
    for document, scores in corpus:
        candidates = scores.candidates
        if heads_given:
            candidates = candidates.into(metrics.heads_of(document))
        table = np.full((len(document.spans),) * 2, NONE)
        for link in document.links:
            table[link.source, link.target] = SUPPORT if link.type == "support" else ATTACK
        labels = table[candidates.sources, candidates.targets]
        marks = np.full(len(labels), document.marks_attacks)
        sources, targets = candidates.sources + first, candidates.targets + first
        columns.append((sources, targets, candidates.logits, labels, marks))
        first += len(document.spans)
    sources, targets, logits, labels, marks = map(np.concatenate, zip(*columns, strict=True))
    return _Pool(Candidates(sources, targets, logits), labels, marks, heads_given)


def _surprise(pool: _Pool, shares: Array) -> float:
    """Negative log likelihood for each true link, since unlinked pairs are many and easy."""
    support, attack = shares.T
    likelihoods = np.choose(
        pool.labels, [1 - support - attack * pool.marks_attacks, support, attack]
    )
    return float(-np.log(likelihoods.clip(1e-9)).sum() / max(1, (pool.labels != NONE).sum()))


def _threshold(corpora: list[tuple[_Pool, Array]], kind: int) -> float:
    """The peak of the mean F1, smoothed because validation sets are small.

    A corpus weighs as the root of its true links, or one with a handful would decide it by chance.
    """
    curves, weights = [], []
    for pool, shares in corpora:
        true = pool.labels == kind
        if true.any():
            likelier = shares.argmax(-1) + 1 == kind
            said = likelier & (shares[:, kind - 1] >= _THRESHOLDS[:, None])
            curves.append(2 * (said & true).sum(-1) / (said.sum(-1) + true.sum()))
            weights.append(np.sqrt(true.sum()))
    if not curves:
        return 0.5
    mean = np.average(curves, 0, weights)
    smooth = np.convolve(np.pad(mean, 2, "edge"), np.ones(5), "valid")
    return round(float(_THRESHOLDS[smooth.argmax()]), 3)
