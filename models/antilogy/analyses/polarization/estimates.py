"""Each camp's share of all the rows, as the reviewer of a sample would find it."""

from collections import Counter

import numpy as np

from antilogy.analyses.audit import Estimate, estimate, wilson
from antilogy.analyses.review import Fields, Marks
from antilogy.core.replies import CAMPS

FEWEST_LABELS = 10


def probabilities(result: Fields) -> dict[str, float]:
    """The model's for each camp. A stance is the first less the second, and the three sum to 1."""
    camp, stance = result["camp"], result["stance"]
    own = result.get("confidence") or 1
    in_favour = {"for": own, "against": own + stance, "neutral": (1 - own + stance) / 2}[camp]
    return {"for": in_favour, "against": in_favour - stance, "neutral": 1 - 2 * in_favour + stance}


def estimates(marks: Marks) -> Fields | None:
    """Labels outside the sample play no part, since the user chose those rows."""
    audited, rows = marks.audited, marks.baseline["worded"]
    labels = np.array([row.correction and row.correction.camp for row in audited])
    kept = np.isin(labels, CAMPS)
    if not kept.any() or (kept.sum() < FEWEST_LABELS and len(audited) < rows):
        return None
    predicted = [probabilities(row.result) for row in audited]
    blanks = _blanks(marks)
    kept_share = wilson(kept.mean(), len(kept), 1 - len(kept) / rows)
    # The interval of the kept share matters only where blanks are weighed against the kept rows.
    sizes = [rows * share for share in ([1] if kept.all() else kept_share)]

    def with_blanks(camp: str) -> Estimate:
        own = np.array([each[camp] for each in predicted])
        worded = estimate(labels == camp, kept, own, marks.baseline["expected"][camp] / rows, rows)
        shares, lows, highs = (
            [(share * size + blanks[camp]) / (size + blanks.total()) for size in sizes]
            for share in worded
        )
        return Estimate(shares[0], min(lows), max(highs))

    return {camp: with_blanks(camp)._asdict() for camp in CAMPS}


def _blanks(marks: Marks) -> Counter[str]:
    """An empty cell needs no reading, so none is sampled, and their camps are known."""
    blanks = Counter({"neutral": marks.baseline["blanks"]})
    for row in marks.corrected.values():
        if row.correction and not row.text:
            blanks["neutral"] -= 1
            if row.correction.camp:
                blanks[row.correction.camp] += 1
    return blanks
