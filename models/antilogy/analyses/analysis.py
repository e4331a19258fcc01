"""What an analysis declares. Its routes, limits, job, tables and command follow from that."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple, TypeVar

from pydantic import BaseModel

from antilogy.analyses.reading import Entry, Files, Rows, column_finder
from antilogy.analyses.review import Review
from antilogy.core.provenance import Provenance
from antilogy.core.replies import ModelInfo, Reply
from antilogy.core.requests import InContext, Request, Strict, Text
from antilogy.core.settings import Settings
from antilogy.core.text import storable
from antilogy.formats.graphs import GraphFormat
from antilogy.formats.tables import Cell, Column, ColumnChoice, TableOptions
from antilogy.runtime.manifest import FamilyName
from antilogy.runtime.sequences import Plan

Fields = dict[str, Any]
M = TypeVar("M", bound=BaseModel)


class Row(Strict):
    """One unit of input. In a job, a bad one gets an error of its own."""

    columns: ClassVar[Sequence[str]] = ("id",)
    """The fields that a table shows of a row that did not come from a file."""

    @staticmethod
    def fields_of(sent: Any) -> Any:
        return sent

    @staticmethod
    def label(sent: Any, number: int) -> Fields:
        """What identifies its result, even where the row is not valid."""
        found = sent.get("id") if isinstance(sent, dict) else None
        is_valid = isinstance(found, str | int)
        return {"id": storable(found) if isinstance(found, str) else found if is_valid else None}


class TextRow(Row):
    """It is sent as a bare string."""

    columns = ("text",)
    text: Text

    @staticmethod
    def fields_of(sent: Any) -> Any:
        return {"text": sent}

    @staticmethod
    def label(sent: Any, number: int) -> Fields:
        return {"index": number}


class Answered(NamedTuple):
    number: int
    row: Any
    """As it was sent."""
    cells: Sequence[Cell] | None
    """The whole row of the file that it came from."""
    result: Fields
    """It holds only `error` if the row failed, and is empty if the plan gave None."""


@dataclass(frozen=True)
class Answers:
    """What the finished rounds have given. A job's are streamed anew on each call."""

    options: Any
    of_round: Callable[[int], Iterable[Answered]]

    def results(self, kind: type[M], round: int = 0) -> Iterator[tuple[int, Any, M]]:
        """The number, the row and the result of each row that has one."""
        for number, row, _, result in self.of_round(round):
            if result.keys() - {"error", "warnings"}:
                yield number, row, kind.model_validate(result)


class Round(NamedTuple):
    """One question to one model. In a job, its rows are cut into chunks for any worker to take."""

    plan: Callable[[Any, Any, list[Any]], Plan[Sequence[BaseModel | None]]]
    """From the model, the options and some rows, to a result for each of those rows."""
    rows: Callable[[Answers], Iterable[Any]] | None = None
    """A later round makes its rows, as JSON values, from the answers so far."""
    model: str | None = None
    """A name in the registry. Default: the request's model."""


class Route(NamedTuple):
    path: str
    purpose: str
    request: type[Request]
    """The options and the list of rows. Without that list, the request is itself the one row."""
    reply: type[Reply]
    examples: Mapping[str, Fields] = MappingProxyType({})


@dataclass(frozen=True)
class Finished:
    """The result for one question as users see it, ready to be exported."""

    model: ModelInfo
    options: Fields
    summary: Fields
    rows: Callable[[], Iterable[Answered]]
    columns: list[str] | None = None
    """Those of the file that was read."""
    provenance: Provenance = field(default_factory=Provenance, kw_only=True)
    question: str | None = field(default=None, kw_only=True)
    """The name of its column, if there are several questions."""
    group_by: str | None = field(default=None, kw_only=True)

    def group_column(self) -> Column | None:
        if not self.group_by:
            return None
        finder = column_finder(
            self.columns, self.provenance, lambda: (each.cells or () for each in self.rows())
        )
        return finder.column(self.group_by)


