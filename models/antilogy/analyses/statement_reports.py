"""What the presenters of camps and themes share: a pass over the rows, by group."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from antilogy.analyses.groups import Grouping, differences, ordered
from antilogy.analyses.presenting import Presenter, Result
from antilogy.analyses.quoting import Quoter
from antilogy.analyses.reading import group_name
from antilogy.analyses.rounds import AnsweredRow
from antilogy.core.records import Fields
from antilogy.core.review import Difference
from antilogy.core.second_reading import SecondReading
from antilogy.core.text import storable
from antilogy.formats.percentages import percent
from antilogy.formats.terminal import aligned, one_line


class Tally(NamedTuple):
    """Sums of the rows' `counts`, and of how many of them `failed`."""

    total: Counter[Any]
    groupings: Mapping[str, Grouping]
    """By column."""
    differences: list[Difference]


class StatementsPresenter(Presenter):
    has_groups = True

    def counts(self, answer: Fields) -> Mapping[Any, float]:
        """What a row adds to a tally, with a `size` of 1. It is empty for one that is left out."""
        raise NotImplementedError

    def group_fields(self, counts: Counter[Any], summary: Fields) -> Fields:
        """What the overview says of a group."""
        raise NotImplementedError

    def lists(self, result: Result) -> Mapping[str, Iterable[object]]:
        return {"statements": self.lines(result)}

    def overview(self, result: Result) -> Fields:
        if result.group_by is None:
            return result.summary
        tally = self.tally(result) if result.group_by else Tally(Counter(), {}, [])
        shown = {
            column: {
                name: self.group_fields(own, result.summary)
                for name, own in ordered(groups).items()
            }
            for column, groups in tally.groupings.items()
        }
        return result.summary | {
            "groups": next(iter(shown.values()), {}),
            "groups_by": shown,
            "differences": [difference.model_dump() for difference in tally.differences],
        }

    def tally(self, result: Result, visit: Callable[[AnsweredRow], None] | None = None) -> Tally:
        """`visit` is given each row that counts."""
        total, columns = Counter[Any](), result.group_columns()
        groupings = {storable(c.name): defaultdict[str, Counter[Any]](Counter) for c in columns}
        for row in result.rows():
            counts = {"failed": 1} if "error" in row.result else self.counts(row.result)
            total.update(counts)
            for column in columns if row.cells else ():
                groupings[storable(column.name)][group_name(column, row.cells or ())].update(counts)
            if visit and "size" in counts:
                visit(row)
        return Tally(total, groupings, differences(groupings, result.summary, result.provenance))


class ShownGrouping(NamedTuple):
    column: str
    groups: list[tuple[str, Counter[Any]]]
    """The largest, each under its masked name."""
    total: int
    differing: dict[tuple[str, str | int | None], bool]
    """By each difference's group and its camp or theme: whether it is above the rest."""


def section_fields(result: Result, tally: Tally, quoter: Quoter, most_groups: int) -> Fields:
    """The arguments that both templates' `section` takes."""
    reading = result.summary.get("second_reader")
    found = [d.model_copy(update={"group": quoter.label(d.group)}) for d in tally.differences]
    groupings = [
        ShownGrouping(
            column,
            [(quoter.label(name), own) for name, own in ordered(groups, most_groups).items()],
            len(groups),
            {
                (d.group, d.camp or d.theme): d.share > d.rest_share
                for d in found
                if d.column == column
            },
        )
        for column, groups in tally.groupings.items()
    ]
    return {
        "question": result.question,
        "reply": {"model": result.model, "warnings": result.summary["warnings"]},
        "second_reading": SecondReading(**reading) if reading else None,
        "review": result.summary.get("review"),
        "tally": tally,
        "groupings": groupings,
        "differences": found,
        "masked": result.masked,
    }


def group_lines(
    overview: Fields,
    headings: Sequence[str],
    cells: Callable[[Fields], Iterable[int]],
    names: Mapping[Any, str],
) -> Iterator[str]:
    """A table for each grouping, and then the differences. `names` are the themes', by id."""
    for column, groups in overview.get("groups_by", {}).items():
        yield ""
        rows = ([one_line(name, 40), *cells(group)] for name, group in groups.items())
        yield from aligned([one_line(column, 40), *headings], rows)
    if overview.get("groups_by"):
        found = [Difference(**fields) for fields in overview["differences"]]
        yield "\nDifferences that chance does not explain:" + " none." * (not found)
        for d in found:
            shares = f"{percent(d.share)}, against {percent(d.rest_share)} of the others"
            yield "  " + one_line(
                f"{d.column} {d.group}: {d.camp or names[d.theme]}, {shares}", 200
            )
