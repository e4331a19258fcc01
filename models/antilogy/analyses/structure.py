"""The graph of support and attack in each document."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydantic import BaseModel, Field

from antilogy.analyses.analysis import (
    Analysis,
    Answers,
    Command,
    Fields,
    Finished,
    Layout,
    Round,
    Route,
    Row,
)
from antilogy.analyses.reading import Files, Rows, refuse_table_options
from antilogy.analyses.review import Review, Revision
from antilogy.analyses.samples import PROPOSITIONS
from antilogy.core.labels import DocumentExample
from antilogy.core.replies import Graph, StructureReply
from antilogy.core.requests import Document, ItemId, Request, Threshold
from antilogy.core.review import Correction, ReviewRow
from antilogy.core.text import joined, storable
from antilogy.core.validation import validated
from antilogy.ecase.model import Ecase
from antilogy.ecase.theses import Draft, Joins, OutlineEntry, joined_graph
from antilogy.formats.graphs import FORMATS
from antilogy.formats.graphs.correcting import corrected
from antilogy.formats.reports import graph_report
from antilogy.formats.tables import ColumnChoice
from antilogy.runtime.sequences import Plan, together


class StructureRequest(Request, Document):
    """A document, as raw `text` or already split into `propositions`."""


class DocumentRow(Document, Row):
    id: ItemId | None = None


class DocumentReading(ColumnChoice):
    threshold: Threshold | None = Field(default=None, description="A link's least probability.")


class _Outline(BaseModel):
    outline: list[OutlineEntry]
    threshold: float | None


def _read_sections(model: Ecase, options: Request, rows: list[DocumentRow]) -> Plan[list[Draft]]:
    return together(map(model.plan_structure, rows))


def _outlines(answers: Answers) -> Iterator[Fields]:
    for _, row, _, result in answers.of_round(0):
        if result.get("outline"):
            yield {"outline": result["outline"], "threshold": row.get("threshold")}


def _read_outlines(model: Ecase, options: Request, rows: list[Fields]) -> Plan[list[Joins]]:
    outlines = map(_Outline.model_validate, rows)
    return together(model.plan_joins(each.outline, each.threshold) for each in outlines)


class GraphRevision(Revision):
    """A document's graph after a reviewer has changed, added or removed links."""

    def result(self, row: ReviewRow) -> Fields:
        return row.result | (_graph(row, row.correction).model_dump() if row.correction else {})


class GraphReview(Review):
    labels = ("relations",)
    revision = GraphRevision

    def text(self, sent: Any) -> str:
        fields = sent if isinstance(sent, dict) else {}
        text, parts = fields.get("text"), fields.get("propositions")
        if not text and isinstance(parts, list):
            text, _ = joined(list(map(str, parts)))
        return storable(text) if isinstance(text, str) else ""

    def models_own(self, result: Fields) -> Fields:
        return {"model_relations": result["relations"], "model_theses": result.get("theses", [])}

    def check(self, row: ReviewRow, correction: Correction, summary: Fields) -> None:
        _graph(row, correction)

    def example(self, row: ReviewRow, correction: Correction, options: Fields) -> DocumentExample:
        spans = [
            {key: each[key] for key in ("start", "end")} for each in row.result["propositions"]
        ]
        fields = {"text": row.text, "propositions": spans, "relations": correction.relations}
        return validated(DocumentExample, fields, "The example")


def _graph(row: ReviewRow, correction: Correction) -> Graph:
    return corrected(Graph.model_validate(row.result), correction.relations or [])


class Structure(Analysis):
    name, family = "argument-structure", "ecase"
    options, row, rows_field, reading = Request, DocumentRow, "items", DocumentReading
    routes = (
        Route(
            "argument-structure",
            "Which propositions of a document support or attack which?",
            StructureRequest,
            StructureReply,
            {
                "raw_text": {"text": " ".join(PROPOSITIONS)},
                "given_propositions": {"propositions": PROPOSITIONS},
                "given_heads": {"propositions": PROPOSITIONS, "heads": [0]},
            },
        ),
    )
    command = Command(
        "structure",
        "Find the graph of support and attack in a document, or in many.",
        "Documents, folders, a table, or - for standard input.",
        prints="table.jsonl",
    )
    layouts = {"rows": Layout(("propositions", "relations", "note"))}
    formats = FORMATS
    rounds = (Round(_read_sections), Round(_read_outlines, _outlines))
    review = GraphReview()

    def row_results(self, answers: Answers, summary: Fields) -> Iterator[Fields]:
        second = answers.results(Joins, round=1)
        for each in answers.of_round(0):
            result = dict(each.result)
            if result.pop("outline", None):
                _, _, joins = next(second)
                result |= joined_graph(Graph.model_validate(result), joins).model_dump()
            yield result

    def read(self, files: Files, reading: DocumentReading) -> list[Rows]:
        shared = {"threshold": reading.threshold}
        if files.only and not files.only.is_document:
            questions = files.texts(reading)
            return [rows.sent_as(lambda text: shared | {"text": text}) for rows in questions]
        refuse_table_options(reading)
        columns = ["file", "text"] if files.only else ["file"]
        documents = files.documents(files.files, reading.encoding)
        named = ((file.in_folder or file.name, document.text) for file, document in documents)
        entries = (
            ({"id": name, "text": text, **shared}, [storable(name), text][: len(columns)])
            for name, text in named
        )
        return [Rows(columns, entries)]

    def report(self, questions: Sequence[Finished]) -> Iterable[str]:
        def documents() -> Iterator[tuple[str, str, StructureReply]]:
            for each in questions:
                for name, text, reply in documents_of(each):
                    yield f"{each.question}: {name}" if each.question else name, text, reply

        return graph_report(documents, questions[0].provenance)


def text_of(row: Fields) -> str:
    """The document that a graph's formats write beside its reply."""
    return row.get("text") or joined(row["propositions"])[0]


def documents_of(finished: Finished) -> Iterator[tuple[str, str, StructureReply]]:
    """The name, the text and the reply of each row that has one."""
    for number, row, _, result in finished.rows():
        if "error" not in result:
            name = storable(str(row.get("id") or f"row-{number + 1}"))
            yield name, text_of(row), StructureReply(model=finished.model, **result)
