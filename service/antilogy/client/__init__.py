"""Antilogy from Python. Every name exported here is public, and keeps working in later releases."""

from antilogy.analyses.contradictions.replies import (
    ComparedSource,
    Contradiction,
    ContradictionsReply,
    Difference,
)
from antilogy.analyses.counterarguments.replies import Counterargument, CounterargumentsReply
from antilogy.analyses.embeddings.replies import EmbeddingsReply
from antilogy.analyses.evidence.replies import ClaimEvidence, EvidenceReply, Finding, RelatedPassage
from antilogy.analyses.polarization.replies import (
    Camp,
    OpposedPair,
    PlacedStatement,
    PolarizationReply,
    Representative,
)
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
    Passage,
    Probabilities,
    Proposition,
    Relation,
    SearchedSource,
    Stances,
    StructureReply,
)
from antilogy.core.second_reading import SecondReading

__all__ = [
    "AntilogyError",
    "BatchReply",
    "Camp",
    "ClaimEvidence",
    "Client",
    "ComparedSource",
    "Contradiction",
    "ContradictionsReply",
    "Counterargument",
    "CounterargumentsReply",
    "DichotomyReply",
    "Difference",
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
    "RelatedPassage",
    "Relation",
    "Representative",
    "Review",
    "SearchedSource",
    "SecondReading",
    "Stances",
    "StructureReply",
    "Theme",
    "ThemedStatement",
    "ThemesReply",
]
