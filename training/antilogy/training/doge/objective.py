"""Encodes a step's draws, and sums DoGE's weighted losses over them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product

import torch
from torch import Tensor, nn
from torch.nn import functional

from antilogy.core.replies import REASONS, VERDICTS
from antilogy.doge.network import DogeNetwork
from antilogy.doge.settings import AGAINST, FOR, NEUTRAL
from antilogy.runtime.sequences import TokenSequence
from antilogy.training.doge import losses
from antilogy.training.doge.distillation import Teacher
from antilogy.training.doge.draws import Draw
from antilogy.training.recipe import DogeObjective
from antilogy.training.trainee import PASSES, inputs_for

_PAIR_CLASSES = {"aligned": 0, "opposed": 1, "unrelated": 2}
_SMOOTHING = 0.02


class Objective(nn.Module):
    def __init__(
        self, *, network: DogeNetwork, weights: DogeObjective, teacher: Teacher | None = None
    ) -> None:
        super().__init__()
        self.network, self.weights, self._teacher = network, weights, teacher

    def forward(self, draws: Sequence[Draw]) -> Tensor:
        passes = PASSES.batches(each for draw in draws for each in draw.encoded)
        parts = zip(*(self.network(**inputs_for(self.network, b)) for b in passes), strict=True)
        outputs = {
            name: torch.cat(part).float()
            for name, part in zip(self.network.outputs, parts, strict=True)
        }
        embedding = outputs["embedding"]
        rows = {each: row for row, each in enumerate(each for batch in passes for each in batch)}
        tables: dict[str, list[tuple[int, ...]]] = defaultdict(list)
        for number, draw in enumerate(draws):
            for name, entry in _entries(draw, number, rows):
                tables[name].append(entry)
        columns = {name: torch.tensor(t, device=embedding.device).T for name, t in tables.items()}
        terms = [
            *self._geometry(columns, embedding, outputs["point"]),
            *self._heads(columns, outputs),
        ]
        theirs = {rows[ours]: its for draw in draws for ours, its in draw.for_teacher.items()}
        if self._teacher and theirs:
            taught = {name: each[list(theirs)] for name, each in outputs.items()}
            share = len(theirs) / len(rows)  # A row counts the same, however few a step has.
            terms.append(share * self._teacher.loss(taught, list(theirs.values())))
        # The zero keeps a step that offers no loss attached to the graph.
        return torch.stack([0 * embedding.sum(), *terms]).sum()

    def _geometry(
        self, columns: dict[str, Tensor], vector: Tensor, point: Tensor
    ) -> Iterator[Tensor]:
        weights = self.weights
        if "triples" in columns:
            x, y, w = vector[columns["triples"]]
            yield weights.dichotomous * losses.dichotomous_loss(
                x,
                y,
                w,
                temperature=weights.dichotomous_temperature,
                printed=weights.printed_distance,
            )
        if "opposites" in columns and "neutrals" in columns:
            (x, y, draw), (w, neutral_draw) = columns["opposites"], columns["neutrals"]
            others = draw[:, None] != neutral_draw
            yield weights.contrastive * losses.contrastive_loss(
                vector[x], vector[y], vector[w], others, temperature=weights.contrastive_temperature
            )
        if "sides" in columns:
            a, b, same = columns["sides"]
            yield weights.side * losses.side_loss(vector[a], vector[b], same.bool())
        if "points" in columns:
            a, b, same = columns["points"]
            yield weights.point * losses.point_loss(point[a], point[b], same.bool())
        if "polarities" in columns and weights.polarity:
            row, polarity = columns["polarities"]
            yield weights.polarity * losses.polarity_loss(vector[row], point[row], polarity)

    def _heads(self, columns: dict[str, Tensor], outputs: dict[str, Tensor]) -> Iterator[Tensor]:
        weights, stance, pair = self.weights, outputs["stance"], outputs["pair"]
        if "camps" in columns:
            row, camp = columns["camps"]
            loss = functional.cross_entropy(stance[row], camp, label_smoothing=_SMOOTHING)
            yield weights.stance * loss
        if "verdicts" in columns:
            x, y, both, true = columns["verdicts"]
            yield weights.verdict * losses.verdict_loss(stance[x], stance[y], pair[both], true)
        if "direct" in columns:
            both, true = columns["direct"]
            yield weights.verdict * functional.cross_entropy(pair[both], true)
        if "reasons" in columns and "reason" in outputs:
            row, true = columns["reasons"]
            yield weights.reason * functional.cross_entropy(outputs["reason"][row], true)
        if "same_points" in columns and "same_point" in outputs:
            both, true = columns["same_points"]
            loss = losses.same_point_loss(pair[both], outputs["same_point"][both], true.bool())
            yield weights.same_point * loss


def _entries(
    draw: Draw, number: int, rows: dict[TokenSequence, int]
) -> Iterator[tuple[str, tuple[int, ...]]]:
    """What each loss takes from one draw, as rows of the step's outputs and their labels."""
    for pair, sequence in draw.direct.items():
        yield "direct", (rows[sequence], _PAIR_CLASSES[pair.verdict])
    if not draw.sequences:
        return
    row = [rows[sequence] for sequence in draw.sequences]
    placed = list(zip(row, draw.statements, strict=True))
    x, y, w = ([r for r, each in placed if each.camp == c] for c in (FOR, AGAINST, NEUTRAL))
    yield from (("camps", (r, each.camp)) for r, each in placed if each.camp is not None)
    yield from (("reasons", (r, REASONS.index(each.reason))) for r, each in placed if each.reason)
    yield from (("polarities", (r, each.polarity)) for r, each in placed if each.polarity)
    yield from (("triples", triple) for triple in product(x, y, w))
    yield from (("opposites", (a, b, number)) for a, b in product(x, y))
    yield from (("neutrals", (r, number)) for r in w)
    yield from (("sides", (a, b, (a in x) == (b in x))) for a, b in combinations(x + y, 2))
    for (a, first), (b, second) in combinations(placed, 2):
        if first.point and second.point:
            yield "points", (a, b, first.point == second.point)
    for pair, sequence in (draw.direct | draw.by_camp).items():
        yield "verdicts", (row[pair.x], row[pair.y], rows[sequence], VERDICTS.index(pair.verdict))
        if pair.same_point is not None:
            yield "same_points", (rows[sequence], pair.same_point)
        if pair.verdict != "unrelated" and draw.statements[pair.x].camp is None:
            yield "sides", (row[pair.x], row[pair.y], pair.verdict == "aligned")
