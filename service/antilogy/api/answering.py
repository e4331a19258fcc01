"""Hands a valid request to the queue, and waits for as long as its caller does."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Request, Response
from fastapi.concurrency import run_in_threadpool

from antilogy.core import requests
from antilogy.core.errors import DeadlineError
from antilogy.core.settings import Settings
from antilogy.inference.tasks import Kind
from antilogy.worker.dispatch import Dispatcher
from antilogy.worker.messages import Outcome


@dataclass(frozen=True)
class Answerer:
    http: Request
    dispatcher: Dispatcher
    deadline_seconds: float

    async def __call__(self, kind: Kind[Any], request: requests.Request) -> Response:
        started = time.monotonic()
        outcome = await self._outcome(kind, request)
        queued = max(0, time.monotonic() - started - outcome.seconds)
        timing = (
            f"queue;dur={1000 * queued:.1f}, inference;dur={1000 * outcome.seconds:.1f}, "
            f"batch;desc={outcome.batch}"
        )
        return Response(outcome.reply(), 200, {"Server-Timing": timing}, "application/json")

    async def _outcome(self, kind: Kind[Any], request: requests.Request) -> Outcome:
        answer = asyncio.wrap_future(await run_in_threadpool(self.dispatcher.submit, kind, request))
        # The body has been read, so the only message still to come is that the caller has gone.
        gone = asyncio.ensure_future(self.http.receive())
        waits: list[asyncio.Future[Any]] = [answer, gone]
        try:
            await asyncio.wait(
                waits, timeout=self.deadline_seconds, return_when=asyncio.FIRST_COMPLETED
            )
            if answer.done():
                return answer.result()
        finally:
            for wait in waits:
                wait.cancel()
        raise DeadlineError(
            f"No answer came within {self.deadline_seconds:g} seconds, and the work was dropped. "
            "Send less at a time, add workers, or raise ANTILOGY_DEADLINE_SECONDS."
        )


async def _answerer(http: Request) -> Answerer:
    """Runs ahead of the body's validation, so an oversized request is refused without it."""
    settings: Settings = http.app.state.settings
    with suppress(ValueError, RecursionError):  # Validation has the better message for these.
        settings.check(await http.json())
    return Answerer(http, http.app.state.dispatcher, settings.deadline_seconds)


Answer = Annotated[Answerer, Depends(_answerer)]
