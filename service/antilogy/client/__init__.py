"""Antilogy from Python. Every name exported here is public, and keeps working in later releases."""

from antilogy.analyses.contradictions.replies import Contradiction, ContradictionsReply
from antilogy.analyses.counterarguments.replies import Counterargument, CounterargumentsReply
from antilogy.analyses.embeddings.replies import EmbeddingsReply
from antilogy.analyses.evidence.replies import ClaimEvidence, EvidenceReply, Finding
from antilogy.analyses.polarization.replies import (
    Camp,
    OpposedPair,
    PlacedStatement,
    PolarizationReply,
    Representative,
)
from antilogy.analyses.sources import Passage
from antilogy.analyses.themes.schema import Mention, Quote, Theme, ThemedStatement, ThemesReply
from antilogy.client.client import Client
from antilogy.client.jobs import JobResult
from antilogy.client.reviews import Review
from antilogy.core.errors import AntilogyError
from antilogy.core.records import Job, Progress
from antilogy.core.replies import (
    BatchReply,
    DichotomyReply,
    ModelInfo,
    PairResult,
    Probabilities,
    Proposition,
    Relation,
    Stances,
    StructureReply,
)

__all__ = [
    "AntilogyError",
    "BatchReply",
    "Camp",
    "ClaimEvidence",
    "Client",
    "Contradiction",
    "ContradictionsReply",
    "Counterargument",
    "CounterargumentsReply",
    "DichotomyReply",
    "EmbeddingsReply",
    "EvidenceReply",
    "Finding",
    "Job",
    "JobResult",
    "Mention",
    "ModelInfo",
    "OpposedPair",
    "PairResult",
    "Passage",
    "PlacedStatement",
    "PolarizationReply",
    "Probabilities",
    "Progress",
    "Proposition",
    "Quote",
    "Relation",
    "Representative",
    "Review",
    "Stances",
    "StructureReply",
    "Theme",
    "ThemedStatement",
    "ThemesReply",
]
