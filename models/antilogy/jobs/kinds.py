"""The tasks that a job can have."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel

from antilogy.core.replies import BatchReply, CounterargumentsReply, EmbeddingsReply, StructureReply
from antilogy.core.requests import Document, ItemId, Pair, Request, Strict, Text, TopK
from antilogy.doge.placement import PlacementReply
from antilogy.inference import tasks

TaskName = Literal[
    "dichotomy", "embeddings", "argument-structure", "counterarguments", "polarization"
]
Fields = dict[str, Any]


class DocumentRow(Document):
    id: ItemId | None = None


class TextRow(Strict):
    text: Text


class InContext(Request):
    context: Text


class Search(InContext):
    statement: Text
    top_k: TopK = 5


@dataclass(frozen=True)
class JobKind:
    name: TaskName
    rows_field: str
    row: type[BaseModel]
    options: type[Request]
    """The input, less its rows."""
    kind: tasks.Kind[Any]
    """What a worker is asked, for some of the rows."""
    results: Callable[[Any, int], list[Fields]]
    """From that reply and the number of rows, each row's result."""
    limit: str = "max_job_rows"

    def fields(self, row: object) -> object:
        return {"text": row} if self.row is TextRow else row

    def request(self, options: Fields, rows: Sequence[Any]) -> Request:
        """A document is a request of its own. Other rows go together."""
        if self.row is DocumentRow:
            return self.kind.request.model_validate(rows[0].model_dump(exclude={"id"}))
        listed = [row.text for row in rows] if self.row is TextRow else list(rows)
        return self.kind.request.model_validate(options | {self.rows_field: listed})


def _pairs(reply: BatchReply, _: int) -> list[Fields]:
    return [result.model_dump() for result in reply.results]


def _vectors(reply: EmbeddingsReply, _: int) -> list[Fields]:
    rows = zip(reply.embeddings, reply.stances, reply.truncated, strict=True)
    return [dict(zip(("embedding", "stance", "truncated"), row, strict=True)) for row in rows]


def _graph(reply: StructureReply, _: int) -> list[Fields]:
    return [reply.model_dump(include={"propositions", "relations", "threshold"})]


def _opposing(reply: CounterargumentsReply, count: int) -> list[Fields]:
    found = {each.index: each.model_dump(exclude={"index", "text"}) for each in reply.results}
    return [found.get(index, {}) for index in range(count)]


def _placements(reply: PlacementReply, _: int) -> list[Fields]:
    return [placement.model_dump() for placement in reply.placements]


_ALL = (
    JobKind("dichotomy", "items", Pair, Request, tasks.BATCH, _pairs),
    JobKind(
        "embeddings", "texts", TextRow, InContext, tasks.EMBEDDINGS, _vectors, "max_job_embeddings"
    ),
    JobKind("argument-structure", "items", DocumentRow, Request, tasks.STRUCTURE, _graph),
    JobKind("counterarguments", "candidates", TextRow, Search, tasks.COUNTERARGUMENTS, _opposing),
    JobKind("polarization", "statements", TextRow, InContext, tasks.PLACEMENT, _placements),
)
JOB_KINDS: dict[str, JobKind] = {kind.name: kind for kind in _ALL}
