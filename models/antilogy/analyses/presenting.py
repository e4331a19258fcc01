"""How an analysis's result is shown: in JSON, in tables, in a report and in a terminal."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple

from antilogy.analyses.reading import column_finder
from antilogy.analyses.rounds import AnsweredRow
from antilogy.core.provenance import Provenance
from antilogy.core.records import Fields
from antilogy.core.replies import ModelInfo
from antilogy.formats.graphs import GraphFormat
from antilogy.formats.tables import Column


@dataclass(frozen=True)
class Result:
    """One question's result as users see it, with every layer applied."""

    model: ModelInfo
    options: Fields
    summary: Fields
    rows: Callable[[], Iterable[AnsweredRow]]
    columns: list[str] | None = None
    """Those of the file that was read."""
    provenance: Provenance = field(default_factory=Provenance)
    question: str | None = None
    """The name of its column, if there are several questions."""
    group_by: Sequence[str] | None = None
    masked: bool = True
    """Whether a report that quotes people masks their personal details."""
    title: str | None = None
    """The job's name, if the user chose it."""

    def group_columns(self) -> list[Column]:
        if not self.group_by:
            return []
        finder = column_finder(
            self.columns, self.provenance, lambda: (row.cells or () for row in self.rows())
        )
        return list({column.name: column for column in map(finder.column, self.group_by)}.values())

    def errors(self) -> Iterator[Fields]:
        return (row.result for row in self.rows() if "error" in row.result)


class Layout(NamedTuple):
    """A table of the input's columns, followed by these."""

    columns: Sequence[str]
    rows: Callable[[Result], Iterable[AnsweredRow]] = lambda result: result.rows()
    """Each row's `result` holds its cells, by the names of the columns."""
    digits: int | None = 4
    has_input: bool = True
    """False for a table whose rows are not the input's. It then has these columns alone."""
    workbook_columns: Callable[[Result], Mapping[str, str]] = lambda result: {}
    """Further cells that a workbook shows, each with its heading."""
    sheets: Mapping[str, "Layout"] = MappingProxyType({})
    """A workbook's further sheets, by title."""


def own_table(columns: Sequence[str], records: Callable[[Result], Iterable[Fields]]) -> Layout:
    """A layout with a row for each of these records, and without the input's columns."""

    def rows(result: Result) -> Iterator[AnsweredRow]:
        return (AnsweredRow(n, None, None, record) for n, record in enumerate(records(result)))

    return Layout(columns, rows, has_input=False)


class Command(NamedTuple):
    name: str
    purpose: str
    arguments: str
    """What the command's help says of them."""
    prints: str = "txt"
    """The format that it prints without --output. It prints `txt` with --output too."""
    layout: str = "rows"
    reading: Mapping[str, Any] = MappingProxyType({})
    """Options that it always sets, and so has no flags for."""
    lists: Mapping[str, str] = MappingProxyType({})
    """Options that are lists of texts, each with its singular: `--claim TEXT`, `--claims FILE`."""
    documents: Sequence[str] = ()
    """Options that are long texts, each given as a document's file."""
    request: Callable[[Sequence[str], Fields], Fields | None] = lambda arguments, options: None
    """A request for the first route, where the arguments are the text itself and not files."""


class Presenter:
    command: Command
    layouts: ClassVar[Mapping[str, Layout]]
    """Its tables, of which `rows` is the default."""
    has_groups = False
    graph_formats: Mapping[str, GraphFormat] = MappingProxyType({})
    """The formats of a single document's reply."""
    describe: Callable[[Result], Iterable[str]] | None = None
    """The overview, as lines for a terminal."""
    report: Callable[[Sequence[Result]], Iterable[str]] | None = None
    """One page of HTML for all the questions, in pieces."""

    def overview(self, result: Result) -> Fields:
        """The summary, with whatever the columns of the file add to it."""
        return result.summary

    def lists(self, result: Result) -> Mapping[str, Iterable[object]]:
        """The fields that follow the overview in the reply."""
        return {"results": (row.result for row in result.rows())}

    def lines(self, result: Result) -> Iterable[Fields]:
        """What JSON Lines gives: the outcome of each row that was sent."""
        return (row.result for row in result.rows())
