"""What callers get back about their sources' contradictions."""

from pydantic import BaseModel, Field

from antilogy.analyses.sources import Passage
from antilogy.core.replies import ListReply


class Contradiction(BaseModel):
    x: Passage = Field(description="The one that comes first in the sources.")
    y: Passage
    probability: float


class ContradictionsReply(ListReply):
    results: list[Contradiction] = Field(description="Best first. There may be none.")
