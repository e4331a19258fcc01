"""The client's two ways to an answer."""

import json
from typing import Protocol

import httpx
from pydantic import ValidationError

from antilogy.core.errors import (
    DeadlineError,
    InvalidInputError,
    SetupError,
    UnavailableError,
    error_with_code,
)
from antilogy.core.settings import Settings
from antilogy.core.validation import explain
from antilogy.inference.tasks import Kind, R


class Transport(Protocol):
    def ask(self, kind: Kind[R], fields: dict[str, object]) -> R: ...

    def close(self) -> None: ...


class InProcess:
    def __init__(self, settings: Settings) -> None:
        from antilogy.worker.dispatch import Dispatcher  # A server's client needs no runtime.

        self._settings = settings.model_copy(update={"redis_url": None})
        self._dispatcher = Dispatcher(self._settings, preload=False)

    def ask(self, kind: Kind[R], fields: dict[str, object]) -> R:
        self._settings.check(fields)
        try:
            request = kind.request.model_validate(fields)
        except ValidationError as error:
            raise InvalidInputError(f"{explain(error.errors())}.") from None
        future = self._dispatcher.submit(kind, request)
        try:
            return kind.reply.model_validate_json(future.result().reply())
        finally:
            future.cancel()  # After Ctrl-C, the work stops too.

    def close(self) -> None:
        self._dispatcher.queue.close()


class OverHttp:
    def __init__(self, url: str, api_key: str | None, timeout: float) -> None:
        headers = {b"Content-Type": b"application/json"}
        if api_key:
            headers[b"Authorization"] = f"Bearer {api_key.strip()}".encode()
        try:
            self._http = httpx.Client(base_url=url, headers=headers, timeout=timeout)
        except httpx.InvalidURL as error:
            raise SetupError(f"The server's URL is not valid: {error}.") from error
        if self._http.base_url.scheme not in ("http", "https"):
            raise SetupError("The server's URL must start with http:// or https://.")
        self._server = self._http.base_url.netloc.decode()

    def ask(self, kind: Kind[R], fields: dict[str, object]) -> R:
        response = self._post(kind.name, fields)
        try:
            if response.is_success:
                return kind.reply.model_validate_json(response.content)
            problem = response.json()
            raise error_with_code(problem["code"], problem["detail"])
        except (ValueError, KeyError, TypeError) as error:
            raise UnavailableError(
                f"{self._server} answered {response.status_code}, but not as Antilogy does. "
                "Check the URL, and any proxy in between."
            ) from error

    def close(self) -> None:
        self._http.close()

    def _post(self, route: str, fields: dict[str, object]) -> httpx.Response:
        try:
            body = json.dumps(fields)  # Unlike httpx's own encoding, this carries lone surrogates.
        except TypeError as error:
            raise InvalidInputError(
                f"The input must be text, numbers and lists: {error}."
            ) from None
        try:
            return self._http.post(route, content=body)
        except httpx.ReadTimeout as error:
            raise DeadlineError(f"{self._server} did not answer in time.") from error
        except httpx.HTTPError as error:
            raise UnavailableError(
                f"Cannot reach {self._server} ({error}). Check that `antilogy serve` runs there."
            ) from error
