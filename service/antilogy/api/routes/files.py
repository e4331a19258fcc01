"""The routes that read or write a file, and need no model."""

from typing import Any, Literal, Self

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field, StrictInt, model_validator

from antilogy.api import job_requests
from antilogy.api.context import Service, router
from antilogy.core.labels import LabelledRelation
from antilogy.core.replies import StructureReply
from antilogy.core.requests import LongText, Strict
from antilogy.core.text import storable
from antilogy.core.validation import validated
from antilogy.formats.graphs import FORMATS
from antilogy.formats.graphs.correcting import corrected
from antilogy.formats.tables import ColumnChoice
from antilogy.formats.tables.preview import Preview, preview

routes = router("Files")

_Format: Any = Literal[tuple(FORMATS)]
_MEDIA_TYPES: dict[str, Any] = {kind.media_type: {} for kind in FORMATS.values()}
_MOST_LINKS = 100_000


class GraphRequest(Strict):
    text: LongText = Field(description="The document, exactly as it was sent.")
    reply: StructureReply = Field(description="What /argument-structure answered.")
    corrections: list[LabelledRelation] = Field(default=[], max_length=_MOST_LINKS)
    theses: list[StrictInt] | None = Field(default=None, description="In place of the reply's.")

    @model_validator(mode="after")
    def _of_that_text(self) -> Self:
        for place, proposition in enumerate(self.reply.propositions):
            is_inside = 0 <= proposition.start < proposition.end <= len(self.text)
            if proposition.id != place or not is_inside:
                raise ValueError(f"reply.propositions[{place}] is not from a reply to this text")
            proposition.text = self.text[proposition.start : proposition.end]
        return self


@routes.post("/tables/preview", openapi_extra=job_requests.PREVIEW_OPENAPI)
async def preview_table(http: Request, service: Service) -> Preview:
    """A table's sheets, columns and first rows, and the column that a job would read."""
    async with job_requests.table_upload(http) as (file, options):
        reading = validated(ColumnChoice, options, "options")
        limit = service.settings.max_job_body_bytes
        return await run_in_threadpool(
            preview, file.path, limit=limit, name=file.name, options=reading
        )


@routes.post("/graphs", response_class=Response, responses={200: {"content": _MEDIA_TYPES}})
def write_graph(request: GraphRequest, format: _Format = "json") -> Response:
    """An argument graph with corrections to its links and theses, in any of its formats."""
    graph = corrected(request.reply, request.corrections, request.theses)
    written = FORMATS[format].write(request.text, graph)
    return Response(storable(written), media_type=FORMATS[format].media_type)
