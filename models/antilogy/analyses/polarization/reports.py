"""Where a set of statements stands on one question, for a reader who never saw the tool."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from antilogy.analyses.analysis import Fields, Finished
from antilogy.analyses.polarization.camps import BINS, bin_of
from antilogy.analyses.reading import group_name
from antilogy.core.replies import CAMPS, CampSummary
from antilogy.formats.reports import render
from antilogy.formats.terminal import aligned, one_line

# The report has to stay small enough to send, even for a million statements.
_MOST = {"statements": 1000, "characters": 600, "pairs": 5, "groups": 50}
_QUOTE_CHARACTERS = 200
_REASONS = {
    "no_side": "on topic, but no side",
    "off_topic": "off topic",
    "no_answer": "non-answers",
}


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
    listed: list[int] = field(default_factory=list)
    """The first statements, less the non-answers."""
    rows: dict[int, Fields] = field(default_factory=dict)
    """The text and the result of those, and of the opposed pairs."""


def tally(finished: Finished) -> Tally:
    found, column = Tally(), finished.group_column()
    paired = {pair[side] for pair in finished.summary["opposed_pairs"] for side in "xy"}
    for number, text, cells, result in finished.rows():
        group = _Group()
        if cells and column is not None:
            group = found.groups[group_name(column, cells)]
        if "error" in result:
            found.failed += 1
            continue
        if result["camp"] is None:  # A reviewer has left it out.
            continue
        group.camps[result["camp"]] += 1
        group.stances += result["stance"]
        found.shortened += result["truncated"]
        found.histogram[bin_of(result["stance"])] += result.get("reason") in (None, "no_side")
        found.distinct[result["camp"]] += result["duplicate_of"] is None
        is_listed = len(found.listed) < _MOST["statements"] and result.get("reason") != "no_answer"
        if is_listed:
            found.listed.append(number)
        if is_listed or number in paired:
            found.rows[number] = result | {"text": text}
    return found


def page(questions: Sequence[Finished]) -> Iterator[str]:
    return render(
        "camps.html",
        sections=[_section(each) for each in questions],
        provenance=questions[0].provenance,
        names=_REASONS,
        most=_MOST,
    )


def _section(finished: Finished) -> Fields:
    """The arguments of the template's `section`."""
    summary, counted = CampSummary(**finished.summary), tally(finished)
    return {
        "question": finished.question,
        "context": finished.options["context"],
        "reply": {"model": finished.model, "warnings": finished.summary["warnings"]},
        "summary": summary,
        "total": sum(camp.count for camp in summary.camps.values()),
        "reasons": _reasons(summary),
        "review": finished.summary.get("review"),
        "estimates": finished.summary.get("estimates"),
        "moved": {
            each["index"]
            for camp in finished.summary["camps"].values()
            for each in camp["representatives"]
            if each.get("moved")
        },
        "tally": counted,
        "groups": sorted(counted.groups.items(), key=lambda group: -group[1].camps.total()),
    }


def lines(overview: Fields, group_by: str | None) -> Iterator[str]:
    summary = CampSummary(**overview)
    total = sum(camp.count for camp in summary.camps.values())
    addressed = "" if summary.addressed is None else f", {summary.addressed:,} of them on topic"
    index = f"Polarization: {summary.polarization:.2f}, on a scale of 0 to 1."
    yield f"{total:,} statements{addressed}. {index}"
    for name, camp in summary.camps.items():
        yield f"\n{name.capitalize()}: {camp.count:,} ({camp.count / max(total, 1):.0%})"
        for each in camp.representatives:
            quote = "" if each.reason == "no_answer" else one_line(each.text, _QUOTE_CHARACTERS)
            reason = f"({_REASONS[each.reason]}) " if each.reason else ""
            yield f"{each.count:>7,}  {reason}{quote}".rstrip()
    if estimates := overview.get("estimates"):
        yield f"\nFrom an audit of {overview['review']['audited']:,} rows, with 95% intervals:"
        for name, each in estimates.items():
            share, low, high = (f"{each[key]:.1%}" for key in ("share", "low", "high"))
            yield f"{name.capitalize():>9}: {share} ({low} to {high})"
    if groups := overview.get("groups"):
        yield ""
        rows = ([one_line(name, 40), *counts.values()] for name, counts in groups.items())
        yield from aligned([group_by or "", *CAMPS], rows)


def _reasons(summary: CampSummary) -> Counter[str]:
    counts: Counter[str] = Counter()
    for each in summary.camps["neutral"].representatives:
        if each.reason:
            counts[each.reason] += each.count
    return counts
