"""Evidence in tables, in a report and in a terminal."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from antilogy.analyses.evidence.replies import SIDES
from antilogy.analyses.findings import (
    PASSAGE_COLUMNS,
    STRUCTURE_COLUMNS,
    FindingsPresenter,
    citation,
    findings_of,
    quoted,
    report_fields,
)
from antilogy.analyses.presenting import Command, Result, own_table
from antilogy.core.records import Fields
from antilogy.formats.percentages import percent
from antilogy.formats.reports import render
from antilogy.formats.terminal import one_line

_MOST_PRINTED, _MOST_RELATED = 20, 2
_BY_URGENCY = ("contradicted", "disputed", "unsettled", "not_addressed", "supported")
_MOST_REPORTED = 1000
_LAST_COLUMNS = ("decided_by", "model_verdict", "draft_start", "draft_end")


def _claim_cells(claim: Fields) -> Fields:
    own = {name: claim[name] for name in ("claim", "verdict", "decided_by", "model_verdict")}
    return own | {"draft_start": claim["start"], "draft_end": claim["end"]}


def _passage_rows(result: Result) -> Iterator[Fields]:
    """One for each passage, and one for a claim that has none."""
    for claim in findings_of(result):
        passages = [passage | {"side": side} for side in SIDES for passage in _shown(claim, side)]
        yield from (_claim_cells(claim) | passage for passage in passages or [{}])


def _claim_rows(result: Result) -> Iterator[Fields]:
    for claim in findings_of(result):
        yield _claim_cells(claim) | {side: len(claim[side]) for side in SIDES}


def _shown(claim: Fields, side: str) -> list[Fields]:
    """Beside a proof, related passages would only distract."""
    is_settled = claim["supporting"] or claim["contradicting"]
    return [] if side == "related" and is_settled else claim[side]


class EvidencePresenter(FindingsPresenter):
    command = Command(
        "evidence",
        "Check claims or a draft against sources, and cite the passages on both sides.",
        "Documents, folders or tables to search.",
        lists={"claims": "claim"},
        documents=["draft"],
    )
    layouts = {
        "rows": own_table(
            (
                *("claim", "verdict", "side", "probability", *PASSAGE_COLUMNS),
                *(*STRUCTURE_COLUMNS, "together", "stance", *_LAST_COLUMNS),
            ),
            _passage_rows,
        ),
        "claims": own_table(("claim", "verdict", *SIDES, *_LAST_COLUMNS), _claim_rows),
    }

    def describe(self, result: Result) -> Iterator[str]:
        claims = findings_of(result)
        urgent = sorted(claims, key=lambda claim: _BY_URGENCY.index(claim["verdict"]))
        for number, claim in enumerate(sorted(urgent[:_MOST_PRINTED], key=claims.index)):
            verdict = claim["verdict"].replace("_", " ").capitalize()
            yield "\n" * bool(number) + f"{verdict}: {one_line(claim['read_as'] or claim['claim'])}"
            for side, name in zip(SIDES, ("for", "against", "related"), strict=True):
                for passage in _shown(claim, side)[: _MOST_RELATED if side == "related" else None]:
                    sure = percent(passage["probability"]) if "probability" in passage else ""
                    joint = " (read together)" * passage.get("together", False)
                    yield f"  {name:<7}  {sure:>4}  {quoted(passage)}"
                    yield f"{'':17}{one_line(citation(passage))}{joint}"
        if len(claims) > _MOST_PRINTED:
            counts = Counter(claim["verdict"].replace("_", " ") for claim in claims).most_common()
            tally = ", ".join(f"{count:,} {verdict}" for verdict, count in counts)
            yield f"\nThose are the {_MOST_PRINTED} least supported, and --output has all: {tally}."

    def report(self, questions: Sequence[Result]) -> Iterable[str]:
        (result,) = questions
        claims = findings_of(result)
        return render(
            "evidence.html",
            claims=claims[:_MOST_REPORTED],
            draft=result.options.get("draft"),
            verdicts=Counter(claim["verdict"] for claim in claims),
            **report_fields(result),
        )
