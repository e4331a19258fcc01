"""Lays statements out for DoGE's network, and reads a pair's verdict from its outputs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from antilogy.core.replies import VERDICTS, Dichotomy, ModelInfo, Probabilities, Stances
from antilogy.core.requests import StatementPair
from antilogy.doge import verdicts
from antilogy.doge.settings import AGAINST, FOR, DogeCalibration, DogeSettings
from antilogy.runtime.sequences import Arrays, Plan, TokenSequence, stacked
from antilogy.runtime.tokens import Tokenizer, Tokens

# A context gives way to a long statement, but below this share it would say nothing.
_CONTEXT_SHARE = 1 / 8


class Bearing(NamedTuple):
    """How far one text bears another out. What the two leave of 1 is that it does neither."""

    supports: float
    contradicts: float


@dataclass(frozen=True)
class Doge:
    info: ModelInfo
    tokenizer: Tokenizer
    settings: DogeSettings
    calibration: DogeCalibration

    def in_context(self, statement: Tokens, context: Tokens) -> TokenSequence:
        """Where the two do not fit, the context is shortened first."""
        if not self.settings.use_context:
            context = ()
        context = context[: max(self.room - len(statement), int(self.room * _CONTEXT_SHARE))]
        return self.tokenizer.pair(statement[: self.room - len(context)], context)

    def side_by_side(self, x: Tokens, y: Tokens) -> TokenSequence:
        """The same sequence for (x, y) and (y, x). The longer goes first, and gives way first."""
        short, long = sorted((x, y), key=lambda tokens: (len(tokens), tokens))
        short = short[: self.room // 2]
        return self.tokenizer.pair(long[: self.room - len(short)], short)

    @property
    def room(self) -> int:
        return self.settings.max_tokens - self.tokenizer.pair_overhead

    def overflows(self, statement: Tokens, context: Tokens) -> bool:
        return len(statement) + len(context) * self.settings.use_context > self.room

    def plan_pair(
        self, pair: StatementPair, encode: Callable[[str], Tokens] | None = None
    ) -> Plan[Dichotomy]:
        """Pairs that share texts can share an `encode` with a cache."""
        encode = encode or self.tokenizer.encode
        context, x, y = encode(pair.context), encode(pair.x), encode(pair.y)
        truncated = self.overflows(max(x, y, key=len), context) or len(x + y) > self.room

        def finish(outputs: list[Arrays]) -> Dichotomy:
            of_x, of_y, of_both = outputs
            camps = verdicts.camp_shares(stacked([of_x, of_y]), self.calibration)
            side_by_side = verdicts.pair_shares(of_both["pair"], self.calibration)
            shares = verdicts.verdict_shares(camps[0], camps[1], side_by_side)
            return Dichotomy(
                score=verdicts.score(of_x["embedding"], of_y["embedding"]),
                relation=VERDICTS[shares.argmax()],
                probabilities=Probabilities(**dict(zip(VERDICTS, shares.tolist(), strict=True))),
                stance=Stances(x=verdicts.stance(camps[0]), y=verdicts.stance(camps[1])),
                same_point=verdicts.same_point(of_both, side_by_side[-1]),
                truncated=truncated,
            )

        sequences = [self.in_context(x, context), self.in_context(y, context)]
        return Plan([*sequences, self.side_by_side(x, y)], finish)

    def plan_stance(self, text: Tokens, claim: Tokens) -> Plan[Bearing]:
        """It follows indirect evidence, and may take a fact that is merely near for a side."""

        def finish(outputs: list[Arrays]) -> Bearing:
            shares = verdicts.camp_shares(outputs[0], self.calibration)
            return Bearing(float(shares[FOR]), float(shares[AGAINST]))

        return Plan([self.in_context(text, claim)], finish)

    def plan_side_by_side(self, x: Tokens, y: Tokens) -> Plan[Bearing]:
        """It is the same in either order, and asks only whether both can be true."""

        def finish(outputs: list[Arrays]) -> Bearing:
            restates, contradicts, _ = verdicts.pair_shares(outputs[0]["pair"], self.calibration)
            return Bearing(float(restates), float(contradicts))

        return Plan([self.side_by_side(x, y)], finish)
