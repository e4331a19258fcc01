"""The registry's routes."""

from pydantic import Field, StrictInt

from antilogy.api.context import Admin, Cursor, PageSize, Service, router
from antilogy.core.errors import CheckpointError, ConflictError
from antilogy.core.records import ModelDetail, ModelSummary, Page
from antilogy.core.requests import Strict

routes = router("Models")


class AliasRequest(Strict):
    version: StrictInt = Field(ge=1)


@routes.get("/models")
def list_models(
    service: Service, limit: PageSize = 100, cursor: Cursor = None
) -> Page[ModelSummary]:
    """In the order of their names."""
    models, start = service.store.registry.models(), cursor or 0
    following = str(start + limit) if models[start + limit :] else None
    return Page(items=models[start : start + limit], next_cursor=following)


@routes.get("/models/{name}")
def show_model(name: str, service: Service) -> ModelDetail:
    """Its versions with their metrics and licences, and the history of its aliases."""
    return service.store.registry.describe(name)


@routes.put("/models/{name}/aliases/{alias}")
def set_alias(
    name: str, alias: str, request: AliasRequest, service: Service, caller: Admin
) -> ModelDetail:
    """Requests that name no version go to the alias `champion`. This needs an admin key."""
    try:
        service.store.registry.promote(name, request.version, alias=alias, by=caller.owner or "api")
    except CheckpointError as error:
        raise ConflictError(f"{error.detail} The alias is unchanged.") from error
    return service.store.registry.describe(name)
