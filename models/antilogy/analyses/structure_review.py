"""A document's graph after a reviewer has changed, added or removed links."""

from typing import Any

from antilogy.analyses.review import Fields, Review, Revision
from antilogy.core.labels import DocumentExample
from antilogy.core.replies import Graph
from antilogy.core.review import Correction, ReviewRow
from antilogy.core.text import joined, storable
from antilogy.core.validation import validated
from antilogy.formats.graphs.correcting import corrected


class GraphRevision(Revision):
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
