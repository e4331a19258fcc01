"""The graph of support and attack in each document."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydantic import BaseModel, Field, StrictInt

from antilogy.analyses.analysis import Analysis, Conclusion, Route
from antilogy.analyses.presenting import Command, Layout, Presenter, Result
from antilogy.analyses.reading import Files, QuestionRows, refuse_table_options
from antilogy.analyses.review import Review
from antilogy.analyses.rounds import AnsweredRow, Answers, InputRow, Round
from antilogy.analyses.samples import PROPOSITIONS
from antilogy.core.errors import InvalidInputError
from antilogy.core.labels import DocumentExample, LabelledRelation
from antilogy.core.records import Fields
from antilogy.core.replies import Graph, Relation, StructureReply
from antilogy.core.requests import Document, ItemId, Request, Strict, Threshold
from antilogy.core.review import MOST_LABELS, Correction
from antilogy.core.text import joined, storable
from antilogy.core.validation import validated
from antilogy.ecase.model import Ecase
from antilogy.ecase.theses import Draft, Joins, OutlineEntry, joined_graph
from antilogy.formats.graphs import FORMATS
from antilogy.formats.graphs.correcting import corrected
from antilogy.formats.reports import graph_report
from antilogy.formats.tables import ColumnChoice
from antilogy.runtime.sequences import Plan, together
from antilogy.store.rows import StoredRow


class StructureRequest(Request, Document):
    """A document, as raw `text` or already split into `propositions`."""


class DocumentRow(Document, InputRow):
    id: ItemId | None = None


class DocumentReading(ColumnChoice):
    threshold: Threshold | None = Field(default=None, description="A link's least probability.")


class _Outline(BaseModel):
    outline: list[OutlineEntry]
    threshold: float | None


def _read_sections(model: Ecase, options: Request, rows: list[DocumentRow]) -> Plan[list[Draft]]:
    return together(map(model.plan_structure, rows))


def _outlines(answers: Answers[Request]) -> Iterator[_Outline]:
    for _, row, draft in answers.results(_SECTIONS):
        if draft.outline:
            yield _Outline(outline=draft.outline, threshold=row.threshold)


def _read_outlines(model: Ecase, options: Request, rows: list[_Outline]) -> Plan[list[Joins]]:
    return together(model.plan_joins(row.outline, row.threshold) for row in rows)


_SECTIONS = Round(DocumentRow, Draft, _read_sections)
_OUTLINES = Round(_Outline, Joins, _read_outlines, "join", _outlines)


class GraphCorrection(Correction):
    relations: list[LabelledRelation] | None = Field(default=None, max_length=MOST_LABELS)
    theses: list[StrictInt] | None = Field(
        default=None, max_length=MOST_LABELS, description="In place of the model's. Empty for none."
    )


class _Links(Strict):
    relations: list[Relation]
    theses: list[StrictInt]


class Rereading(Strict):
    """What /argument-structure gave for a job's documents at another threshold."""

    threshold: Threshold
    graphs: dict[int, _Links] = Field(description="By the index of their rows.")

    def applied(self, row: StoredRow) -> StoredRow:
        if not (links := self.graphs.get(row.number)):
            return row
        if "propositions" not in row.model:
            raise InvalidInputError(f"The row {row.number} has no graph. Remove it from graphs.")
        graph = Graph(
            propositions=row.model["propositions"], threshold=self.threshold, **dict(links)
        )
        return row._replace(model=row.model | corrected(graph, []).model_dump())


class GraphReview(Review):
    """A reviewer changes, adds and removes a document's links, and chooses its theses."""

    correction = GraphCorrection

    @staticmethod
    def text(sent: Any) -> str:
        fields = sent if isinstance(sent, dict) else {}
        text, parts = fields.get("text"), fields.get("propositions")
        if not text and isinstance(parts, list):
            text, _ = joined(list(map(str, parts)))
        return storable(text) if isinstance(text, str) else ""

    @staticmethod
    def model_fields(result: Fields) -> Fields:
        return {"model_relations": result["relations"], "model_theses": result.get("theses", [])}

    def shown(self, row: StoredRow) -> Fields:
        """A graph is large, so the model's stands beside it only where that was changed."""
        shown = super().shown(row)
        return row.model | {"decided_by": "model"} if shown.get("decided_by") == "model" else shown

    def relabelled(self, row: StoredRow, answer: Fields, labels: Fields) -> Fields:
        correction = GraphCorrection(**labels)
        graph = corrected(
            Graph.model_validate(answer), correction.relations or [], correction.theses
        )
        return answer | graph.model_dump()

    def example(self, row: StoredRow, labels: Fields, options: Fields) -> DocumentExample:
        """The model's links from a chosen thesis were mistakes too."""
        theses = labels.get("theses")
        wrong = [
            link | {"type": "none"}
            for link in row.model["relations"]
            if link["source"] in (theses or ())
        ]
        links = {
            (link["source"], link["target"]): link
            for link in (*wrong, *labels.get("relations", ()))
        }
        spans = [{"start": p["start"], "end": p["end"]} for p in row.model["propositions"]]
        fields = {"text": self.text(row.sent), "propositions": spans, "theses": theses}
        return validated(DocumentExample, fields | {"relations": [*links.values()]}, "The example")


def _with_warnings(result: Result) -> Iterator[AnsweredRow]:
    """A lone document's row is the whole result, so it carries the warnings about its file."""
    read = result.provenance
    of_file = read.warnings if len(read.documents) == 1 else []
    for row in result.rows():
        warnings = {"warnings": [*of_file, *row.result.get("warnings", ())]}
        yield row if "error" in row.result else row._replace(result=row.result | warnings)


class GraphPresenter(Presenter):
    command = Command(
        "structure",
        "Find the graph of support and attack in a document, or in many.",
        "Documents, folders, a table, or - for standard input.",
        prints="table.jsonl",
    )
    layouts = {
        "rows": Layout(
            ("propositions", "relations", "note", "theses", "decided_by"), _with_warnings
        )
    }
    graph_formats = FORMATS

    def lines(self, result: Result) -> Iterable[Fields]:
        return (row.result for row in _with_warnings(result))

    def report(self, questions: Sequence[Result]) -> Iterable[str]:
        def documents() -> Iterator[tuple[str, str, StructureReply]]:
            for result in questions:
                prefix = f"{result.question}: " if result.question else ""
                for row in (row for row in result.rows() if "error" not in row.result):
                    name = prefix + document_name(row.result["id"], row.number)
                    yield name, text_of(row.sent), StructureReply(model=result.model, **row.result)

        return graph_report(documents, questions[0].provenance)


class Structure(Analysis[Request]):
    name, family = "argument-structure", "ecase"
    options, rows_field, reading = Request, "items", DocumentReading
    rounds = (_SECTIONS, _OUTLINES)
    presenter, review = GraphPresenter(), GraphReview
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

    def conclude(self, answers: Answers[Request]) -> Conclusion:
        joins = (found for *_, found in answers.results(_OUTLINES))

        def graph(number: int, draft: Draft) -> Fields:
            whole = joined_graph(draft, next(joins)) if draft.outline else draft
            return whole.model_dump(exclude={"outline"})

        return Conclusion({}, answers.rows(_SECTIONS, graph))

    def read(self, files: Files, reading: DocumentReading) -> list[QuestionRows]:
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
        return [QuestionRows(columns, entries)]


def text_of(row: Fields) -> str:
    """The document that a graph's formats write beside its reply."""
    return row.get("text") or joined(row["propositions"])[0]


def document_name(id: object, number: int) -> str:
    return storable(str(id or f"row-{number + 1}"))
