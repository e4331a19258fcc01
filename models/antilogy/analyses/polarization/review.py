"""The camps after some statements have been moved, and others left out."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple, Self

from pydantic import Field, model_validator

from antilogy.analyses.polarization.camps import spread, stance_counts
from antilogy.analyses.polarization.classes import CampClasses
from antilogy.analyses.polarization.estimates import audit_counts, estimates, probabilities
from antilogy.analyses.statements import (
    STAND_INS,
    StatementCorrection,
    StatementFilter,
    StatementsReview,
)
from antilogy.core.records import Fields
from antilogy.core.replies import CAMPS, REASONS, Reason
from antilogy.store.rows import StoredRow
from antilogy.text.own_words import own_words

_STANCES = {"for": 1.0, "against": -1.0, "neutral": 0.0}
_LEFT_OUT = dict.fromkeys(("camp", "stance", "confidence", "reason", "representative"))


class CampCorrection(StatementCorrection):
    reason: Reason | None = Field(default=None, description="Why a neutral takes no side.")

    @model_validator(mode="after")
    def _reason_of_a_neutral(self) -> Self:
        if self.reason and self.camp != "neutral":
            raise ValueError("only the camp neutral takes a reason")
        return self


class CampFilter(StatementFilter):
    representative: int | None = Field(default=None, ge=0, description="A quotation's index.")


class Cluster(NamedTuple):
    """The statements that count towards one quotation."""

    camp: str
    reason: str | None
    representative: int | str
    """The row that the model quoted, or a name for the rows that were moved here."""

    @classmethod
    def of(cls, answer: Fields) -> "Cluster":
        return cls(*(answer[name] for name in cls._fields))

    @classmethod
    def moved(cls, camp: str, reason: str | None) -> "Cluster":
        return cls(camp, reason, f"moved-{reason or camp}")

    @property
    def is_moved(self) -> bool:
        return isinstance(self.representative, str)

    def tags(self) -> list[str]:
        return [f"{name}={value}" for name, value in self._asdict().items()]


_MOVED = [Cluster.moved("for", None), Cluster.moved("against", None)]
_MOVED += [Cluster.moved("neutral", reason) for reason in REASONS]


class CampsReview(StatementsReview):
    correction, row_filter, audits = CampCorrection, CampFilter, True

    @staticmethod
    def model_fields(result: Fields) -> Fields:
        return {f"model_{key}": result[key] for key in ("camp", "confidence")}

    def relabelled(self, row: StoredRow, answer: Fields, labels: Fields) -> Fields:
        """A moved statement counts as certain, unless its labels have a stance and a confidence."""
        if not (camp := labels.get("camp")):
            return answer | _LEFT_OUT
        firmness = {key: labels[key] for key in ("stance", "confidence") if key in labels}
        for unmoved in (answer, row.model):
            if not self.changes(unmoved, labels):
                return unmoved | firmness
        reason = labels.get("reason") or ("no_side" if camp == "neutral" else None)
        certain = {"stance": _STANCES[camp], "confidence": 1.0}
        return answer | Cluster.moved(camp, reason)._asdict() | certain | firmness

    def classes(self) -> CampClasses:
        return CampClasses()

    def changes(self, answer: Fields, labels: Fields) -> bool:
        return any(labels[key] != answer[key] for key in labels.keys() & {"camp", "reason"})

    def certainty(self, answer: Fields) -> float:
        return probabilities(answer)[answer["camp"]]

    def tags(self, answer: Fields) -> list[str]:
        return Cluster.of(answer).tags()

    def counts(self, row: StoredRow, answer: Fields) -> Mapping[str, int]:
        automatic = self.automatic_answer(row) if row.person else answer
        counts = audit_counts(automatic, answer, is_blank=not self.text(row.sent))
        if answer["camp"]:
            return counts | stance_counts(answer) | dict.fromkeys(self.tags(answer), 1)
        original = answer["duplicate_of"]
        return counts | {
            f"excluded copies of {row.number if original is None else original}": 1,
            "excluded duplicates": int(original is not None),
            "excluded shortened": int(answer["truncated"]),
        }

    def revised_summary(self) -> Fields:
        counts = self.stored.counts
        revised = spread(counts)
        if self.model_summary.get("addressed") is not None:
            revised["addressed"] = sum(revised["histogram"])
        if counts["relabelled"] or self.pinned or self.barred:
            revised["camps"] = {camp: self._camp(camp) for camp in CAMPS}
            revised |= self._without_those_that_left()
        labelled = [((row.audit_label or {}).get("camp"), row) for row in self.audited]
        found = estimates([(camp, self.automatic_answer(row)) for camp, row in labelled], counts)
        return revised | ({"estimates": found} if found else {})

    def revised_row(self, row: StoredRow, answer: Fields) -> Fields:
        if not answer["camp"]:
            return {}
        return {"representative": (self._quoted(Cluster.of(answer)) or row).number}

    def tags_for(self, name: str, value: object) -> list[str]:
        if name != "representative":
            return super().tags_for(name, value)
        quoted = self._quotations()
        return [f"{name}={own.representative}" for own, row in quoted if row.number == value]

    def _camp(self, camp: str) -> Fields:
        """A second pin in one cluster stands for none, so that the counts still add up."""
        counts = self.stored.counts
        quotes = [
            {
                "index": row.number,
                "text": own_words(self.text(row.sent)),
                "count": counts[f"representative={cluster.representative}"] * (row is quoted),
                "reason": cluster.reason,
                "pinned": row.number in self.pinned,
                **({"moved": True} if cluster.is_moved else {}),
            }
            for cluster, quoted in self._quotations()
            if cluster.camp == camp
            for row in self._pins(cluster) or [quoted]
        ]
        return {"count": counts[f"camp={camp}"], "representatives": quotes}

    def _quotations(self) -> Iterator[tuple[Cluster, StoredRow]]:
        """The clusters that hold any rows, with the model's own first."""
        own = [
            Cluster(name, quote.get("reason"), quote["index"])
            for name, camp in self.model_summary["camps"].items()
            for quote in camp["representatives"]
        ]
        for cluster in own + _MOVED:
            is_filled = self.stored.counts[f"representative={cluster.representative}"]
            if is_filled and (row := self._quoted(cluster)):
                yield cluster, row

    @cached_property
    def _quoted_rows(self) -> dict[Cluster, StoredRow | None]:
        return {}

    def _quoted(self, cluster: Cluster) -> StoredRow | None:
        if cluster not in self._quoted_rows:
            self._quoted_rows[cluster] = self._choose_quotation(cluster)
        return self._quoted_rows[cluster]

    def _choose_quotation(self, cluster: Cluster) -> StoredRow | None:
        """A pin comes first. One that has left or is barred gives way to the surest of the rest.

        Among moved statements, it is the one that the model doubted most, unless a learned layer
        has moved some: its doubtful ones are the likeliest to be wrong.
        """
        if pins := self._pins(cluster):
            return pins[0]
        if isinstance(number := cluster.representative, int):
            row = self.stored.rows([number])[number]
            if self._has_stayed(row) and self.may_quote(row):
                return row
        limit = STAND_INS if self.barred else 1
        surest = bool(self.stored.state.learning) or not cluster.is_moved
        others = self.stored.first_tagged(cluster.tags(), limit, surest=surest)
        return next(filter(self.may_quote, others), None)

    def _pins(self, cluster: Cluster) -> list[StoredRow]:
        """The model's own choice is first, if it is among them."""
        pins = (row for row in self.pinned.values() if Cluster.of(self.answer(row)) == cluster)
        return sorted(pins, key=lambda row: row.number != cluster.representative)

    def _has_stayed(self, row: StoredRow) -> bool:
        return Cluster.of(self.answer(row)) == Cluster.of(row.model)

    def _without_those_that_left(self) -> Fields:
        summary, counts = self.model_summary, self.stored.counts
        pairs = summary["opposed_pairs"]
        paired = self.stored.rows([pair[side] for pair in pairs for side in "xy"])
        gone = {
            number
            for number, row in paired.items()
            if not (self._has_stayed(row) and self.may_quote(row))
        }
        repeated = (
            text | {"count": text["count"] - counts[f"excluded copies of {text['index']}"]}
            for text in summary["repeated"]
            if text["index"] not in self.barred
        )
        return {
            "opposed_pairs": [pair for pair in pairs if not {pair["x"], pair["y"]} & gone],
            "repeated": [text for text in repeated if text["count"] > 1],
            **{
                key: summary[key] - counts[f"excluded {key}"] for key in ("duplicates", "shortened")
            },
        }
