"""What the presenters of camps and themes share: a pass over the rows, by group."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from antilogy.analyses.presenting import Presenter, Result
from antilogy.analyses.quoting import Quoter
from antilogy.analyses.reading import group_name
from antilogy.analyses.rounds import AnsweredRow
from antilogy.core.records import Fields


class Tally(NamedTuple):
    """Sums of the rows' `counts`, and of how many of them `failed`."""

    total: Counter[Any]
    groups: dict[str, Counter[Any]]


class StatementsPresenter(Presenter):
    has_groups = True

    def counts(self, answer: Fields) -> Mapping[Any, float]:
        """What a row adds to a tally, with a `size` of 1. It is empty for one that is left out."""
        raise NotImplementedError

    def group_fields(self, counts: Counter[Any], summary: Fields) -> Fields:
        """What the overview says of a group."""
        raise NotImplementedError

    def lists(self, result: Result) -> Mapping[str, Iterable[object]]:
        return {"statements": (row.result for row in result.rows())}

    def overview(self, result: Result) -> Fields:
        if result.group_by is None:
            return result.summary
        groups = self.tally(result).groups if result.group_by else {}
        shown = {name: self.group_fields(own, result.summary) for name, own in groups.items()}
        return result.summary | {"groups": shown}

    def tally(self, result: Result, visit: Callable[[AnsweredRow], None] | None = None) -> Tally:
        """`visit` is given each row that counts."""
        tally, column = Tally(Counter(), defaultdict(Counter)), result.group_column()
        for row in result.rows():
            counts = {"failed": 1} if "error" in row.result else self.counts(row.result)
            tally.total.update(counts)
            if row.cells and column is not None:
                tally.groups[group_name(column, row.cells)].update(counts)
            if visit and "size" in counts:
                visit(row)
        return tally


def section_fields(result: Result, tally: Tally, quoter: Quoter, most_groups: int) -> Fields:
    """The arguments that both templates' `section` takes."""
    groups = sorted(tally.groups.items(), key=lambda group: -group[1]["size"])
    return {
        "question": result.question,
        "reply": {"model": result.model, "warnings": result.summary["warnings"]},
        "review": result.summary.get("review"),
        "tally": tally,
        "groups": [(quoter.label(name), counts) for name, counts in groups[:most_groups]],
        "masked": result.masked,
    }
