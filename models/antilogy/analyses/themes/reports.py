"""What people raised and how often, for a reader who never saw the tool."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from antilogy.analyses.analysis import Fields, Finished
from antilogy.analyses.reading import group_name
from antilogy.core.replies import CAMPS, ThemeSummary
from antilogy.formats.reports import render
from antilogy.formats.terminal import aligned, one_line

# The report has to stay small enough to send, however many statements there are.
_MOST = {"statements": 150, "characters": 400, "groups": 12}


@dataclass
class Group:
    answers: int = 0
    themes: Counter[int] = field(default_factory=Counter)


@dataclass
class Tally:
    """What the summary does not hold, from one pass over the rows."""

    answers: int = 0
    failed: int = 0
    groups: dict[str, Group] = field(default_factory=lambda: defaultdict(Group))
    listed: dict[int | None, list[tuple[int, str]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    """The first distinct statements of each theme, and under None of those without one."""


def tally(finished: Finished) -> Tally:
    found, column = Tally(), finished.group_column()
    for number, text, cells, result in finished.rows():
        found.failed += "error" in result
        if "themes" not in result or result["reason"] or result.get("status") == "excluded":
            continue
        found.answers += 1
        ids = [each["id"] for each in result["themes"]]
        if cells and column is not None:
            group = found.groups[group_name(column, cells)]
            group.answers += 1
            group.themes.update(ids)
        for theme in ids or [None]:
            if len(found.listed[theme]) < _MOST["statements"] and result["duplicate_of"] is None:
                found.listed[theme].append((number, text))
    return found


def page(questions: Sequence[Finished]) -> Iterator[str]:
    sections = [_section(each) for each in questions]
    return render("themes.html", sections=sections, provenance=questions[0].provenance, most=_MOST)


def _section(finished: Finished) -> Fields:
    """The arguments of the template's `section`."""
    counted = tally(finished)
    return {
        "question": finished.question,
        "options": {"context": None, "themes": None} | finished.options,
        "reply": {"model": finished.model, "warnings": finished.summary["warnings"]},
        "summary": ThemeSummary(**finished.summary),
        "review": finished.summary.get("review"),
        "tally": counted,
        "groups": sorted(counted.groups.items(), key=lambda group: -group[1].answers),
    }


def lines(overview: Fields, group_by: str | None) -> Iterator[str]:
    summary = ThemeSummary(**overview)
    for theme in summary.themes:
        name, gloss = theme.label, ", ".join(theme.keywords)
        if theme.label_index is not None and gloss:
            name, gloss = gloss, f"“{name}”"
        yield f"{theme.id:>3}. {one_line(name, 120)}"
        split = ", ".join(f"{theme.camps[camp]:,} {camp}" for camp in CAMPS) if theme.camps else ""
        count = f"{theme.count:,} ({split})" if split else f"{theme.count:,}"
        yield f"     Raised by {count}. {one_line(gloss)}".rstrip()
    yield f"No theme: {summary.unthemed:,}. Non-answers: {summary.non_answers:,}."
    if groups := overview.get("groups"):
        yield ""
        rows = (
            [one_line(name, 40), each["answers"], *each["themes"]] for name, each in groups.items()
        )
        yield from aligned([group_by or "", "answers", *(str(t.id) for t in summary.themes)], rows)
