"""DoGE as the training loop sees it."""

import random
from collections.abc import Iterator, Sequence
from math import isnan
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from antilogy.core.replies import VERDICTS
from antilogy.doge import verdicts
from antilogy.doge.model import Doge
from antilogy.doge.network import DogeNetwork
from antilogy.doge.settings import AGAINST, FOR, NEUTRAL, DogeCalibration
from antilogy.runtime.sequences import Array, Arrays, Plan, stacked
from antilogy.runtime.tokens import Tokenizer
from antilogy.training import sampling
from antilogy.training.corpora.examples import Group
from antilogy.training.doge import metrics
from antilogy.training.doge.distillation import Teacher, moved
from antilogy.training.doge.draws import Draw, Drawer, Lender, in_any_form, subgroups_of
from antilogy.training.doge.objective import Objective
from antilogy.training.pretrained import Pretrained
from antilogy.training.recipe import DogeRecipe
from antilogy.training.trainee import UNREGISTERED, Dataset, Validation, finished

_QUESTIONS = 2  # Of each verdict, for each validation group.
_OF_STANCES = ("stance_temperature", "neutral_bias", "off_topic_bias")
_OF_PAIRS = ("pair_temperature", "neither_bias")


class _Answers(NamedTuple):
    """One corpus's validation questions: the outputs for each, and its true verdict."""

    x: Arrays
    y: Arrays
    pair: Array
    true: Array

    def shares(self, calibration: DogeCalibration) -> Array:
        x, y = (verdicts.camp_shares(each, calibration) for each in (self.x, self.y))
        return verdicts.verdict_shares(x, y, verdicts.pair_shares(self.pair, calibration))


class _Camps(NamedTuple):
    """One corpus's validation statements: the outputs for each, and its true camp."""

    outputs: Arrays
    true: Array

    def shares(self, calibration: DogeCalibration) -> Array:
        return verdicts.camp_shares(self.outputs, calibration)


class DogeTrainee:
    def __init__(
        self, recipe: DogeRecipe, start: Pretrained, datasets: Sequence[Dataset[Group]]
    ) -> None:
        self._recipe, self._start, self._datasets = recipe, start, datasets
        tokenizer = Tokenizer(start.tokenizer_json)
        self._model = Doge(UNREGISTERED, tokenizer, recipe.network, DogeCalibration())
        lesson = recipe.distillation
        self._teacher = teacher = Teacher(lesson) if lesson else None
        self.teacher_sources = teacher.sources if teacher else []
        self.network = DogeNetwork(encoder=start.encoder, settings=recipe.network)
        self.objective = Objective(network=self.network, weights=recipe.objective, teacher=teacher)
        if start.nli_head:
            for head in (self.network.stance, self.network.pair):
                head.load_state_dict(start.nli_head)
                head.hidden.requires_grad_(False)  # At an adapter's rate it would soon be lost.

    def steps(self, epoch: int) -> list[list[Draw]]:
        rng = random.Random(f"{self._recipe.seed}/{epoch}")
        draws = [draw for dataset in self._datasets for draw in self._draws(dataset, epoch, rng)]
        tokens = self._recipe.optimiser.batch_tokens
        return sampling.steps(draws, lambda draw: sum(map(len, draw.encoded)), tokens, rng)

    def _draws(self, dataset: Dataset[Group], epoch: int, rng: random.Random) -> Iterator[Draw]:
        seed, size = self._recipe.seed, self._recipe.objective.draw
        splitter = random.Random(seed)
        subgroups = [
            subgroup for group in dataset.train for subgroup in subgroups_of(group, size, splitter)
        ]
        near = Lender(dataset.train)
        far = Lender([g for other in self._datasets if other is not dataset for g in other.train])
        teacher = self._teacher
        if teacher and dataset.name in teacher.settings.skip:
            teacher = None
        drawer = Drawer(self._model, self._recipe.objective, teacher)
        for subgroup in sampling.share_of_epoch(subgroups, dataset.repeat, epoch, seed):
            if teacher and rng.random() < teacher.settings.moved:
                subgroup = moved(subgroup, dataset.train, rng)
            yield drawer.draw(subgroup, near, far, rng)

    def validate(self) -> Validation:
        found: dict[str, dict[str, float]] = {}
        answers, camps = {}, {}
        for dataset in (each for each in self._datasets if each.validation):
            rng = random.Random(0)
            groups = [in_any_form(group, rng) for group in dataset.validation if group.statements]
            found[dataset.name], logits, placed = self._read(groups)
            if logits:
                answers[dataset.name] = logits
            if NEUTRAL in placed.true:  # Without neutrals, it would teach that none exist.
                camps[dataset.name] = placed
        calibration = _calibrate([*camps.values()], [*answers.values()])
        for name, placed in camps.items():
            said = placed.shares(calibration).argmax(-1)
            found[name]["camp_f1"] = metrics.macro_f1(said, placed.true)
        for name, each in answers.items():
            shares = each.shares(calibration)
            found[name]["verdict_recall"] = metrics.mean_recall(shares, each.true)
            found[name]["calibration_error"] = metrics.calibration_error(shares, each.true)
        ranked = ("opposition_auc", "verdict_recall", "camp_f1")
        main = [figures[name] for figures in found.values() for name in ranked if name in figures]
        return Validation(fmean(main or [0]), found, calibration.model_dump())

    def _read(self, groups: list[Group]) -> tuple[dict[str, float], _Answers | None, _Camps]:
        """The figures that need no calibration, and the logits to calibrate on."""
        questions = [question for mix in metrics.even_mix(groups, _QUESTIONS) for question in mix]
        plans = [self._plan(g.context, [each.text for each in g.statements]) for g in groups]
        plans += [self._plan(q.context, [q.x, q.y], together=True) for q in questions]
        outputs = finished(self.network, plans)
        figures = _ranking(groups, outputs[: len(groups)])
        placed = _camps(groups, outputs[: len(groups)])
        if not questions:
            return figures, None, placed
        asked = outputs[len(groups) :]
        x, y, both = (stacked([_at(output, place) for output in asked]) for place in range(3))
        true = np.array([VERDICTS.index(question.verdict) for question in questions])
        return figures, _Answers(x, y, both["pair"], true), placed

    def _plan(self, context: str, texts: list[str], *, together: bool = False) -> Plan[Arrays]:
        encode = self._model.tokenizer.encode
        tokens, context_tokens = [encode(text) for text in texts], encode(context)
        sequences = [self._model.in_context(each, context_tokens) for each in tokens]
        sequences += [self._model.side_by_side(*tokens)] if together else []
        return Plan(sequences, stacked)


