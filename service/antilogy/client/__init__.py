"""Antilogy from Python. Every name exported here is public, and keeps working in later releases."""

from antilogy.client.client import Client
from antilogy.core.errors import AntilogyError
from antilogy.core.replies import (
    BatchReply,
    DichotomyReply,
    EmbeddingsReply,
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
    "Client",
    "DichotomyReply",
    "EmbeddingsReply",
    "ModelInfo",
    "PairResult",
    "Probabilities",
    "Proposition",
    "Relation",
    "Stances",
    "StructureReply",
]
