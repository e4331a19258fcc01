"""ECASE as the training loop sees it."""

import logging
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from statistics import fmean

import torch
from torch import Tensor, nn
from torch.nn import functional

from antilogy.core.replies import Graph
from antilogy.ecase.model import Ecase
from antilogy.ecase.network import EcaseNetwork
from antilogy.ecase.settings import ATTACK, SUPPORT, EcaseCalibration
from antilogy.ecase.theses import Draft, Joins, joined_graph
from antilogy.runtime.sequences import Arrays, Plan, TokenSequence
from antilogy.runtime.tokens import Tokenizer
from antilogy.training import sampling
from antilogy.training.corpora.examples import Document
from antilogy.training.ecase import losses, metrics
from antilogy.training.ecase.calibration import Scored, calibrate
from antilogy.training.ecase.samples import Sample, Sampler
from antilogy.training.pretrained import Pretrained
from antilogy.training.recipe import EcaseObjective, EcaseRecipe
from antilogy.training.trainee import (
    PASSES,
    UNREGISTERED,
    Dataset,
    Validation,
    finished,
    inputs_for,
)

log = logging.getLogger(__name__)

_CONCLUSION_ODDS = (1.0, 2.0, 4.0, 8.0)
_Run = Callable[[list[Plan[Joins]]], Iterable[Joins]]


class Objective(nn.Module):
    def __init__(
        self, *, network: EcaseNetwork, weights: EcaseObjective, kinds: list[str], max_tokens: int
    ) -> None:
        super().__init__()
        self.network, self.weights = network, weights
        self.kinds, self.max_tokens = kinds, max_tokens
        # Naming each proposition's type is a second task, which the checkpoint does not keep.
        self.name_kind = nn.Linear(network.width, max(1, len(kinds)))

    def forward(self, samples: Sequence[Sample]) -> Tensor:
        vectors: dict[TokenSequence, Tensor] = {}
        for batch in PASSES.batches(sample.sequence for sample in samples):
            rows = self.network.represent(**inputs_for(self.network, batch))
            vectors |= {each: row[: len(each.spans)] for each, row in zip(batch, rows, strict=True)}
        total = torch.stack([self._loss(sample, vectors[sample.sequence]) for sample in samples])
        return total.sum() / sum(len(sample.labels) for sample in samples)

    def _loss(self, sample: Sample, vectors: Tensor) -> Tensor:
        def tensor(values: object) -> Tensor:
            return torch.tensor(values, device=vectors.device)

        labels, scored = tensor(sample.labels), tensor(sample.scored)
        logits = self.network.relate(vectors[None])[0].float()
        theses = losses.thesis_loss(logits, tensor(sample.theses)) if sample.theses else 0
        if not sample.marks_attacks:
            logits = losses.without_attacks(logits)
        positions = tensor([start for start, _ in sample.sequence.spans])
        similarity = losses.similarity_loss(vectors, labels, scored, positions, self.max_tokens)
        loss = losses.relation_loss(logits, labels, scored) + self.weights.similarity * similarity
        selection = losses.selection_loss(logits, labels, tensor(sample.contested))
        loss = loss + self.weights.selection * selection + self.weights.thesis * theses
        if sample.kinds:
            true = tensor([self.kinds.index(kind) for kind in sample.kinds])
            naming = functional.cross_entropy(self.name_kind(vectors), true, reduction="sum")
            loss = loss + self.weights.kinds * naming
        return loss


