"""ECASE as the training loop sees it."""

import random
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import torch
from torch import Tensor, nn
from torch.nn import functional

from antilogy.ecase.model import Ecase
from antilogy.ecase.network import EcaseNetwork
from antilogy.ecase.settings import ATTACK, SUPPORT, EcaseCalibration
from antilogy.runtime.sequences import TokenSequence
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
        if not sample.marks_attacks:
            logits = losses.without_attacks(logits)
        positions = tensor([start for start, _ in sample.sequence.spans])
        similarity = losses.similarity_loss(vectors, labels, scored, positions, self.max_tokens)
        loss = losses.relation_loss(logits, labels, scored) + self.weights.similarity * similarity
        loss = loss + self.weights.selection * losses.selection_loss(logits, labels, scored)
        if sample.kinds:
            true = tensor([self.kinds.index(kind) for kind in sample.kinds])
            naming = functional.cross_entropy(self.name_kind(vectors), true, reduction="sum")
            loss = loss + self.weights.kinds * naming
        return loss


class EcaseTrainee:
    pretrained: tuple[str, ...] = ("network.encoder.",)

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
        model = replace(self._model, calibration=calibration)
        found = {name: _measure(model, corpus) for name, corpus in corpora.items()}
        main = fmean(figures["link_f1"] for figures in found.values())
        return Validation(main, found, calibration.model_dump())

    def _score(self, documents: Sequence[Document]) -> list[Scored]:
        encode = self._model.tokenizer.encode
        plans = [self._model.plan_candidates(list(map(encode, d.propositions))) for d in documents]
        return list(map(Scored, documents, finished(self.network, plans)))


def _measure(model: Ecase, corpus: list[Scored]) -> dict[str, float]:
    every = given = metrics.confusion([], [], 0)
    for document, candidates in corpus:
        every = every + metrics.all_pairs(document, model.decode(candidates))
        heads = metrics.heads_of(document)
        given = given + metrics.head_given(document, model.decode(candidates, heads))
    figures = {"support_f1": metrics.f1(every, SUPPORT)}
    if every[ATTACK].any():
        figures["attack_f1"] = metrics.f1(every, ATTACK)
    link_f1 = metrics.f1(every, SUPPORT, ATTACK) if every[ATTACK].any() else figures["support_f1"]
    return figures | {"link_f1": link_f1, "head_given_macro_f1": metrics.macro_f1(given)}
