"""Each camp's share of all the rows, as the reviewer of a sample would find it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from antilogy.analyses.audit import Estimate, estimate, is_enough, tightened, wilson
from antilogy.analyses.polarization.camps import WHOLE
from antilogy.core.records import Fields
from antilogy.core.replies import CAMPS


def probabilities(answer: Fields) -> dict[str, float]:
    """Each camp's. A stance is the first less the second, and the three sum to 1."""
    camp, stance = answer["camp"], answer["stance"]
    own = answer["confidence"]
    in_favour = {"for": own, "against": own + stance, "neutral": (1 - own + stance) / 2}[camp]
    return {"for": in_favour, "against": in_favour - stance, "neutral": 1 - 2 * in_favour + stance}


def audit_counts(automatic: Fields, answer: Fields, *, is_blank: bool) -> dict[str, int]:
    """What a row adds to the counts that `estimates` reads.

    An empty cell needs no reading, so none is sampled, and its camp is known.
    """
    counts = {f"known {answer['camp']}": int(is_blank or answer["decided_by"] == "person")}
    if is_blank:
        return counts | {f"blank {answer['camp']}": 1}
    expected = {f"expected {c}": round(WHOLE * p) for c, p in probabilities(automatic).items()}
    return counts | expected | {"worded": 1}


def estimates(audited: Sequence[tuple[str | None, Fields]], counts: Counter[str]) -> Fields | None:
    """From each audited row's label, which is None if it was excluded, and its automatic answer."""
    labels, rows = np.array([label for label, _ in audited]), counts["worded"]
    kept = np.isin(labels, CAMPS)
    if not is_enough(kept, rows):
        return None
    predicted = [probabilities(answer) for _, answer in audited]
    blanks = Counter[str]({camp: counts[f"blank {camp}"] for camp in CAMPS})
    kept_share = wilson(kept.mean(), len(kept), 1 - len(kept) / rows)
    # The interval of the kept share matters only where blanks are weighed against the kept rows.
    sizes = [rows * share for share in ([1] if kept.all() else kept_share)]
    total = counts["unread"] + sum(counts[f"known {camp}"] for camp in CAMPS)

    def estimated(camp: str) -> Estimate:
        own, mean = np.array([row[camp] for row in predicted]), counts[f"expected {camp}"] / WHOLE
        shares, lows, highs = (
            [(share * size + blanks[camp]) / (size + blanks.total()) for size in sizes]
            for share in estimate(labels == camp, kept, own, mean / rows, rows)
        )
        sampled = Estimate(shares[0], min(lows), max(highs))
        return tightened(sampled, counts[f"known {camp}"], counts["unread"], total)

    return {camp: estimated(camp)._asdict() for camp in CAMPS}
