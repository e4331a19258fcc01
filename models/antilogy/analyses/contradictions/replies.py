"""What callers send and get back about their sources' contradictions."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, StrictBool, StrictInt

from antilogy.core.replies import ListReply, Passage, SearchedSource
from antilogy.core.requests import Request, Text

Kind = Literal["change", "fact", "judgement"]


class Comparison(Request):
    context: Text | None = Field(
        default=None, description="What the sources judge, such as: The paper should be accepted."
    )
    top_k: Annotated[StrictInt, Field(ge=1, le=1000)] = Field(
        default=50, description="How many to give at most."
    )
    within: StrictBool = Field(default=False, description="Look inside each source too.")


class Extent(BaseModel):
    start: int = Field(description="In code points of the source, like a passage's.")
    end: int
    text: str


class Difference(BaseModel):
    """Where words were only added or removed, one of the two is empty."""

    x: Extent
    y: Extent


class Contradiction(BaseModel):
    index: int = 0
    x: Passage = Field(description="The one that comes first in the sources.")
    y: Passage
    probability: float
    kind: Kind | str | None = Field(default=None, description="Null in a job of release 0.2.")
    differences: list[Difference] = Field(default=[], description="The words of a `change`.")
    decided_by: str = "model"


class ComparedSource(SearchedSource):
    stance: float | None = Field(
        default=None, description="On the `context`, from -1 (against) to 1, taken as a whole."
    )
    passage: Passage | None = Field(default=None, description="The one that shows it best.")
    unmatched: list[Passage] = Field(
        default=[], description="Of two versions, the first `top_k` sentences that the other lacks."
    )
    unmatched_count: int = Field(default=0, description="How many of those there are in all.")


class ContradictionsReply(ListReply):
    sources: list[ComparedSource] = []
    results: list[Contradiction] = Field(description="Best first. There may be none.")
    omitted: int = Field(default=0, description="How many more were found, beyond `top_k`.")