def _ranking(groups: list[Group], outputs: list[Arrays]) -> dict[str, float]:
    pairs, hits = [np.zeros((0, 2))], [np.zeros(0)]
    for group, output in zip(groups, outputs, strict=True):
        camps = np.array([each.camp for each in group.statements])
        pairs.append(metrics.pair_scores(output["embedding"], camps))
        stances = output["stance"][:, FOR] - output["stance"][:, AGAINST]
        hits.append(metrics.stance_hits(stances, camps))
    auc, right = metrics.opposition_auc(np.concatenate(pairs)), np.concatenate(hits)
    figures = {} if isnan(auc) else {"opposition_auc": auc}
    return figures | ({"stance_accuracy": 100 * float(right.mean())} if len(right) else {})


def _camps(groups: list[Group], outputs: list[Arrays]) -> _Camps:
    known = [
        (_at(output, place), statement.camp)
        for group, output in zip(groups, outputs, strict=True)
        for place, statement in enumerate(group.statements)
        if statement.camp is not None
    ]
    said = stacked([output for output, _ in known]) if known else {}
    return _Camps(said, np.array([camp for _, camp in known]))


def _at(outputs: Arrays, place: int) -> Arrays:
    return {name: output[place] for name, output in outputs.items()}


def _calibrate(camps: Sequence[_Camps], answers: Sequence[_Answers]) -> DogeCalibration:
    """Stances are fitted first and apart, so that pairs of bare facts cannot move the camps."""
    stances = _fitted(DogeCalibration(), _OF_STANCES, camps or answers)
    return _fitted(stances, _OF_PAIRS, answers)


def _fitted(
    start: DogeCalibration, names: Sequence[str], corpora: Sequence[_Answers | _Camps]
) -> DogeCalibration:
    """Maximum likelihood of the named fields, with every corpus counting the same."""

    def made(values: Array) -> DogeCalibration:
        return start.model_copy(update=dict(zip(names, values.tolist(), strict=True)))

    def cost(values: Array) -> float:
        likelihoods = (corpus.true.choose(corpus.shares(made(values)).T) for corpus in corpora)
        return sum(float(-np.log(likelihood + 1e-9).mean()) for likelihood in likelihoods)

    bounds = [(0.3, 5) if name.endswith("temperature") else (-4, 4) for name in names]
    return made(minimize(cost, [getattr(start, name) for name in names], bounds=bounds).x)
