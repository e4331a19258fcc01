"""Whether a candidate may serve: it must gain beyond chance, and forget no class."""

from collections.abc import Iterator
from typing import NamedTuple

from antilogy.training.evaluation.marks import ALL, Changes

# A wrong rejection costs less than a wrong promotion, so a loss needs less proof than a gain.
_GAIN_BY_CHANCE, _LOSS_BY_CHANCE = 0.05, 0.1


class Evidence(NamedTuple):
    held_out: Changes
    probes: Changes
    since_origin: Changes
    """On the probes, from the version before any retraining, if that is not the champion."""


def verdict(evidence: Evidence, tolerance: float) -> tuple[bool, str]:
    own, probes = evidence.held_out[ALL], evidence.probes[ALL]
    figures = (
        f"It scores {own.after:.1f} on {own.examples} held-out examples (better on {own.better}, "
        f"worse on {own.worse}) and {probes.after:.1f} on the probes, where the champion scores "
        f"{own.before:.1f} and {probes.before:.1f}."
    )
    faults = []
    if own.after <= own.before:
        faults.append("The candidate does not beat the champion.")
    elif own.chance_of_gain > _GAIN_BY_CHANCE:
        faults.append("The candidate's gain could be chance. More examples would tell.")
    if losses := "; ".join(_losses(evidence, tolerance)):
        faults.append(f"The candidate has forgotten too much: {losses}.")
    return not faults, " ".join([*(faults or ["The candidate beats the champion."]), figures])


def _losses(evidence: Evidence, tolerance: float) -> Iterator[str]:
    """A class has few examples, so its loss must also be unlikely by chance."""
    places = ("on the held-out examples", "on the probes", "on the probes since the first version")
    for place, changes in zip(places, evidence, strict=True):
        for name, change in changes.items():
            is_sure = name == ALL or change.chance_of_loss <= _LOSS_BY_CHANCE
            if change.loss > tolerance and is_sure:
                what = "the score" if name == ALL else f'"{name}"'
                yield f"{what} fell from {change.before:.1f} to {change.after:.1f} {place}"
