"""Teaches a small model to give what a trained one gives, on text with labels or without."""

import random
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from antilogy.core.errors import DataError
from antilogy.core.settings import load_settings
from antilogy.doge.model import Doge
from antilogy.doge.settings import NEUTRAL
from antilogy.inference.loading import load
from antilogy.runtime.backend import finish
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.runtime.sequences import Plan, TokenSequence
from antilogy.store.store import Store
from antilogy.training.corpora.examples import Group, Statement
from antilogy.training.recipe import Distillation
from antilogy.training.trainee import UNREGISTERED

_CANDIDATES = 30
_LONG_WORD = re.compile(r"\w{5,}")


def _find_teacher(reference: str) -> Checkpoint:
    if Path(reference).is_dir():
        checkpoint = Checkpoint.open(Path(reference))
    else:
        with Store(load_settings()) as store:
            checkpoint = store.registry.artifacts.get(store.registry.resolve(reference).digest)
    if checkpoint.manifest.task != "doge":
        raise DataError(f"distillation.teacher names {reference}. Name a doge model.")
    return checkpoint


class Teacher:
    """It answers as a worker would, which on a CPU is far quicker than torch."""

    def __init__(self, settings: Distillation) -> None:
        checkpoint = _find_teacher(settings.teacher)
        self.settings, self.sources = settings, checkpoint.manifest.sources
        self._loaded = load(checkpoint, UNREGISTERED, load_settings())
        assert isinstance(self._loaded.model, Doge)
        self.model = self._loaded.model

    def loss(self, student: dict[str, Tensor], sequences: list[TokenSequence]) -> Tensor:
        """`student` has a row for each of the sequences, which are in the teacher's own tokens."""
        rows = finish(Plan(sequences, list), self._loaded.run(sequences))
        teacher = {
            name: torch.from_numpy(np.stack([row[name] for row in rows])).to(outputs.device)
            for name, outputs in student.items()
            if name in rows[0]
        }
        return self.settings.weight * imitation_loss(student, teacher, self.settings.temperature)


def imitation_loss(
    student: dict[str, Tensor], teacher: dict[str, Tensor], temperature: float
) -> Tensor:
    """Zero where every head gives the teacher's probabilities, and every vector its direction."""

    def divergence(ours: Tensor, theirs: Tensor) -> Tensor:
        ours, theirs = ((logits / temperature).log_softmax(-1) for logits in (ours, theirs))
        return temperature * functional.kl_div(ours, theirs, reduction="none", log_target=True)

    terms = [divergence(student["stance"], teacher["stance"])]
    terms += [0.3 * divergence(student["pair"], teacher["pair"])]
    if "reason" in teacher:  # Only a neutral statement has one.
        neutral = teacher["stance"].softmax(-1)[:, [NEUTRAL]]
        terms += [0.5 * neutral * divergence(student["reason"], teacher["reason"])]
        yes_or_no = (functional.pad(each["same_point"], (0, 1)) for each in (student, teacher))
        terms += [0.1 * divergence(*yes_or_no)]
    terms += [
        0.1 * (1 - functional.cosine_similarity(student[name], teacher[name]))[:, None]
        for name in ("embedding", "point")
        if student[name].shape == teacher[name].shape
    ]
    return torch.cat(terms, -1).sum(-1).mean()


def moved(group: Group, others: Sequence[Group], rng: random.Random) -> Group:
    """Its statements without their labels, under a context that shares some of their words.

    Whether such statements speak to the context is hard to tell, and no corpus has many.
    """
    words = set(_LONG_WORD.findall(" ".join(each.text for each in group.statements).lower()))
    candidates = [
        each for each in rng.choices(others, k=_CANDIDATES) if each.context != group.context
    ]
    nearest = max(
        candidates,
        key=lambda each: len(words.intersection(_LONG_WORD.findall(each.context.lower()))),
        default=group,
    )
    statements = tuple(Statement(each.text, None) for each in group.statements)
    return Group(nearest.context, statements, nearest.rephrasings, nearest.reversals)
