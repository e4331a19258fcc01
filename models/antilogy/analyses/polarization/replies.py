"""What callers get back about the camps."""

from typing import Any

from pydantic import BaseModel, Field

from antilogy.core.replies import CampName, Pinned, Reason, Reply, Trimmed
from antilogy.core.second_reading import SecondReading


class PlacedStatement(BaseModel):
    index: int
    camp: CampName | str
    stance: float
    confidence: float | None = Field(default=None, description="The probability of its camp.")
    relevance: float | None = Field(
        default=None, description="The probability that it speaks to the context at all."
    )
    reason: Reason | str | None = Field(default=None, description="Why a neutral takes no side.")
    representative: int | None = Field(
        default=None, description="The index of the quotation that it counts towards."
    )
    truncated: bool
    duplicate_of: int | None = Field(description="The first statement with (nearly) this text.")
    model_camp: CampName | str | None = Field(default=None, description="The model's own answer.")
    model_confidence: float | None = None
    decided_by: str = Field(default="model", description="The layer whose answer stands.")


class Representative(BaseModel):
    index: int
    text: str = Field(description="The writer's own words.")
    count: int = Field(description="How many statements it stands for.")
    reason: Reason | str | None = Field(default=None, description="Why a neutral takes no side.")
    pinned: Pinned = False


class Camp(BaseModel):
    count: int
    representatives: list[Representative]


class OpposedPair(BaseModel):
    x: int
    y: int
    score: float


class CampSummary(BaseModel):
    camps: dict[CampName, Camp]
    polarization: float = Field(description="From 0, one camp, to 1, two equal and firm camps.")
    addressed: int | None = Field(
        default=None, description="How many statements speak to the context."
    )
    opposed_pairs: list[OpposedPair]
    repeated: list[Representative] = Field(default=[], description="The ten most copied texts.")
    duplicates: int = Field(default=0, description="How many statements repeat an earlier one.")
    shortened: int = Field(default=0, description="How many statements are `truncated`.")
    trimmed: Trimmed = 0
    histogram: list[int] = Field(
        default=[], description="Those that speak to the context, in 11 bins of stance."
    )
    histograms: dict[CampName, list[int]] = Field(default={}, description="The same, by camp.")


class PolarizationReply(Reply, CampSummary):
    statements: list[PlacedStatement]
    second_reader: SecondReading | None = Field(default=None, exclude_if=lambda value: not value)

    def to_pandas(self) -> Any:
        return self._frame_of("statements")
