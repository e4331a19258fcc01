"""Has `doge` choose between two of the user's themes, where the encoder finds both likely.

That is only for themes that take a side, such as "Uniforms stop bullying". A remark can bear such a
theme out. It says nothing for or against a bare subject, such as "Cost", by raising it.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from pydantic import BaseModel

from antilogy.analyses.themes.codebook import GivenThemes, odds
from antilogy.analyses.themes.remarks import Remark
from antilogy.analyses.themes.schema import ThemeOptions
from antilogy.doge.model import Bearing, Doge
from antilogy.runtime.sequences import Plan, together

_CLEAR_SIDE = 0.5
_CLOSE_ODDS = 4
_READING_WEIGHT = 0.5  # Chosen on ArgKP's training topics.


class CloseCall(NamedTuple):
    number: int
    start: int
    text: str
    """These three are the remark's."""
    first: int
    second: int
    odds: float
    """Of the first theme over the second, before either is read."""


class Decided(BaseModel):
    is_overruled: bool


def among(codebook: GivenThemes, remarks: Sequence[Remark]) -> Iterator[CloseCall]:
    if not remarks or len(codebook.stances) < 2:
        return
    for remark, ranks, fits in zip(remarks, *codebook.scores(remarks), strict=True):
        first, second = (-ranks).argsort(kind="stable")[:2].tolist()
        has_sides = abs(codebook.stances[[first, second]]).min() > _CLEAR_SIDE
        lead = odds(ranks[first], ranks[second])
        if has_sides and lead < _CLOSE_ODDS and fits[second] >= codebook.least_fit:
            yield CloseCall(remark.number, remark.start, remark.text, first, second, lead)


def decide(model: Doge, options: ThemeOptions, rows: list[CloseCall]) -> Plan[list[Decided]]:
    encode, texts = cache(model.tokenizer.encode), options.theme_texts

    def plan_one(text: str, first: int, second: int, lead: float) -> Plan[Decided]:
        def decided(found: list[Bearing]) -> Decided:
            reading = _log_odds(found[0].supports) - _log_odds(found[1].supports)
            return Decided(is_overruled=math.log(lead) + _READING_WEIGHT * reading < 0)

        themes = (encode(texts[id]) for id in (first, second))
        return together(model.plan_stance(encode(text), theme) for theme in themes).then(decided)

    return together(plan_one(text, x, y, lead) for _, _, text, x, y, lead in rows)


def _log_odds(probability: float) -> float:
    return math.log(max(probability, 1e-9) / max(1 - probability, 1e-9))
