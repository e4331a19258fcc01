"""What was read from users' files and what was left out, for a result to state."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal

from pydantic import BaseModel, Field, computed_field

from antilogy.core.text import listed, storable

SkipReason = Literal["title", "label", "blank", "total", "hidden", "where"]

MOST_NUMBERED = 5

_LEFT_OUT = "Left out: "
_WORDING: dict[SkipReason, str] = {
    "title": "above the header",
    "label": "of labels under the header",
    "blank": "with no cells filled",
    "total": "of totals",
    "hidden": "hidden in the sheet",
    "where": "left out by --where",
}


class SkippedRows(BaseModel):
    reason: SkipReason
    count: int = 0
    first: list[int] = Field(default=[], description="The numbers of the first few, from 1.")

    def add(self, numbers: Sequence[int]) -> None:
        self.count += len(numbers)
        self.first += numbers[: MOST_NUMBERED - len(self.first)]

    def describe(self) -> str:
        numbers = ", ".join(map(str, self.first)) + (", …" if self.count > len(self.first) else "")
        noun = "row" if self.count == 1 else "rows"
        return f"{self.count:,} {noun} {_WORDING[self.reason]} ({noun} {numbers})"


class TableSummary(BaseModel):
    file: str
    sheet: str | None = Field(description="In JSON, the key of the list of rows.")
    encoding: str | None = Field(description="Null for a workbook.")
    header_row: int | None
    columns: list[str] = Field(description="The ones that were analysed.")
    rows: int = Field(description="How many were read, without the skipped ones.")
    skipped: list[SkippedRows]
    aliases: list[str] = Field(
        default=[], description="The export's own code for each of its columns, such as Q1."
    )

    @computed_field(description="All of that, in words.")  # type: ignore[prop-decorator]
    @property
    def description(self) -> str:
        place = self.file
        if self.sheet is not None:
            place += f", sheet {self.sheet!r}"
        if self.encoding and not self.encoding.startswith(("utf", "ascii")):
            place += f" (as {self.encoding})"
        if self.columns:
            place += f", {'column' if len(self.columns) == 1 else 'columns'} {listed(self.columns)}"
        read = f"Read {self.rows:,} {'row' if self.rows == 1 else 'rows'} from {place}."
        skipped = ", ".join(rows.describe() for rows in self.skipped)
        return f"{read} Skipped {skipped}." if skipped else read


class Provenance(BaseModel):
    """What was read of a job's files."""

    tables: list[TableSummary] = []
    documents: list[str] = []
    questions: list[str] = Field(
        default=[], description="The columns, if several are analysed and each has its own result."
    )
    skipped: list[str] = Field(default=[], description="The files that were not read.")
    warnings: list[str] = Field(default=[], description="Those on skipped files come first.")

    def skip(self, names: Sequence[str], cause: str) -> None:
        """`cause` is a sentence that names the files."""
        earlier = sum(1 for _ in takewhile(lambda text: text.startswith(_LEFT_OUT), self.warnings))
        self.warnings.insert(earlier, storable(_LEFT_OUT + cause))
        self.skipped += map(storable, names)
