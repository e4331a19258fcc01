"""Lays statements out for DoGE's network, and reads a pair's verdict from its outputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from antilogy.core.batching import batches, records
from antilogy.core.replies import VERDICTS, Dichotomy, ModelInfo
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
        short, long = (x, y) if (len(x), x) <= (len(y), y) else (y, x)
        short = short[: self.room // 2]
        return self.tokenizer.pair(long[: self.room - len(short)], short)

    @cached_property
    def room(self) -> int:
        return self.settings.max_tokens - self.tokenizer.pair_overhead

    def overflows(self, statement: Tokens, context: Tokens) -> bool:
        return len(statement) + len(context) * self.settings.use_context > self.room

    def plan_pair(self, pair: StatementPair) -> Plan[Dichotomy]:
        return self.plan_pairs([pair]).then(itemgetter(0))

    def plan_pairs(self, pairs: Sequence[StatementPair]) -> Plan[list[Dichotomy]]:
        """Each pair has three sequences in a row: x and y in context, and then both."""
        tokens = self.tokenizer.encode_all(text for p in pairs for text in (p.context, p.x, p.y))
        sequences: list[TokenSequence] = []
        truncated = []
        for context, x, y in batches(tokens, 3):
            sequences += self.in_context(x, context), self.in_context(y, context)
            sequences.append(self.side_by_side(x, y))
            truncated.append(self.overflows(max(x, y, key=len), context) or len(x + y) > self.room)
        return Plan(sequences, lambda outputs: self._dichotomies(outputs, truncated))

    def _dichotomies(self, outputs: list[Arrays], truncated: list[bool]) -> list[Dichotomy]:
        if not outputs:
            return []
        found = stacked(outputs)
        of_both = {name: rows[2::3] for name, rows in found.items()}
        camps = verdicts.camp_shares(found, self.calibration)
        side_by_side = verdicts.pair_shares(of_both["pair"], self.calibration)
        shares = verdicts.verdict_shares(camps[::3], camps[1::3], side_by_side)
        same_points = verdicts.same_point(of_both, side_by_side[:, -1])
        stances = verdicts.stance(camps).tolist()
        columns = {
            "score": verdicts.score(found["embedding"][::3], found["embedding"][1::3]).tolist(),
            "relation": [VERDICTS[likeliest] for likeliest in shares.argmax(-1).tolist()],
            "probabilities": [dict(zip(VERDICTS, row, strict=True)) for row in shares.tolist()],
            "stance": [{"x": x, "y": y} for x, y, _ in batches(stances, 3)],
            "truncated": truncated,
        } | ({} if same_points is None else {"same_point": same_points.tolist()})
        return list(map(Dichotomy.model_validate, records(columns)))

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
