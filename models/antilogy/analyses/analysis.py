"""What an analysis declares. Its routes, limits, job, tables and command follow from that."""

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Generic, NamedTuple

from antilogy.analyses.presenting import Presenter
from antilogy.analyses.reading import Files, QuestionRows, SentRow
from antilogy.analyses.review import Review
from antilogy.analyses.rounds import AnsweredRow, Answers, InputRow, Options, Round
from antilogy.core.records import Fields
from antilogy.core.replies import Reply
from antilogy.core.requests import Request
from antilogy.core.settings import Settings
from antilogy.formats.tables import ColumnChoice, TableOptions
from antilogy.runtime.manifest import FamilyName


class Route(NamedTuple):
    path: str
    purpose: str
    request: type[Request]
    """The options and the list of rows. Without that list, the request is itself the one row."""
    reply: type[Reply]
    examples: Mapping[str, Fields] = MappingProxyType({})


class Conclusion(NamedTuple):
    summary: Fields
    """What holds for the rows as a whole. It does not grow with them."""
    rows: Iterable[AnsweredRow]
    """Numbered from 0, and read once."""


class Analysis(Generic[Options]):
    """How a result is computed. Its `presenter` says how it is shown."""

    name: str
    """The `task` of its jobs."""
    family: FamilyName = "doge"
    """The family of the request's model, and the name of the default one."""
    options: type[Options]
    routes: Sequence[Route]
    rounds: Sequence[Round[Any, Any]]
    presenter: Presenter
    review: type[Review] | None = None
    """How people read and correct a job's rows, if they can."""

    rows_field: str
    rows_setting = "max_job_rows"
    reading: type[TableOptions] = ColumnChoice
    """The options that say how to read a file."""

    @property
    def row(self) -> type[InputRow]:
        return self.rounds[0].row

    def read(self, files: Files, reading: Any) -> list[QuestionRows]:
        return files.texts(reading)

    def admitted(
        self, entries: Iterable[SentRow], options: Options, settings: Settings
    ) -> Iterable[SentRow]:
        """A job's rows on their way in. It refuses what is wrong with them as a whole."""
        return entries

    def conclude(self, answers: Answers[Options]) -> Conclusion:
        return Conclusion({}, answers.rows(self.rounds[0], lambda _, result: result.model_dump()))
