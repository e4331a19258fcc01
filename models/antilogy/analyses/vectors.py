"""The round in which the sentence encoder reads texts, and the search among its vectors."""

import base64
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from pydantic import BaseModel

from antilogy.analyses.rounds import Answers, Round
from antilogy.core.batching import batches
from antilogy.encoder.model import Encoder
from antilogy.runtime.numerics import unit
from antilogy.runtime.sequences import Array, Plan

ENCODER = "encoder"
_COSINES_AT_ONCE, _VECTORS_AT_ONCE = 2**23, 64


class Encoded(BaseModel):
    vector: str
    """`quantised`, in base64."""


def encoding(texts: Callable[[Answers[Any]], Iterable[str]]) -> Round[str, Encoded]:
    return Round(str, Encoded, _plan, "encode", texts, ENCODER)


def _plan(model: Encoder, options: object, texts: list[str]) -> Plan[list[Encoded]]:
    def encoded(vectors: Array) -> list[Encoded]:
        return [Encoded(vector=base64.b64encode(row.data).decode()) for row in _integers(vectors)]

    return model.plan_vectors(texts).then(encoded)


def quantised(vector: Array) -> bytes:
    """One byte a dimension. That moves a cosine by about a thousandth."""
    return _integers(vector).tobytes()


def _integers(vectors: Array) -> Array:
    largest = np.abs(vectors).max(-1, keepdims=True, initial=1e-9)
    integers: Array = np.rint(127 * vectors / largest).astype(np.int8)
    return integers


def dequantised(vector: bytes) -> Array:
    return unit(np.frombuffer(vector, np.int8).astype(np.float32))


def dequantised_rows(vectors: Sequence[bytes | None], width: int) -> Array:
    """(vectors, width), with zeros for any that is missing."""
    joined = b"".join(vector or bytes(width) for vector in vectors)
    return unit(np.frombuffer(joined, np.int8).reshape(len(vectors), width).astype(np.float32))


def vectors_of(answers: Answers[Any], round: Round[str, Encoded]) -> Iterator[Array]:
    """The unit vector of each text of an `encoding` round, in order."""
    for batch in batches(quantised_of(answers, round), _VECTORS_AT_ONCE):
        yield from dequantised_rows(batch, len(batch[0]))


def quantised_of(answers: Answers[Any], round: Round[str, Encoded]) -> Iterator[bytes]:
    return (base64.b64decode(row.result["vector"]) for row in answers.of_round(round.name))


def stacked(vectors: Iterator[Array], count: int) -> Array:
    """The next `count`, as (count, width), without a second copy in memory."""
    if not count:
        return np.empty((0, 0), np.float32)
    first = next(vectors)
    return np.fromiter(chain([first], vectors), (np.float32, len(first)), count)


def nearest(
    queries: Array,
    vectors: Array,
    count: int,
    *,
    least: float,
    is_barred: Callable[[slice], Array] | None = None,
) -> Iterator[tuple[int, int, float]]:
    """(query, vector, cosine) for each query's `count` nearest, if the cosine is `least` or more.

    The search is exact, in blocks of queries. `is_barred` gives a block's (queries, vectors) mask.
    """
    if not len(vectors):
        return
    size, count = max(1, _COSINES_AT_ONCE // len(vectors)), min(count, len(vectors))
    for first in range(0, len(queries), size):
        block = slice(first, first + size)
        cosines = queries[block] @ vectors.T
        if is_barred:
            cosines[is_barred(block)] = -np.inf
        for query, row in enumerate(cosines, first):
            near = np.flatnonzero(row >= least)
            if len(near) > count:
                near = near[row[near] >= np.partition(row[near], -count)[-count]]
            for index in near[np.argsort(-row[near], kind="stable")[:count]]:
                yield query, int(index), float(row[index])
