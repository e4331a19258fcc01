"""What callers get back about the candidates."""

from pydantic import BaseModel, Field

from antilogy.core.replies import ListReply


class Counterargument(BaseModel):
    index: int = Field(description="Its place among the candidates.")
    id: str | int | None = Field(default=None, description="Its entry in `ids`, if they were sent.")
    text: str
    score: float
    probability: float = Field(description="That it opposes the statement.")
    strength: float = Field(description="What ranks it: that, and answering the same point.")
    truncated: bool


class CounterargumentsReply(ListReply):
    results: list[Counterargument] = Field(description="Best first. Empty if nothing opposes.")
    verified: int | None = Field(
        default=None, description="How many distinct candidates, the nearest, the model read."
    )