class Layout(NamedTuple):
    """A table of the input's columns, followed by these."""

    columns: Sequence[str]
    rows: Callable[[Finished], Iterable[Answered]] = lambda finished: finished.rows()
    digits: int | None = 4
    has_input: bool = True
    """False for a table whose rows are not the input's. It then has these columns alone."""


class Command(NamedTuple):
    name: str
    purpose: str
    arguments: str
    """What the command's help says of them."""
    prints: str | None = "csv"
    """The format that it prints without --output. With None, it prints `Analysis.describe`."""
    layout: str = "rows"
    reading: Mapping[str, Any] = MappingProxyType({})
    """Options that it always sets, and so has no flags for."""
    lists: Mapping[str, str] = MappingProxyType({})
    """Options that are lists of texts, each with its singular: `--claim TEXT`, `--claims FILE`."""


class Analysis:
    """The defaults suit one that gives a result for each text of a list, under a context."""

    name: str
    """The `task` of its jobs."""
    family: FamilyName
    """The family of the request's model, and the name of the default one."""
    routes: Sequence[Route]
    command: Command
    layouts: ClassVar[Mapping[str, Layout]]
    """Its tables, of which `rows` is the default."""

    options: type[Request] = InContext
    row: type[Row] = TextRow
    rows_field = "texts"
    rows_setting = "max_job_rows"
    reading: type[TableOptions] = ColumnChoice
    """The options that say how to read a file."""
    private: Sequence[str] = ()
    """Keys of the summary that only `row_results` reads."""
    has_groups = False
    review: Review | None = None
    """How people read and correct a job's rows, if they can."""
    formats: Mapping[str, GraphFormat] = MappingProxyType({})
    """The export formats of a single document's reply."""

    @property
    def rounds(self) -> Sequence[Round]:
        return [Round(self.plan)]

    def plan(self, model: Any, options: Any, rows: list[Any]) -> Plan[Sequence[BaseModel | None]]:
        raise NotImplementedError

    def read(self, files: Files, reading: Any) -> list[Rows]:
        """The rows of each question."""
        return files.texts(reading)

    def admitted(
        self, entries: Iterable[Entry], options: Any, settings: Settings
    ) -> Iterable[Entry]:
        """A job's rows on their way in. It refuses what is wrong with them as a whole."""
        return entries

    def as_stored(self, models: Collection[str]) -> "Analysis":
        """The form that began a job, known by the models that the job pinned for its rounds."""
        return self

    def last_columns(self, finished: Finished) -> int:
        """How many of the columns from `read` a table puts at its very end, after the layout's."""
        return 0

    def from_arguments(self, arguments: Sequence[str], options: Fields) -> Fields | None:
        """A request for its first route, if the command's arguments are the text and not files."""
        return None

    def summarise(self, answers: Answers) -> Fields:
        return {}

    def row_results(self, answers: Answers, summary: Fields) -> Iterable[Fields]:
        """Each row's result as users get it, in order. It may go through round 0 only once."""
        return (each.result for each in answers.of_round(0))

    def overview(self, finished: Finished) -> Fields:
        """The summary, with whatever the columns of the file add to it."""
        return finished.summary

    def lists(self, finished: Finished) -> Mapping[str, Iterable[object]]:
        """The fields that follow the overview in the reply."""
        return {"results": (each.result for each in finished.rows())}

    def cells(self, result: Fields) -> Fields:
        """A row's result, by the names of the layouts' columns."""
        return result

    def describe(self, finished: Finished) -> Iterable[str]:
        """The overview, as lines for a terminal."""
        raise NotImplementedError

    def report(self, questions: Sequence[Finished]) -> Iterable[str]:
        """One page of HTML, in pieces."""
        raise NotImplementedError


def errors_of(finished: Finished) -> Iterator[Fields]:
    return (each.result for each in finished.rows() if "error" in each.result)


def own_table(columns: Sequence[str], results: Callable[[Finished], Iterable[Fields]]) -> Layout:
    """A layout with a row for each of these results, and without the input's columns."""

    def rows(finished: Finished) -> Iterator[Answered]:
        return (Answered(n, None, None, result) for n, result in enumerate(results(finished)))

    return Layout(columns, rows, has_input=False)
