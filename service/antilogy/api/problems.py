"""The one place where failures become RFC 9457 problem documents."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from antilogy.core.errors import AntilogyError, InvalidInputError
from antilogy.core.validation import explain

MEDIA_TYPE = "application/problem+json"

_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "2"},
    503: {"Retry-After": "5"},
}
_ROUTING: dict[int, tuple[str, str | None]] = {
    400: ("invalid_input", "The body cannot be read. Send JSON in UTF-8, or a well-formed upload."),
    404: ("not_found", "There is no such route. /docs lists them."),
    405: ("method_not_allowed", "This route takes another method. See the Allow header."),
    408: ("stalled", None),
    413: ("too_large", None),
    429: ("queue_full", None),
}


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    code: str = Field(description="Stable. Match on this.")
    detail: str = Field(description="Names the field and the remedy.")


def problem(error: AntilogyError) -> JSONResponse:
    return _response(error.status, error.code, error.detail, _HEADERS.get(error.status))


def _response(
    status: int, code: str, detail: str, headers: Mapping[str, str] | None
) -> JSONResponse:
    body = Problem(title=HTTPStatus(status).phrase, status=status, code=code, detail=detail)
    return JSONResponse(body.model_dump(), status, headers, MEDIA_TYPE)


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(AntilogyError)
    async def ours(_: Request, error: AntilogyError) -> JSONResponse:
        return problem(error)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        return problem(InvalidInputError(_detail(error)))

    @app.exception_handler(HTTPException)
    async def routing(_: Request, error: HTTPException) -> JSONResponse:
        code, detail = _ROUTING.get(error.status_code, ("http_error", None))
        detail = detail or error.detail
        return _response(error.status_code, code, detail, error.headers)


def _detail(error: RequestValidationError) -> str:
    errors = error.errors()
    if errors[0]["type"] == "json_invalid":
        place, reason = errors[0]["loc"][-1], errors[0]["ctx"]["error"]
        return f"The body is not valid JSON at character {place}: {reason}."
    if errors[0]["loc"][0] == "body" and (error.body is None or isinstance(error.body, bytes)):
        return "Send a JSON object as the body, with the header Content-Type: application/json."
    return explain([{**each, "loc": each["loc"][1:]} for each in errors]) + "."
