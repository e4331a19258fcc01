"""Where a set of statements stands on one question, for a reader who never saw the tool."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from antilogy.analyses.polarization.camps import BINS, bin_of
from antilogy.analyses.polarization.replies import CampSummary
from antilogy.analyses.presenting import Command, Layout, Result
from antilogy.analyses.quoting import Quoter
from antilogy.analyses.reading import group_name
from antilogy.analyses.rounds import AnsweredRow
from antilogy.analyses.statements import StatementsPresenter
from antilogy.core.records import Fields
from antilogy.core.replies import CAMPS
from antilogy.formats.percentages import percent, share_of
from antilogy.formats.reports import render
from antilogy.formats.terminal import aligned, one_line

# The report has to stay small enough to send, even for a million statements.
_MOST = {"characters": 600, "pairs": 5, "groups": 50}
_COLUMNS = ("camp", "stance", "duplicate_of_row", "truncated", "note", "confidence", "relevance")
_LATER_COLUMNS = ("reason", "representative_row", "model_camp", "review", "decided_by")
_QUOTE_CHARACTERS = 200
_REASONS = {
    "no_side": "on topic, but no side",
    "off_topic": "off topic",
    "no_answer": "non-answers",
}


class CampsPresenter(StatementsPresenter):
    command = Command(
        "polarization",
        "Sort statements into for, against and neutral, and say what each camp says.",
        "A table with a statement in each row.",
    )
    layouts = {"rows": Layout((*_COLUMNS, *_LATER_COLUMNS))}

    def overview(self, result: Result) -> Fields:
        if result.group_by is None:
            return result.summary
        groups = tally(result).groups if result.group_by else {}
        counts = {name: {camp: own.camps[camp] for camp in CAMPS} for name, own in groups.items()}
        return result.summary | {"groups": counts}

    def cells(self, result: Fields) -> Fields:
        """A table's rows count from 1."""
        indexes = {key: result.get(key) for key in ("duplicate_of", "representative")}
        rows = {f"{key}_row": n + 1 for key, n in indexes.items() if n is not None}
        return result | rows | {"review": result.get("status")}

    def describe(self, result: Result) -> Iterator[str]:
        return _lines(self.overview(result), result.group_by)

    def report(self, questions: Sequence[Result]) -> Iterator[str]:
        return render(
            "camps.html",
            sections=[_section(result) for result in questions],
            provenance=questions[0].provenance,
            names=_REASONS,
            most=_MOST,
        )


@dataclass
class _Group:
    camps: Counter[str] = field(default_factory=Counter)
    stances: float = 0


@dataclass
class Tally:
    """What the summary does not hold, from one pass over the rows."""

    failed: int = 0
    shortened: int = 0
    histogram: list[int] = field(default_factory=lambda: [0] * BINS)
    distinct: Counter[str] = field(default_factory=Counter)
    """The camps, with each text counted once."""
    groups: dict[str, _Group] = field(default_factory=lambda: defaultdict(_Group))
    reasons: Counter[str] = field(default_factory=Counter)


def tally(result: Result, visit: Callable[[AnsweredRow], None] = lambda row: None) -> Tally:
    found, column = Tally(), result.group_column()
    for row in result.rows():
        cells, answer = row.cells, row.result
        group = _Group()
        if cells and column is not None:
            group = found.groups[group_name(column, cells)]
        if "error" in answer:
            found.failed += 1
            continue
        if answer["camp"] is None:  # A reviewer has left it out.
            continue
        group.camps[answer["camp"]] += 1
        group.stances += answer["stance"]
        found.shortened += answer["truncated"]
        found.histogram[bin_of(answer["stance"])] += answer.get("reason") in (None, "no_side")
        found.distinct[answer["camp"]] += answer["duplicate_of"] is None
        found.reasons[answer.get("reason") or ""] += 1
        visit(row)
    return found


def _section(result: Result) -> Fields:
    """The arguments of the template's `section`."""
    summary, quoter = CampSummary(**result.summary), Quoter(result.masked)
    quotes = [quote for camp in summary.camps.values() for quote in camp.representatives]
    quotes += summary.repeated
    paired = {index for pair in summary.opposed_pairs for index in (pair.x, pair.y)}
    quoted = paired | {quote.index for quote in quotes}
    counted = tally(result, lambda row: quoter.add(row) if row.number in quoted else None)
    for quote in quotes:
        quote.text = quoter.quotation(quote.index, quote.text)
    groups = sorted(counted.groups.items(), key=lambda group: -group[1].camps.total())
    return {
        "question": result.question,
        "context": result.options["context"],
        "reply": {"model": result.model, "warnings": result.summary["warnings"]},
        "summary": summary,
        "total": sum(camp.count for camp in summary.camps.values()),
        "reasons": {key: counted.reasons[key] for key in _REASONS if counted.reasons[key]},
        "review": result.summary.get("review"),
        "estimates": result.summary.get("estimates"),
        "moved": {
            quote["index"]
            for camp in result.summary["camps"].values()
            for quote in camp["representatives"]
            if quote.get("moved")
        },
        "tally": counted,
        "groups": [(quoter.label(name), group) for name, group in groups[: _MOST["groups"]]],
        "paired": {index: quoter.quotation(index) for index in paired},
        "masked": result.masked,
    }


def _lines(overview: Fields, group_by: str | None) -> Iterator[str]:
    summary = CampSummary(**overview)
    total = sum(camp.count for camp in summary.camps.values())
    addressed = "" if summary.addressed is None else f", {summary.addressed:,} of them on topic"
    index = f"Polarization: {summary.polarization:.2f}, on a scale of 0 to 1."
    yield f"{total:,} statements{addressed}. {index}"
    for name, camp in summary.camps.items():
        yield f"\n{name.capitalize()}: {camp.count:,} ({share_of(camp.count, total)})"
        for each in camp.representatives:
            quote = "" if each.reason == "no_answer" else one_line(each.text, _QUOTE_CHARACTERS)
            reason = f"({_REASONS[each.reason]}) " if each.reason else ""
            yield f"{each.count:>7,}  {reason}{quote}".rstrip()
    if estimates := overview.get("estimates"):
        yield f"\nFrom an audit of {overview['review']['audited']:,} rows, with 95% intervals:"
        for name, each in estimates.items():
            share, low, high = (percent(each[key], 1) for key in ("share", "low", "high"))
            yield f"{name.capitalize():>9}: {share} ({low} to {high})"
    if groups := overview.get("groups"):
        yield ""
        rows = ([one_line(name, 40), *counts.values()] for name, counts in groups.items())
        yield from aligned([group_by or "", *CAMPS], rows)
