"""What callers get back about their claims."""

from typing import Literal

from pydantic import BaseModel, Field

from antilogy.analyses.sources import Passage
from antilogy.core.replies import ListReply

ClaimVerdict = Literal["supported", "contradicted", "disputed", "not_addressed"]


class Finding(Passage):
    probability: float


class ClaimEvidence(BaseModel):
    claim: str
    verdict: ClaimVerdict | str = Field(description="It describes the sources, not the truth.")
    supporting: list[Finding] = Field(description="Best first.")
    contradicting: list[Finding] = Field(description="Best first.")


class EvidenceReply(ListReply):
    results: list[ClaimEvidence] = Field(description="One for each claim, in order.")
