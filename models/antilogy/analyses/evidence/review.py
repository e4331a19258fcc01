"""A reviewer sets a claim's verdict, dismisses its passages, or leaves the claim out."""

from pydantic import Field, StrictInt

from antilogy.analyses.evidence.replies import SIDES, ClaimVerdict, verdict_of
from antilogy.analyses.findings import FindingCorrection, FindingsReview
from antilogy.core.errors import InvalidInputError
from antilogy.core.records import Fields
from antilogy.core.review import MOST_LABELS, RowFilter
from antilogy.store.rows import StoredRow


class ClaimCorrection(FindingCorrection):
    verdict: ClaimVerdict | None = None
    dismissed: list[StrictInt] = Field(
        default=[], max_length=MOST_LABELS, description="The `id` of each passage to leave out."
    )


class ClaimFilter(RowFilter):
    verdict: ClaimVerdict | None = None


class EvidenceReview(FindingsReview):
    correction, row_filter = ClaimCorrection, ClaimFilter

    @staticmethod
    def model_fields(result: Fields) -> Fields:
        return {"model_verdict": result["verdict"]}

    def accepted(self, row: StoredRow, labels: Fields) -> Fields:
        known = {passage["id"] for side in SIDES for passage in row.model[side]}
        if unknown := set(labels.get("dismissed", ())) - known:
            raise InvalidInputError(f"That claim has no passage with the id {min(unknown)}.")
        return labels

    def relabelled(self, row: StoredRow, answer: Fields, labels: Fields) -> Fields:
        """Unless it is set, the verdict follows from the passages that are left."""
        dismissed = set(labels.get("dismissed", ()))
        left = {side: [p for p in answer[side] if p["id"] not in dismissed] for side in SIDES}
        return answer | left | {"verdict": labels.get("verdict") or verdict_of(**left)}

    def changes(self, answer: Fields, labels: Fields) -> bool:
        return "dismissed" in labels or labels["verdict"] != answer["verdict"]

    def certainty(self, answer: Fields) -> float:
        proofs = [*answer["supporting"], *answer["contradicting"]]
        return float(max((passage["probability"] for passage in proofs), default=0))

    def tags(self, answer: Fields) -> list[str]:
        return [f"verdict={answer['verdict']}"]