class EcaseTrainee:
    teacher_sources = ()

    def __init__(
        self, recipe: EcaseRecipe, start: Pretrained, datasets: Sequence[Dataset[Document]]
    ) -> None:
        self._recipe, self._datasets = recipe, datasets
        tokenizer = Tokenizer(start.tokenizer_json)
        self._model = Ecase(UNREGISTERED, tokenizer, recipe.network, EcaseCalibration())
        self._sampler = Sampler(tokenizer, start.mask_id, recipe.network, recipe.objective)
        kinds = {kind for each in datasets for doc in each.train for kind in doc.kinds or ()}
        self.network = EcaseNetwork(encoder=start.encoder, settings=recipe.network)
        self.objective = Objective(
            network=self.network,
            weights=recipe.objective,
            kinds=sorted(kinds | {"none"}),
            max_tokens=recipe.network.max_tokens,
        )

    def steps(self, epoch: int) -> list[list[Sample]]:
        seed = self._recipe.seed
        rng = random.Random(f"{seed}/{epoch}")
        samples = (
            sample
            for dataset in self._datasets
            for document in sampling.share_of_epoch(dataset.train, dataset.repeat, epoch, seed)
            for sample in self._sampler.samples(document, rng)
        )
        tokens = self._recipe.optimiser.batch_tokens
        return sampling.steps(samples, lambda sample: len(sample.sequence), tokens, rng)

    def validate(self) -> Validation:
        corpora = {d.name: self._score(d.validation) for d in self._datasets if d.validation}
        calibration = calibrate(self._model, list(corpora.values()))
        outputs: dict[TokenSequence, Arrays] = {}

        def run(plans: list[Plan[Joins]]) -> list[Joins]:
            """The outlines are the same at any odds, so the network reads them once."""
            unread = [each for plan in plans for each in plan.sequences if each not in outputs]
            [read] = finished(self.network, [Plan(unread, list)])
            outputs.update(zip(unread, read, strict=True))
            return [plan.finish([outputs[each] for each in plan.sequences]) for plan in plans]

        def at(odds: float) -> Validation:
            fitted = calibration.model_copy(update={"conclusion_odds": odds})
            model = replace(self._model, calibration=fitted)
            found = {name: _measure(model, corpus, run) for name, corpus in corpora.items()}
            main = fmean(figures["link_f1"] for figures in found.values())
            log.info("With conclusion_odds = %g, the mean link F1 is %.2f", odds, main)
            return Validation(main, found, fitted.model_dump())

        tried = _CONCLUSION_ODDS if self._recipe.network.two_levels else _CONCLUSION_ODDS[:1]
        return max(map(at, tried), key=lambda validation: validation.main)

    def _score(self, documents: Sequence[Document]) -> list[Scored]:
        plans = [self._model.plan_scores(each.text, each.spans) for each in documents]
        return list(map(Scored, documents, finished(self.network, plans)))


def _measure(model: Ecase, corpus: list[Scored], run: _Run) -> dict[str, float]:
    drafts = [model.draft(scores) for _, scores in corpus]
    graphs = completed(model, drafts, run)
    every = given = metrics.confusion([], [], 0)
    found = []
    for (document, scores), graph in zip(corpus, graphs, strict=True):
        every = every + metrics.all_pairs(document, graph.relations)
        if not scores.sections:  # With heads, the service would not read it by sections.
            heads = metrics.heads_of(document)
            given = given + metrics.head_given(document, model.decode(scores.candidates, heads))
        if document.theses:
            found.append(not document.theses.isdisjoint(graph.theses[:1]))
    figures = dict.fromkeys(("support_f1", "link_f1"), metrics.f1(every, SUPPORT))
    if every[ATTACK].any():
        figures["attack_f1"] = metrics.f1(every, ATTACK)
        figures["link_f1"] = metrics.f1(every, SUPPORT, ATTACK)
    if given.any():
        figures["head_given_macro_f1"] = metrics.macro_f1(given)
    return figures | ({"thesis_found": 100 * fmean(found)} if found else {})


def completed(model: Ecase, drafts: Sequence[Draft], run: _Run) -> list[Graph]:
    """The second round, for those that need it."""
    joins = iter(run([model.plan_joins(each.outline, None) for each in drafts if each.outline]))
    return [joined_graph(each, next(joins)) if each.outline else each for each in drafts]
