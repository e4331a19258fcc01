"""The one place where failures become RFC 9457 problem documents."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from antilogy.core.errors import AntilogyError, Failure, InvalidInputError
from antilogy.core.validation import invalid_input

MEDIA_TYPE = "application/problem+json"

_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    408: {"Connection": "close"},
    429: {"Retry-After": "2"},
    503: {"Retry-After": "5"},
}
_ROUTING = {
    400: ("invalid_input", "The body cannot be read. Send JSON or a well-formed upload, in UTF-8."),
    404: ("not_found", "There is no such route. /docs lists them."),
    405: ("method_not_allowed", "This route takes another method. See the Allow header."),
}


class Problem(Failure):
    type: str = "about:blank"
    title: str
    status: int


def problem(error: AntilogyError) -> JSONResponse:
    return _response(error.status, error.failure, _HEADERS.get(error.status))


def _response(status: int, failure: Failure, headers: Mapping[str, str] | None) -> JSONResponse:
    body = Problem(title=HTTPStatus(status).phrase, status=status, **dict(failure))
    return JSONResponse(body.model_dump(), status, headers, MEDIA_TYPE)


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(AntilogyError)
    async def ours(_: Request, error: AntilogyError) -> JSONResponse:
        return problem(error)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        return problem(_invalid(error))

    @app.exception_handler(HTTPException)
    async def routing(_: Request, error: HTTPException) -> JSONResponse:
        if isinstance(error.__cause__, AntilogyError):
            return problem(error.__cause__)
        code, detail = _ROUTING.get(error.status_code, ("http_error", error.detail))
        return _response(error.status_code, Failure(code=code, detail=detail), error.headers)


def _invalid(error: RequestValidationError) -> InvalidInputError:
    faults = error.errors()
    if faults[0]["type"] == "json_invalid":
        place, reason = faults[0]["loc"][-1], faults[0]["ctx"]["error"]
        return InvalidInputError(f"The body is not valid JSON at character {place}: {reason}.")
    if faults[0]["loc"][0] == "body" and (error.body is None or isinstance(error.body, bytes)):
        return InvalidInputError(
            "Send a JSON object as the body, with the header Content-Type: application/json."
        )
    return invalid_input([{**fault, "loc": fault["loc"][1:]} for fault in faults])
