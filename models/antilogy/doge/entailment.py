"""Two ways to ask whether one text bears another out: as a stance on it, and side by side."""

from typing import NamedTuple

from antilogy.doge import verdicts
from antilogy.doge.model import Doge
from antilogy.doge.settings import AGAINST, FOR
from antilogy.runtime.sequences import Arrays, Plan
from antilogy.runtime.tokens import Tokens


class Bearing(NamedTuple):
    """Two probabilities. What they leave of 1 is that the text does neither."""

    supports: float
    contradicts: float


def plan_stance(model: Doge, text: Tokens, claim: Tokens) -> Plan[Bearing]:
    """It follows indirect evidence, and may take a fact that is merely near for a side."""

    def finish(outputs: list[Arrays]) -> Bearing:
        shares = verdicts.camp_shares(outputs[0]["stance"], model.calibration)
        return Bearing(float(shares[FOR]), float(shares[AGAINST]))

    return Plan([model.in_context(text, claim)], finish)


def plan_side_by_side(model: Doge, x: Tokens, y: Tokens) -> Plan[Bearing]:
    """It is the same in either order, and asks only whether both can be true."""

    def finish(outputs: list[Arrays]) -> Bearing:
        restates, contradicts, _ = verdicts.pair_shares(outputs[0]["pair"], model.calibration)
        return Bearing(float(restates), float(contradicts))

    return Plan([model.side_by_side(x, y)], finish)
