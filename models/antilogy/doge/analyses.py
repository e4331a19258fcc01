"""Plans the requests that weigh many statements at once: camps and counter-arguments."""

import math
from collections.abc import Iterable
from functools import cache
from itertools import islice

from antilogy.core.replies import (
    Counterargument,
    CounterargumentsReply,
    PlacedStatement,
    PolarizationReply,
)
from antilogy.core.requests import CounterargumentsRequest, Pair, PolarizationRequest
from antilogy.doge.camps import Placed, summarise, warnings_for
from antilogy.doge.model import Doge
from antilogy.doge.placement import PlacementReply, place, point_of
from antilogy.runtime.sequences import Arrays, Plan
from antilogy.runtime.tokens import Tokens

_POINT_WEIGHT = 4  # Chosen on the microtexts' training topics.


def plan_placement(model: Doge, request: PolarizationRequest) -> Plan[PlacementReply]:
    context = model.tokenizer.encode(request.context)
    split = [_passages(model, model.tokenizer.encode(text), context) for text in request.statements]

    def finish(outputs: list[Arrays]) -> PlacementReply:
        unread = iter(outputs)
        placements = [
            place(
                list(islice(unread, len(passages))),
                model.calibration,
                truncated=model.overflows(passages[0], context),
            )
            for passages in split
        ]
        return PlacementReply(model=model.info, placements=placements)

    return Plan(
        [model.in_context(each, context) for passages in split for each in passages], finish
    )


def _passages(model: Doge, statement: Tokens, context: Tokens) -> list[Tokens]:
    """A statement that does not fit is read in equal parts, each of half a window at most."""
    if not statement or not model.overflows(statement, context):
        return [statement]
    size = math.ceil(len(statement) / math.ceil(len(statement) / (model.room // 2)))
    return [statement[start : start + size] for start in range(0, len(statement), size)]


def plan_polarization(model: Doge, request: PolarizationRequest) -> Plan[PolarizationReply]:
    plan = plan_placement(model, request)

    def finish(outputs: list[Arrays]) -> PolarizationReply:
        placements = plan.finish(outputs).placements
        placed = list(map(Placed, range(len(placements)), request.statements, placements))
        summary, originals, representatives = summarise(lambda: placed)
        statements = [
            PlacedStatement(
                index=index,
                duplicate_of=originals.get(index),
                representative=representatives[index],
                **dict(placement),
            )
            for index, placement in enumerate(placements)
        ]
        return PolarizationReply(
            model=model.info, statements=statements, warnings=warnings_for(summary), **dict(summary)
        )

    return Plan(plan.sequences, finish)


def plan_counterarguments(
    model: Doge, request: CounterargumentsRequest
) -> Plan[CounterargumentsReply]:
    encode = cache(model.tokenizer.encode)
    pairs = (Pair(context=request.context, x=request.statement, y=y) for y in request.candidates)
    plans = [model.plan_pair(pair, encode) for pair in pairs]

    def finish(outputs: list[Arrays]) -> CounterargumentsReply:
        found = []
        for index, (text, plan) in enumerate(zip(request.candidates, plans, strict=True)):
            statement, candidate, _ = own = outputs[3 * index : 3 * index + 3]
            if (verdict := plan.finish(own)).relation == "opposed":
                probability = verdict.probabilities.opposed
                nearness = (1 + float(point_of(statement) @ point_of(candidate))) / 2
                found.append(
                    Counterargument(
                        index=index,
                        text=text,
                        probability=probability,
                        strength=probability * nearness**_POINT_WEIGHT,
                        **dict(verdict),
                    )
                )
        return CounterargumentsReply(model=model.info, results=strongest(found, request.top_k))

    return Plan([sequence for plan in plans for sequence in plan.sequences], finish)


def strongest(found: Iterable[Counterargument], count: int) -> list[Counterargument]:
    """A text that is there several times is given once."""
    distinct: dict[str, Counterargument] = {}
    for each in sorted(found, key=lambda each: each.index):
        distinct.setdefault(each.text, each)
    return sorted(distinct.values(), key=lambda each: -each.strength)[:count]
