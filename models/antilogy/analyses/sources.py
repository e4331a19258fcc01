"""What the analyses of documents share: sources as rows, and the passages that they hold."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BaseModel, Field, StrictInt

from antilogy.analyses.analysis import Analysis
from antilogy.analyses.passages import Window, windows
from antilogy.analyses.presenting import Presenter, Result
from antilogy.analyses.reading import Entry, File, Files, QuestionRows, refuse_table_options
from antilogy.analyses.rounds import AnsweredRow, Answers, InputRow, Options, Round
from antilogy.core.errors import InvalidInputError
from antilogy.core.limits import Limit, enforce
from antilogy.core.records import Fields
from antilogy.core.requests import ItemId, SourceText
from antilogy.core.settings import Settings
from antilogy.core.text import listed, storable
from antilogy.formats.documents import Document
from antilogy.formats.tables import ColumnChoice
from antilogy.runtime.sequences import Plan

PASSAGE_COLUMNS = ("text", "source", "page", "start", "end", "before", "after")


class SourceRow(InputRow):
    id: ItemId = Field(description="What its passages are cited by.")
    text: SourceText
    pages: list[tuple[StrictInt, StrictInt]] = Field(
        default=[], description="`[offset, page]` wherever the page changes."
    )


def _characters(sources: list[Any]) -> int:
    texts = (each.get("text") if isinstance(each, dict) else None for each in sources)
    return sum(len(text) if isinstance(text, str) else 1 for text in texts)


def _repeated(source: object) -> str:
    return f"has the id {listed([str(source)])} twice; give each source its own"


def _distinct(sources: list[SourceRow]) -> list[SourceRow]:
    seen = set()
    for each in sources:
        if each.id in seen:
            raise ValueError(_repeated(each.id))
        seen.add(each.id)
    return sources


Sources = Annotated[
    list[SourceRow],
    Field(min_length=1, fail_fast=True),
    Limit("characters in all", "max_source_characters", measure=_characters),
    AfterValidator(_distinct),
]


class SourceReading(ColumnChoice):
    """In a table, each filled cell of the chosen columns is a source."""


class Passage(BaseModel):
    """One sentence, or up to three where it cannot stand alone."""

    source: str | int = Field(description="Its source's id.")
    start: int = Field(description="In code points of the source as sent.")
    end: int
    text: str
    page: int | None = Field(default=None, description="In a PDF, counted from 1.")
    before: str = Field(default="", description="The sentence before it.")
    after: str = Field(default="", description="The sentence after it.")


class Split(BaseModel):
    windows: list[Window]


class Place(NamedTuple):
    """A passage, which shares its source's text and so costs little to hold."""

    source: int
    """Its source's place among those sent."""
    id: str | int
    document: Document
    window: Window

    @property
    def text(self) -> str:
        return self.document.text[self.window.start : self.window.end]

    def overlaps(self, other: "Place") -> bool:
        ours, theirs = self.window, other.window
        return self.source == other.source and ours.start < theirs.end and theirs.start < ours.end

    def cited(self) -> Passage:
        text, (before, start, end, after) = self.document.text, self.window
        return Passage(
            source=self.id,
            start=start,
            end=end,
            text=self.text,
            page=self.document.page_at(start),
            before=text[before:start].strip(),
            after=text[end:after].strip(),
        )


def passages_of(answers: Answers[Any]) -> dict[str, list[Place]]:
    """Each distinct text, which is read only once, with the places where it stands."""
    found: dict[str, list[Place]] = {}
    for number, row, split in answers.results(SPLIT):
        document = Document(text=row.text, page_starts=tuple(sorted(row.pages)))
        for window in split.windows:
            place = Place(number, row.id, document, window)
            found.setdefault(place.text, []).append(place)
    return found


def _split(model: object, options: object, rows: list[SourceRow]) -> Plan[list[Split]]:
    """It asks no model. The next round can then spread one long source over many workers."""
    return Plan([], lambda _: [Split(windows=list(windows(row.text))) for row in rows])


SPLIT = Round(SourceRow, Split, _split)


def source_rows(answers: Answers[Any]) -> Iterator[AnsweredRow]:
    return answers.rows(SPLIT, lambda _, split: {"passages": len(split.windows)})


class SourcesPresenter(Presenter):
    def lists(self, result: Result) -> Mapping[str, Iterable[object]]:
        return {"errors": result.errors()}


class SourcesAnalysis(Analysis[Options]):
    """Its rows are sources, its first round is `SPLIT`, and its summary holds its `results`."""

    rows_field, reading = "sources", SourceReading

    def read(self, files: Files, reading: SourceReading) -> list[QuestionRows]:
        if all(file.is_document for file in files.files):
            refuse_table_options(reading)
        sources = (each for file in files.files for each in _sources_in(files, file, reading))
        return [QuestionRows(None, ((each, None) for each in sources))]

    def admitted(
        self, entries: Iterable[Entry], options: Options, settings: Settings
    ) -> Iterator[Entry]:
        characters, ids = 0, {None}
        for sent, cells in entries:
            characters += _characters([sent])
            enforce(
                settings, "max_job_source_characters", "sources", characters, "characters or more"
            )
            if (source := SourceRow.label(sent, 0)["id"]) is not None and source in ids:
                raise InvalidInputError(f"sources {_repeated(source)}.")
            ids.add(source)
            yield sent, cells


def _sources_in(files: Files, file: File, reading: SourceReading) -> Iterator[Fields]:
    if file.is_document:
        for _, document in files.documents([file], reading.encoding):
            yield {"id": file.name, "text": document.text, "pages": document.page_starts}
        return
    columns = files.texts(reading, file)
    for _, entries, column in columns:
        suffix = f", column {column}" if columns[1:] else ""
        for number, (text, _) in enumerate(entries, 1):
            if text.strip():
                yield {"id": f"{file.name}, row {number}{suffix}", "text": text}


def citation(passage: Fields) -> str:
    page = f", page {passage['page']}" if passage["page"] else ""
    return f"{passage['source']}{page}, characters {passage['start']}–{passage['end']}"


def what_was_read(questions: Sequence[Result]) -> Fields:
    """The arguments that a report of sources shares with the others."""
    (result,) = questions
    rows = [row.result for row in result.rows()]
    return {
        "sources": [storable(str(row["id"])) for row in rows if "error" not in row],
        "passages": sum(row.get("passages", 0) for row in rows),
        "failed": sum("error" in row for row in rows),
        "provenance": result.provenance,
        "reply": {"model": result.model, "warnings": result.summary["warnings"]},
    }
