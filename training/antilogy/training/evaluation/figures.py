"""Figures with bootstrap intervals, and the way in which a model is asked for them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from antilogy.analyses.embeddings.replies import EmbeddingsReply
from antilogy.analyses.polarization.replies import PolarizationReply
from antilogy.core.replies import BatchReply, StructureReply
from antilogy.runtime.sequences import Array

T = TypeVar("T")
U = TypeVar("U")

RESAMPLES = 300
_CALLERS = 16
TEXTS_A_REQUEST = 16  # With all the callers at once, a slow server must still meet its deadline.


class Service(Protocol):
    """The part of the client that evaluation uses."""

    def dichotomy_batch(
        self, items: Iterable[Mapping[str, Any]], *, model: str | None = None
    ) -> BatchReply: ...

    def embeddings(
        self, context: str, texts: Iterable[str], *, model: str | None = None
    ) -> EmbeddingsReply: ...

    def polarization(
        self, context: str, statements: Iterable[str], *, model: str | None = None
    ) -> PolarizationReply: ...

    def argument_structure(
        self,
        text: str | None = None,
        *,
        propositions: Iterable[str] | None = None,
        heads: Iterable[int] | None = None,
        model: str | None = None,
    ) -> StructureReply: ...


class Figure(NamedTuple):
    metric: str
    value: float
    low: float
    high: float
    """With `low`, a 95% interval."""


def bootstrap(metric: str, units: Sequence[Array], statistic: Callable[[Array], float]) -> Figure:
    """Each unit is the rows of one context or document, and is resampled whole."""
    rng = np.random.default_rng(0)
    draws = rng.integers(len(units), size=(RESAMPLES, len(units)))
    values = [statistic(np.concatenate([units[index] for index in draw])) for draw in draws]
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return Figure(metric, statistic(np.concatenate(units)), float(low), float(high))


def percentage(rows: Array) -> float:
    return float(100 * rows.mean())


def concurrently(ask: Callable[[T], U], questions: Iterable[T]) -> list[U]:
    """In order. Asking several at once lets the worker batch them."""
    with ThreadPoolExecutor(_CALLERS) as pool:
        return list(pool.map(ask, questions))
