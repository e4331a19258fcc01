"""Antilogy from Python. Every name exported here is public, and keeps working in later releases."""

from antilogy.client.client import Client
from antilogy.client.jobs import JobResult
from antilogy.client.reviews import Review
from antilogy.core.errors import AntilogyError
from antilogy.core.records import Job, Progress
from antilogy.core.replies import (
    BatchReply,
    Camp,
    Counterargument,
    CounterargumentsReply,
    DichotomyReply,
    EmbeddingsReply,
    ModelInfo,
    OpposedPair,
    PairResult,
    PlacedStatement,
    PolarizationReply,
    Probabilities,
    Proposition,
    Relation,
    Representative,
    Stances,
    StructureReply,
)

__all__ = [
    "AntilogyError",
    "BatchReply",
    "Camp",
    "Client",
    "Counterargument",
    "CounterargumentsReply",
    "DichotomyReply",
    "EmbeddingsReply",
    "Job",
    "JobResult",
    "ModelInfo",
    "OpposedPair",
    "PairResult",
    "PlacedStatement",
    "PolarizationReply",
    "Probabilities",
    "Progress",
    "Proposition",
    "Relation",
    "Representative",
    "Review",
    "Stances",
    "StructureReply",
]
