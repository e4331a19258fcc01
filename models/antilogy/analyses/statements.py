"""What camps and themes share: their rows are people's statements."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import Field, StrictBool

from antilogy.analyses.analysis import Analysis
from antilogy.analyses.presenting import Presenter, Result
from antilogy.analyses.reading import Files, QuestionRows
from antilogy.analyses.review import Review
from antilogy.analyses.rounds import Options, TextRow
from antilogy.core.errors import InvalidInputError
from antilogy.core.labels import StanceExample
from antilogy.core.records import Fields
from antilogy.core.replies import CAMPS, CampName, Reason
from antilogy.core.requests import BLANK_CELL, Text
from antilogy.core.review import Correction, RowFilter
from antilogy.doge.model import Doge
from antilogy.doge.placement import BLANK, Placement, plan_placement
from antilogy.formats.tables import ColumnChoice
from antilogy.runtime.sequences import Plan, together
from antilogy.store.rows import StoredRow


class Statement(TextRow):
    """Its text is empty only where it was sent as a blank cell."""

    text: Text = ""

    @staticmethod
    def fields_of(sent: Any) -> Any:
        return {} if sent == BLANK_CELL else {"text": sent}


def place(model: Doge, context: str | None, texts: Iterable[str]) -> Plan[list[Placement]]:
    encode, blank = model.tokenizer.encode, Plan([], lambda _: BLANK)
    tokens = encode(context or "")
    return together(plan_placement(model, encode(t), tokens) if t else blank for t in texts)


class StatementsAnalysis(Analysis[Options]):
    rows_field = "statements"

    def read(self, files: Files, reading: ColumnChoice) -> list[QuestionRows]:
        return [rows.sent_as(lambda text: text or BLANK_CELL) for rows in files.texts(reading)]


class StatementsPresenter(Presenter):
    has_groups = True

    def lists(self, result: Result) -> Mapping[str, Iterable[object]]:
        return {"statements": (row.result for row in result.rows())}


class StatementCorrection(Correction):
    camp: CampName | None = None
    excluded: StrictBool = Field(default=False, description="Leave the row out of every count.")
    quote: StrictBool | None = Field(default=None, description="Pin or bar it as a quotation.")


class StatementFilter(RowFilter):
    camp: CampName | None = None
    reason: Reason | None = None


class StatementsReview(Review):
    def group_fields(self, tags: Counter[str]) -> Fields:
        return {"camps": {camp: tags[f"camp={camp}"] for camp in CAMPS}}

    def example(self, row: StoredRow, labels: Fields, options: Fields) -> StanceExample:
        if not ("camp" in labels and (text := self.text(row.sent))):
            raise InvalidInputError("A model learns only from a text and its camp. Remove teach.")
        return StanceExample(context=options["context"], text=text, camp=labels["camp"])
