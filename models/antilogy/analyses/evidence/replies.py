"""What callers get back about their claims."""

from typing import Literal

from pydantic import BaseModel, Field

from antilogy.core.replies import ListReply, Passage, SearchedSource

ClaimVerdict = Literal["supported", "contradicted", "disputed", "unsettled", "not_addressed"]
SIDES = ("supporting", "contradicting", "related")


class _Numbered(Passage):
    id: int = Field(default=0, description="Its number among its claim's passages, for a review.")


class Finding(_Numbered):
    probability: float
    together: bool = Field(
        default=False, description="It counts only together with the others that are so marked."
    )


class RelatedPassage(_Numbered):
    stance: float = Field(description="Which way it leans, from -1 (against the claim) to 1.")


class ClaimEvidence(BaseModel):
    index: int = 0
    claim: str
    start: int | None = Field(default=None, description="In code points of the draft.")
    end: int | None = None
    read_as: str | None = Field(
        default=None, description="What was checked, where a draft's claim cannot stand alone."
    )
    verdict: ClaimVerdict | str = Field(description="It describes the sources, not the truth.")
    model_verdict: ClaimVerdict | str | None = None
    decided_by: str = "model"
    supporting: list[Finding] = Field(description="Best first.")
    contradicting: list[Finding] = Field(description="Best first.")
    related: list[RelatedPassage] = Field(
        default=[], description="They bear on it without settling it. Nearest first."
    )


class EvidenceReply(ListReply):
    results: list[ClaimEvidence] = Field(description="One for each claim, in order.")
    sources: list[SearchedSource] = []


def verdict_of(supporting: object, contradicting: object, related: object) -> ClaimVerdict:
    """From whether there are any passages of each kind."""
    if supporting:
        return "disputed" if contradicting else "supported"
    if contradicting:
        return "contradicted"
    return "unsettled" if related else "not_addressed"
