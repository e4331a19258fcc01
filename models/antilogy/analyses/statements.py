"""What camps and themes share: their rows are people's statements."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from pydantic import Field, StrictBool

from antilogy.analyses.analysis import Analysis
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
from antilogy.doge.placement import BLANK, Placement, plan_placements
from antilogy.formats.tables import ColumnChoice
from antilogy.runtime.sequences import Plan
from antilogy.store.rows import IndexEntry, StoredRow
from antilogy.text.own_words import own_words

STAND_INS = 200
"""How many rows are tried in place of a quotation, since some may be copies of a barred one."""


class Statement(TextRow):
    """Its text is empty only where it was sent as a blank cell."""

    text: Text = ""

    @staticmethod
    def fields_of(sent: Any) -> Any:
        return {} if sent == BLANK_CELL else {"text": sent}


def place(model: Doge, context: str | None, texts: Iterable[str]) -> Plan[list[Placement]]:
    texts = list(texts)
    asked, *statements = model.tokenizer.encode_all([context or "", *filter(None, texts)])

    def with_blanks(placements: list[Placement]) -> list[Placement]:
        unread = iter(placements)
        return [next(unread) if text else BLANK for text in texts]

    return plan_placements(model, statements, asked).then(with_blanks)


class StatementsAnalysis(Analysis[Options]):
    rows_field = "statements"

    def read(self, files: Files, reading: ColumnChoice) -> list[QuestionRows]:
        return [rows.sent_as(lambda text: text or BLANK_CELL) for rows in files.texts(reading)]


class StatementCorrection(Correction):
    camp: CampName | None = None
    excluded: StrictBool = Field(default=False, description="Leave the row out of every count.")
    quote: StrictBool | None = Field(default=None, description="Pin or bar it as a quotation.")


class StatementFilter(RowFilter):
    camp: CampName | None = None
    reason: Reason | None = None


class StatementsReview(Review):
    def group_counts(self, tags: Sequence[str]) -> Iterable[str | int]:
        return ["size", *(camp for camp in CAMPS if f"camp={camp}" in tags)]

    def group_fields(self, counts: Counter[Any]) -> Fields:
        return {"camps": {camp: counts[camp] for camp in CAMPS}}

    def example(self, row: StoredRow, labels: Fields, options: Fields) -> StanceExample:
        if not ("camp" in labels and (text := own_words(self.text(row.sent)))):
            raise InvalidInputError("A model learns only from a text and its camp. Remove teach.")
        return StanceExample(context=options["context"], text=text, camp=labels["camp"])

    def index_entry(self, row: StoredRow) -> IndexEntry:
        """A pin or a bar is a count of its own, so that finding them reads no other row."""
        entry, quote = super().index_entry(row), (row.person or {}).get("quote")
        if quote is None:
            return entry
        name = f"pinned {row.number}" if quote else f"barred {_original(row)}"
        return entry._replace(counts={**entry.counts, name: 1})

    @cached_property
    def pinned(self) -> dict[int, StoredRow]:
        """By number, in order."""
        numbers = self._numbers("pinned")
        return dict(sorted(self.stored.rows(numbers).items())) if numbers else {}

    @cached_property
    def barred(self) -> set[int]:
        """The originals of the barred rows, since a copy would say the same."""
        return self._numbers("barred")

    def may_quote(self, row: StoredRow) -> bool:
        return row.number in self.pinned or _original(row) not in self.barred

    def _numbers(self, kind: str) -> set[int]:
        names = (name.split() for name, count in self.stored.counts.items() if count)
        return {int(words[1]) for words in names if words[0] == kind}


def _original(row: StoredRow) -> int:
    original: int | None = row.model["duplicate_of"]
    return row.number if original is None else original
