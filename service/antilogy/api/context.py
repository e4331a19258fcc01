"""What a route can ask for: the service's components, and who is calling."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from fastapi.security import HTTPBearer

from antilogy.api.dispatching import Gatherer
from antilogy.api.gate import Caller
from antilogy.api.metrics import Metrics
from antilogy.api.problems import MEDIA_TYPE, Problem
from antilogy.core.errors import ForbiddenError
from antilogy.core.settings import Settings
from antilogy.store.store import Store

LARGEST_ID = 2**31 - 1


@dataclass(frozen=True)
class Components:
    settings: Settings
    store: Store
    dispatcher: Gatherer
    metrics: Metrics
    wake_jobs: Callable[[], None]


async def components_of(http: Request) -> Components:
    """The busiest routes call it themselves, since FastAPI is slow to solve a dependency."""
    components: Components = http.app.state.components
    return components


async def _caller(http: Request) -> Caller:
    caller: Caller = http.state.caller
    return caller


async def _admin(caller: Annotated[Caller, Depends(_caller)]) -> Caller:
    if not caller.is_admin:
        raise ForbiddenError("This needs one of the keys in ANTILOGY_ADMIN_KEYS.")
    return caller


Service = Annotated[Components, Depends(components_of)]
Anyone = Annotated[Caller, Depends(_caller)]
Admin = Annotated[Caller, Depends(_admin)]
PageSize = Annotated[int, Query(ge=1, le=1000)]
Cursor = Annotated[int | None, Query(ge=0, le=LARGEST_ID, description="A page's `next_cursor`.")]


def router(tag: str, *, guarded: bool = True) -> APIRouter:
    content = {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}
    meanings = {"4XX": "The request was refused.", "5XX": "No answer could be had."}
    responses: dict[int | str, dict[str, Any]] = {
        status: {"description": meaning, "content": content} for status, meaning in meanings.items()
    }
    # The gate checks keys. This only gives the docs a place to enter one.
    key_field = [Depends(HTTPBearer(auto_error=False))] if guarded else []
    return APIRouter(tags=[tag], responses=responses, dependencies=key_field)
