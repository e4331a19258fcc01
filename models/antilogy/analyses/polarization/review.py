"""The camps after a reviewer has moved some statements, and left others out."""

from collections import Counter
from collections.abc import Iterable

from antilogy.analyses.polarization.camps import Spread
from antilogy.analyses.polarization.estimates import estimates, probabilities
from antilogy.analyses.review import Fields, Marks, Review, Revision
from antilogy.core.replies import CAMPS
from antilogy.core.review import Correction, ReviewRow

_STANCES = {"for": 1.0, "against": -1.0, "neutral": 0.0}
_LEFT_OUT = dict.fromkeys(("camp", "stance", "confidence", "reason", "representative"))


class CampsRevision(Revision):
    """A moved statement counts as certain, and towards a quotation of those moved with it."""

    def __init__(self, summary: Fields, marks: Marks) -> None:
        super().__init__(summary, marks)
        self._left = [row for row in marks.corrected.values() if _has_left(row)]
        self._quoted: dict[object, int] = {}
        """The statement that is quoted now for each `representative` that rows are tagged with."""
        self._recount()
        if self._left:
            self.summary["camps"] = {camp: self._camp(camp) for camp in CAMPS}
            self._drop_from_lists()
        if found := estimates(marks):
            self.summary["estimates"] = found
        if marks.baseline["untraced"]:
            self.summary["untraced"] = True

    def result(self, row: ReviewRow) -> Fields:
        result = _placed(row)
        tagged = result["representative"]
        return result | {"representative": self._quoted.get(tagged, tagged)}

    def tags_for(self, name: str, value: object) -> list[str]:
        if name != "representative":
            return super().tags_for(name, value)
        earlier = [tagged for tagged, now in self._quoted.items() if now == value]
        return [f"{name}={each}" for each in earlier or [value] * (value not in self._quoted)]

    def _recount(self) -> None:
        spread = Spread(self.marks.baseline)
        for row in self._left:
            spread.add(row.result, -1)
            spread.add(_placed(row))
        self.summary |= {"histograms": spread.histograms, "histogram": spread.histogram}
        if self._left:
            self.summary["polarization"] = spread.polarization
            if self.summary.get("addressed") is not None:
                self.summary["addressed"] = sum(spread.histogram)

    def _camp(self, camp: str) -> Fields:
        quotes: dict[int, Fields] = {}
        for quote in [*self._remaining(camp), *self._arrived(camp)]:
            earlier = quotes.get(quote["index"], {"count": 0})
            quotes[quote["index"]] = quote | {"count": quote["count"] + earlier["count"]}
        count = self.summary["camps"][camp]["count"]
        for row in self._left:
            count += (_placed(row)["camp"] == camp) - (row.result["camp"] == camp)
        return {"count": count, "representatives": list(quotes.values())}

    def _remaining(self, camp: str) -> Iterable[Fields]:
        """A quotation that has left the camp gives way to the surest that it stood for."""
        quotes = self.summary["camps"][camp]["representatives"]
        counts = Counter({quote["index"]: quote["count"] for quote in quotes})
        for row in (row for row in self._left if row.result["camp"] == camp):
            towards = row.result["representative"]
            if towards is None:  # The first release did not store it.
                towards = row.number if counts[row.number] else counts.most_common(1)[0][0]
            counts[towards] -= 1
        gone = {row.number for row in self._left}
        for quote in (each for each in quotes if counts[each["index"]] > 0):
            index, shown = quote["index"], {}
            followers = [[f"representative={index}", "representative=None"], [f"camp={camp}"]]
            if index in gone and (successor := self.marks.surest(followers)):
                self._quoted[index] = successor.number
                shown = {"index": successor.number, "text": successor.text}
            yield quote | shown | {"count": counts[index]}

    def _arrived(self, camp: str) -> Iterable[Fields]:
        panels: dict[str, list[ReviewRow]] = {}
        for row in (row for row in self._left if _placed(row)["camp"] == camp):
            panels.setdefault(_placed(row)["representative"], []).append(row)
        for tagged, rows in panels.items():
            first = next((row for row in rows if row.text), rows[0])
            self._quoted[tagged] = first.number
            quote = {"index": first.number, "text": first.text, "count": len(rows)}
            yield quote | {"reason": _placed(first)["reason"], "moved": True}

    def _drop_from_lists(self) -> None:
        summary, gone = self.summary, {row.number for row in self._left}
        pairs = summary["opposed_pairs"]
        summary["opposed_pairs"] = [each for each in pairs if not {each["x"], each["y"]} & gone]
        excluded = [row for row in self._left if _placed(row)["camp"] is None]
        copies = Counter(row.result["duplicate_of"] for row in excluded)
        copies.update(row.number for row in excluded)
        repeated = (
            each | {"count": each["count"] - copies[each["index"]]}
            for each in summary.get("repeated", ())
        )
        summary["repeated"] = [each for each in repeated if each["count"] > 1]
        for row in excluded:
            lost = {"duplicates": row.result["duplicate_of"] is not None}
            for key, count in (lost | {"shortened": row.result["truncated"]}).items():
                summary[key] = max(0, summary.get(key, 0) - count)


class CampsReview(Review):
    labels = ("camp", "reason", "excluded")
    filters = ("camp", "reason", "representative")
    revision = CampsRevision
    audits = True

    def certainty(self, result: Fields) -> float:
        return probabilities(result)[result["camp"]]

    def changes(self, result: Fields, correction: Correction) -> bool:
        return _moves(result, correction)

    def tags(self, row: ReviewRow) -> list[str]:
        result = _placed(row)
        return [f"{name}={result[name]}" for name in self.filters]

    def models_own(self, result: Fields) -> Fields:
        return {f"model_{key}": result.get(key) for key in ("camp", "confidence")}

    def baseline(self, rows: Iterable[ReviewRow]) -> Fields:
        spread = Spread()
        expected: dict[str, float] = dict.fromkeys(CAMPS, 0.0)
        worded = blanks = untraced = 0
        for row in rows:
            spread.add(row.result)
            untraced += row.result["representative"] is None
            worded, blanks = worded + bool(row.text), blanks + (not row.text)
            for camp, probability in probabilities(row.result).items() if row.text else ():
                expected[camp] += probability
        counts = {"worded": worded, "blanks": blanks, "untraced": untraced}
        return vars(spread) | counts | {"expected": expected}


def _moves(result: Fields, correction: Correction) -> bool:
    return correction.camp != result["camp"] or correction.reason not in (None, result["reason"])


def _has_left(row: ReviewRow) -> bool:
    return row.correction is not None and _moves(row.result, row.correction)


def _placed(row: ReviewRow) -> Fields:
    """As corrected. A moved row's `representative` names those that were moved with it."""
    if not (row.correction and _has_left(row)):
        return row.result
    if not (camp := row.correction.camp):
        return row.result | _LEFT_OUT
    reason = row.correction.reason or ("no_side" if camp == "neutral" else None)
    certain = {"camp": camp, "reason": reason, "stance": _STANCES[camp], "confidence": 1.0}
    return row.result | certain | {"representative": f"moved-{reason or camp}"}
