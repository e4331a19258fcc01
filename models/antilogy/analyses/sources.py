"""What the analyses of documents share: sources as rows, and the passages that they hold."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BaseModel, Field, StrictInt

from antilogy.analyses.analysis import Analysis
from antilogy.analyses.passages import HEADING_SEPARATOR, Window, labelled, plain, windows
from antilogy.analyses.reading import File, Files, QuestionRows, SentRow, refuse_table_options
from antilogy.analyses.rounds import Answers, InputRow, Options, Round
from antilogy.core.errors import InvalidInputError
from antilogy.core.limits import Limit, enforce
from antilogy.core.records import Fields
from antilogy.core.replies import Passage
from antilogy.core.requests import ItemId, SourceText
from antilogy.core.settings import Settings
from antilogy.core.text import listed
from antilogy.formats.documents import Block, Document
from antilogy.formats.tables import ColumnChoice
from antilogy.runtime.sequences import Plan
from antilogy.text.scripts import word_count

_TELLING_WORDS = 15
_MARKS = Limit("entries", "max_source_characters", "max_job_source_characters")


class SourceRow(InputRow):
    id: ItemId = Field(description="What its passages are cited by.")
    text: SourceText
    pages: Annotated[list[tuple[StrictInt, StrictInt]], _MARKS] = Field(
        default=[], description="`[offset, page]` wherever the page changes."
    )
    blocks: Annotated[list[Block], _MARKS] = Field(
        default=[], description="A file's structure. Without it, `text` is read as Markdown."
    )


def _characters(sources: list[Any]) -> int:
    texts = (source.get("text") if isinstance(source, dict) else None for source in sources)
    return sum(len(text) if isinstance(text, str) else 1 for text in texts)


def _repeated(source: object) -> str:
    return f"has the id {listed([str(source)])} twice; give each source its own"


def _distinct(sources: list[SourceRow]) -> list[SourceRow]:
    seen = set()
    for source in sources:
        if source.id in seen:
            raise ValueError(_repeated(source.id))
        seen.add(source.id)
    return sources


Sources = Annotated[
    list[SourceRow],
    Field(min_length=1, fail_fast=True),
    Limit("characters in all", "max_source_characters", measure=_characters),
    AfterValidator(_distinct),
]


class SourceReading(ColumnChoice):
    """In a table, each filled cell of the chosen columns is a source."""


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

    @property
    def position(self) -> tuple[int, int]:
        return self.source, self.window.end

    @property
    def heading(self) -> str:
        """The innermost two. More would drown a short passage."""
        return ", ".join(self.window.section.split(HEADING_SEPARATOR)[-2:])

    @property
    def reading(self) -> str:
        """What the models read."""
        return labelled(self.heading, labelled(self.window.lead_in, plain(self.text)))

    @property
    def gist(self) -> str:
        """What the encoder reads. A long passage says by itself what it is about."""
        return plain(self.text) if word_count(self.text) >= _TELLING_WORDS else self.reading

    @property
    def is_label(self) -> bool:
        """A word or two without a figure, such as the cell that names a row."""
        return word_count(self.text) < 3 and all(map(str.isalpha, self.text.split()))

    @property
    def last_sentence(self) -> "Place":
        return self._replace(window=self.window._replace(start=self.window.last))

    def overlaps(self, other: "Place") -> bool:
        ours, theirs = self.window, other.window
        return self.source == other.source and ours.start < theirs.end and theirs.start < ours.end

    def cited(self) -> Passage:
        text, window = self.document.text, self.window
        return Passage(
            source=self.id,
            start=window.start,
            end=window.end,
            text=self.text,
            page=self.document.page_at(window.start),
            section=window.section or None,
            lead_in=window.lead_in or None,
            before=text[window.before : window.start].strip(),
            after=text[window.end : window.after].strip(),
        )


def passages_of(answers: Answers[Any]) -> dict[str, list[Place]]:
    """Each distinct reading, which a model reads only once, with the places where it stands."""
    found: dict[str, list[Place]] = {}
    for number, row, split in answers.results(SPLIT):
        document = Document(text=row.text, page_starts=tuple(sorted(row.pages)))
        for window in split.windows:
            place = Place(number, row.id, document, window)
            found.setdefault(place.reading, []).append(place)
    return found


def gists(answers: Answers[Any]) -> Iterator[str]:
    return (copies[0].gist for copies in passages_of(answers).values())


def _split(model: object, options: object, rows: list[SourceRow]) -> Plan[list[Split]]:
    """It asks no model. The next round can then spread one long source over many workers."""
    return Plan([], lambda _: [Split(windows=list(windows(row.text, row.blocks))) for row in rows])


SPLIT = Round(SourceRow, Split, _split)


def searched(answers: Answers[Any]) -> list[Fields]:
    """Each source's `id`, with its count of `passages` or its `error`."""
    rows = answers.rows(SPLIT, lambda _, split: {"passages": len(split.windows)})
    return [row.result for row in rows]


class SourcesAnalysis(Analysis[Options]):
    """It is sent sources, its first round is `SPLIT`, and its result's rows are findings."""

    rows_field, reading = "sources", SourceReading

    def read(self, files: Files, reading: SourceReading) -> list[QuestionRows]:
        if all(file.is_document for file in files.files):
            refuse_table_options(reading)
        sources = (row for file in files.files for row in _sources_in(files, file, reading))
        return [QuestionRows(None, ((row, None) for row in sources))]

    def admitted(
        self, entries: Iterable[SentRow], options: Options, settings: Settings
    ) -> Iterator[SentRow]:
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
            structure = {"pages": document.page_starts, "blocks": document.blocks}
            yield {"id": file.name, "text": document.text, **structure}
        return
    columns = files.texts(reading, file)
    for _, entries, column in columns:
        suffix = f", column {column}" if columns[1:] else ""
        for number, (text, _) in enumerate(entries, 1):
            if text.strip():
                yield {"id": f"{file.name}, row {number}{suffix}", "text": text}
