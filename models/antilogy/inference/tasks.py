"""The kinds of task. A new endpoint adds one here, and touches neither worker nor queue."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from antilogy.core.replies import (
    BatchReply,
    CounterargumentsReply,
    DichotomyReply,
    EmbeddingsReply,
    PolarizationReply,
    Reply,
    StructureReply,
)
from antilogy.core.requests import (
    BatchRequest,
    CounterargumentsRequest,
    DichotomyRequest,
    EmbeddingsRequest,
    PolarizationRequest,
    Request,
    StructureRequest,
)
from antilogy.doge.analyses import plan_counterarguments, plan_placement, plan_polarization
from antilogy.doge.model import Doge
from antilogy.doge.placement import PlacementReply
from antilogy.ecase.model import Ecase
from antilogy.runtime.manifest import Method
from antilogy.runtime.sequences import Plan

R = TypeVar("R", bound=Reply)


@dataclass(frozen=True)
class Kind(Generic[R]):
    name: str
    """Also its route."""
    method: Method
    request: type[Request]
    reply: type[R]
    plan: Callable[[Any, Any], Plan[R]]
    """Takes the method's model and a request."""


DICHOTOMY = Kind("dichotomy", "doge", DichotomyRequest, DichotomyReply, Doge.plan_dichotomy)
BATCH = Kind("dichotomy/batch", "doge", BatchRequest, BatchReply, Doge.plan_batch)
EMBEDDINGS = Kind("embeddings", "doge", EmbeddingsRequest, EmbeddingsReply, Doge.plan_embeddings)
STRUCTURE = Kind(
    "argument-structure", "ecase", StructureRequest, StructureReply, Ecase.plan_structure
)
COUNTERARGUMENTS = Kind(
    "counterarguments",
    "doge",
    CounterargumentsRequest,
    CounterargumentsReply,
    plan_counterarguments,
)
POLARIZATION = Kind(
    "polarization", "doge", PolarizationRequest, PolarizationReply, plan_polarization
)
PLACEMENT = Kind("placement", "doge", PolarizationRequest, PlacementReply, plan_placement)
"""A chunk of a polarization job. It has no route."""

_ALL: list[Kind[Any]] = [
    DICHOTOMY,
    BATCH,
    EMBEDDINGS,
    STRUCTURE,
    COUNTERARGUMENTS,
    POLARIZATION,
    PLACEMENT,
]
KINDS = {kind.name: kind for kind in _ALL}
