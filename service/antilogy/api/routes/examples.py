"""The routes for labelled examples."""

from typing import Annotated

from fastapi import Depends, Path

from antilogy.api.answering import check_limits
from antilogy.api.context import LARGEST_ID, Anyone, Cursor, Limit, Service, router
from antilogy.api.gate import Caller
from antilogy.api.routes import samples
from antilogy.core.errors import InvalidInputError
from antilogy.core.labels import DocumentExample, ExamplesReply, ExamplesRequest, StoredExample
from antilogy.core.records import Page

routes = router("Examples")


@routes.post("/examples", status_code=201, dependencies=[Depends(check_limits)])
def add_examples(
    request: Annotated[ExamplesRequest, samples.EXAMPLES], service: Service, caller: Anyone
) -> ExamplesReply:
    """Pairs and stances for a DoGE model, or documents for an ECASE one."""
    registry = service.store.registry
    model = registry.describe(registry.resolve(request.model).name)
    for index, example in enumerate(request.examples):
        if isinstance(example, DocumentExample) != (model.task == "ecase"):
            wanted = "documents" if model.task == "ecase" else "pairs and stances"
            raise InvalidInputError(
                f"examples[{index}] is not for {model.name}, which learns from {wanted}."
            )
    return ExamplesReply(ids=service.store.examples.add(model.name, caller.owner, request.examples))


@routes.get("/examples")
def list_examples(
    service: Service,
    caller: Anyone,
    model: str | None = None,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> Page[StoredExample]:
    """Newest first. An admin key sees everyone's, and another key its own."""
    name = service.store.registry.resolve(model).name if model else None
    return service.store.examples.page(name, _whose(caller), limit, cursor)


@routes.delete("/examples/{id}", status_code=204)
def delete_example(
    id: Annotated[int, Path(ge=0, le=LARGEST_ID)], service: Service, caller: Anyone
) -> None:
    """Versions that have learnt from it stay as they are."""
    service.store.examples.delete(id, _whose(caller))


def _whose(caller: Caller) -> str | None:
    return None if caller.is_admin else caller.owner
