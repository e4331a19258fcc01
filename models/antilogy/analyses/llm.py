"""Calls the operator's LLM through OpenAI's chat API.

No error repeats what a server said, since that may hold the key or a user's text.
"""

import asyncio
import email.utils
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from typing import Any

import httpx
from pydantic import BaseModel, Field, ValidationError

from antilogy.analyses.prompts import Instructions
from antilogy.core import threads
from antilogy.core.errors import AntilogyError, InvalidInputError, Remedy
from antilogy.core.records import Fields
from antilogy.core.second_reading import Recipient
from antilogy.core.settings import Settings

BACKOFF_SECONDS = (1, 2, 4, 8)
_MOST_RATE_LIMITS = 20
_LONGEST_WAIT_SECONDS = 600
_THINKING_OFF = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}
_TUNINGS: tuple[Fields, ...] = (
    {"temperature": 0, "max_tokens": 2_000, **_THINKING_OFF},
    {"temperature": 0},
    {},
)
"""Hosted servers refuse some of these fields, so each set is tried in turn."""
_BAD_REQUEST = (400, 422)
_SETTINGS_AT_FAULT = {
    401: "ANTILOGY_LLM_KEY",
    403: "ANTILOGY_LLM_KEY",
    404: "ANTILOGY_LLM_URL and ANTILOGY_LLM_MODEL",
}

Meter = Callable[..., object]
"""Is given counts by name: `requests` before each one is sent, and the tokens after it."""


class LlmError(AntilogyError):
    code, status = "llm_failed", 502
    patience = 20
    """How many rows in turn may fail in this way before the rest are given up."""


class ServerError(LlmError):
    """The row is not at fault."""

    patience = 3


class Failures:
    """Counts the rows that have failed in turn."""

    _count = 0

    def add(self, error: LlmError) -> None:
        """Raises it, if it is time to give up."""
        self._count += 1
        if self._count >= error.patience:
            raise error

    def clear(self) -> None:
        self._count = 0


class _Usage(BaseModel):
    prompt_tokens: int = Field(default=0, ge=0, lt=2**31)
    completion_tokens: int = Field(default=0, ge=0, lt=2**31)


def recipient(settings: Settings) -> Recipient:
    host = httpx.URL(settings.llm_url).netloc.decode() if settings.llm_url else None
    return Recipient(host=host, model=settings.llm_model if host else None)


def required_recipient(settings: Settings) -> Recipient:
    if not settings.llm_url:
        advice = "Set ANTILOGY_LLM_URL and ANTILOGY_LLM_MODEL where the models run."
        raise InvalidInputError("No second reader is set up.", Remedy("tell_operator", advice))
    return recipient(settings)


class Llm:
    """Its calls run on a thread of its own, in the order asked, and any can be cancelled."""

    def __init__(self, settings: Settings) -> None:
        self.host, self._settings = required_recipient(settings).host, settings
        url = settings.llm_url or ""
        key = settings.llm_key and settings.llm_key.get_secret_value()
        self._http = httpx.AsyncClient(
            base_url=url,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=None,
            limits=httpx.Limits(),
            trust_env=url.startswith("https:"),  # HTTP_PROXY would take a local server's text.
        )
        self._slots = asyncio.Semaphore(settings.llm_concurrency)
        self._tuning, self._resume_at = 0, 0.0
        self._closed = asyncio.Event()
        started = Future[asyncio.AbstractEventLoop]()
        threads.start(lambda: asyncio.run(self._serve(started)))
        self._loop = started.result()

    def ask(
        self, instructions: Instructions, text: str, meter: Meter = lambda **_: None
    ) -> Future[Fields]:
        return asyncio.run_coroutine_threadsafe(self._ask(instructions, text, meter), self._loop)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closed.set)

    async def _serve(self, started: Future[asyncio.AbstractEventLoop]) -> None:
        async with self._http:
            started.set_result(asyncio.get_running_loop())
            await self._closed.wait()

    async def _ask(self, instructions: Instructions, text: str, meter: Meter) -> Fields:
        schema = {
            "name": "answer",
            "strict": True,
            "schema": instructions.reply.model_json_schema(),
        }
        body = {
            "model": self._settings.llm_model,
            "messages": [
                {"role": "system", "content": instructions.text},
                {"role": "user", "content": text},
            ],
            "response_format": {"type": "json_schema", "json_schema": schema},
        }
        async with self._slots:
            for tuning in range(self._tuning, len(_TUNINGS)):
                response = await self._post_with_retries(body | _TUNINGS[tuning], meter)
                if response.status_code not in _BAD_REQUEST:
                    break
        self._check(response.status_code)
        self._tuning = max(self._tuning, tuning)
        try:
            completion = response.json()
            with suppress(ValidationError):
                usage = _Usage.model_validate(completion.get("usage"))
                await asyncio.to_thread(meter, **dict(usage))
            content = completion["choices"][0]["message"]["content"]
            return instructions.labels(instructions.reply.model_validate_json(content))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise LlmError(
                f"The reply of {self.host} was not an allowed answer. "
                "Check that it supports JSON schemas."
            ) from None

    async def _post_with_retries(self, body: Fields, meter: Meter) -> httpx.Response:
        backoff = iter(BACKOFF_SECONDS)
        for attempt in count(1):
            while (pause := self._resume_at - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            await asyncio.to_thread(meter, requests=1)
            response = await self._post(body)
            if response is not None and response.status_code < 500 and response.status_code != 429:
                return response
            asked = None if response is None else _retry_after(response)
            if asked is not None and asked > _LONGEST_WAIT_SECONDS:
                raise ServerError(f"{self.host} asked for a wait of {asked:,.0f} seconds.")
            wait = asked or next(backoff, None)
            if wait is None or attempt == _MOST_RATE_LIMITS:
                break
            if asked:  # That holds for every call.
                self._resume_at = max(self._resume_at, time.monotonic() + asked)
            await asyncio.sleep(wait)
        if response is None:
            raise ServerError(f"{self.host} cannot be reached. Check ANTILOGY_LLM_URL.")
        raise ServerError(f"{self.host} kept answering {response.status_code}.")

    async def _post(self, body: Fields) -> httpx.Response | None:
        """None if the connection failed. The deadline holds for a reply that trickles in, too."""
        seconds = self._settings.llm_timeout_seconds
        try:
            async with asyncio.timeout(seconds):
                return await self._http.post("chat/completions", json=body)
        except httpx.HTTPError:
            return None
        except TimeoutError:
            raise ServerError(
                f"{self.host} did not answer within {seconds:g} seconds. "
                "Raise ANTILOGY_LLM_TIMEOUT_SECONDS, or lower ANTILOGY_LLM_CONCURRENCY."
            ) from None

    def _check(self, status: int) -> None:
        refusal = f"{self.host} refused the request with {status}."
        if status in (*_BAD_REQUEST, 413):
            raise LlmError(f"{refusal} Check that it supports JSON schemas, and its context size.")
        if not httpx.codes.is_success(status):
            raise ServerError(
                f"{refusal} Check {_SETTINGS_AT_FAULT.get(status, 'ANTILOGY_LLM_URL')}."
            )


def _retry_after(response: httpx.Response) -> float | None:
    """In seconds. The header holds a number of them, or a date."""
    header: Any = response.headers.get("Retry-After", "")
    with suppress(ValueError):
        return max(0, float(header))
    with suppress(ValueError, OverflowError):
        return max(0, email.utils.parsedate_to_datetime(header).timestamp() - time.time())
    return None
