"""Where a set of statements stands on one question, for a reader who never saw the tool."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from antilogy.analyses.polarization.replies import CampSummary
from antilogy.analyses.presenting import Command, Layout, Result
from antilogy.analyses.quoting import Quoter
from antilogy.analyses.rounds import AnsweredRow
from antilogy.analyses.statement_reports import StatementsPresenter, group_lines, section_fields
from antilogy.core.records import Fields
from antilogy.core.replies import CAMPS
from antilogy.formats.percentages import percent, share_of
from antilogy.formats.reports import render
from antilogy.formats.terminal import one_line

# The report has to stay small enough to send, even for a million statements.
_MOST = {"characters": 600, "pairs": 5, "groups": 50, "differences": 10}
_COLUMNS = ("camp", "stance", "duplicate_of_row", "truncated", "note", "confidence", "relevance")
_LATER_COLUMNS = ("reason", "representative_row", "model_camp", "review", "decided_by")
_QUOTE_CHARACTERS = 200
_REASONS = {
    "no_side": "on topic, but no side",
    "off_topic": "off topic",
    "no_answer": "non-answers",
}


def _placed(result: Result) -> Iterator[AnsweredRow]:
    """A table's rows count from 1."""
    for row in result.rows():
        indexes = {key: row.result.get(key) for key in ("duplicate_of", "representative")}
        cells = {f"{key}_row": n + 1 for key, n in indexes.items() if n is not None}
        yield row._replace(result=row.result | cells | {"review": row.result.get("status")})


class CampsPresenter(StatementsPresenter):
    command = Command(
        "polarization",
        "Sort statements into for, against and neutral, and say what each camp says.",
        "A table with a statement in each row.",
    )
    layouts = {"rows": Layout((*_COLUMNS, *_LATER_COLUMNS), _placed)}

    def counts(self, answer: Fields) -> Mapping[str, float]:
        if not (camp := answer["camp"]):  # A reviewer has left it out.
            return {}
        distinct = {f"distinct {camp}": answer["duplicate_of"] is None}
        return {"size": 1, camp: 1, answer["reason"]: 1, "stances": answer["stance"], **distinct}

    def group_fields(self, counts: Counter[str], summary: Fields) -> Fields:
        return {camp: counts[camp] for camp in CAMPS}

    def describe(self, result: Result) -> Iterator[str]:
        return _lines(self.overview(result))

    def report(self, questions: Sequence[Result]) -> Iterator[str]:
        return render(
            "camps.html",
            sections=[self._section(result) for result in questions],
            provenance=questions[0].provenance,
            names=_REASONS,
            most=_MOST,
        )

    def _section(self, result: Result) -> Fields:
        """The arguments of the template's `section`."""
        summary, quoter = CampSummary(**result.summary), Quoter(result.masked)
        quotes = [quote for camp in summary.camps.values() for quote in camp.representatives]
        quotes += summary.repeated
        paired = {index for pair in summary.opposed_pairs for index in (pair.x, pair.y)}
        quoted = paired | {quote.index for quote in quotes}
        tally = self.tally(result, lambda row: quoter.add(row) if row.number in quoted else None)
        for quote in quotes:
            quote.text = quoter.quotation(quote.index, quote.text)
        return section_fields(result, tally, quoter, _MOST["groups"]) | {
            "context": result.options["context"],
            "summary": summary,
            "total": sum(camp.count for camp in summary.camps.values()),
            "reasons": {key: tally.total[key] for key in _REASONS if tally.total[key]},
            "distinct": Counter({camp: tally.total[f"distinct {camp}"] for camp in CAMPS}),
            "estimates": result.summary.get("estimates"),
            "moved": {
                quote["index"]
                for camp in result.summary["camps"].values()
                for quote in camp["representatives"]
                if quote.get("moved")
            },
            "paired": {index: quoter.quotation(index) for index in paired},
        }


def _lines(overview: Fields) -> Iterator[str]:
    summary = CampSummary(**overview)
    total = sum(camp.count for camp in summary.camps.values())
    addressed = "" if summary.addressed is None else f", {summary.addressed:,} of them on topic"
    index = f"Polarization: {summary.polarization:.2f}, on a scale of 0 to 1."
    yield f"{total:,} statements{addressed}. {index}"
    for name, camp in summary.camps.items():
        yield f"\n{name.capitalize()}: {camp.count:,} ({share_of(camp.count, total)})"
        for quote in camp.representatives:
            text = "" if quote.reason == "no_answer" else one_line(quote.text, _QUOTE_CHARACTERS)
            reason = f"({_REASONS[quote.reason]}) " if quote.reason else ""
            yield f"{quote.count:>7,}  {reason}{text}".rstrip()
    if estimates := overview.get("estimates"):
        yield f"\nFrom an audit of {overview['review']['audited']:,} rows, with 95% intervals:"
        for name, estimate in estimates.items():
            share, low, high = (percent(estimate[key], 1) for key in ("share", "low", "high"))
            yield f"{name.capitalize():>9}: {share} ({low} to {high})"
    yield from group_lines(overview, CAMPS, dict.values, {})
