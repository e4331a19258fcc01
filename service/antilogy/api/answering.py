"""Hands a valid request to the queue, and waits for as long as its caller does."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Request, Response
from fastapi.concurrency import run_in_threadpool

from antilogy.api.context import Parts, Service
from antilogy.core import requests
from antilogy.core.errors import DeadlineError
from antilogy.inference.tasks import Kind
from antilogy.worker.messages import Outcome


@dataclass(frozen=True)
class Answerer:
    http: Request
    service: Parts

    async def __call__(self, kind: Kind[Any], request: requests.Request) -> Response:
        started = time.monotonic()
        outcome = await self._outcome(kind, request)
        queued = max(0, time.monotonic() - started - outcome.seconds)
        metrics = self.service.metrics
        metrics.seconds.labels(f"/{kind.name}", "queue").observe(queued)
        if not outcome.error:
            metrics.seconds.labels(f"/{kind.name}", "inference").observe(outcome.seconds)
            metrics.batch.observe(outcome.batch)
        timing = (
            f"queue;dur={1000 * queued:.1f}, inference;dur={1000 * outcome.seconds:.1f}, "
            f"batch;desc={outcome.batch}"
        )
        return Response(outcome.reply(), 200, {"Server-Timing": timing}, "application/json")

    async def _outcome(self, kind: Kind[Any], request: requests.Request) -> Outcome:
        submit, deadline = self.service.dispatcher.submit, self.service.settings.deadline_seconds
        future = await run_in_threadpool(submit, kind, request, self.http.state.request_id)
        answer = asyncio.wrap_future(future)
        # The body has been read, so the only message still to come is that the caller has gone.
        gone = asyncio.ensure_future(self.http.receive())
        waits: list[asyncio.Future[Any]] = [answer, gone]
        try:
            await asyncio.wait(waits, timeout=deadline, return_when=asyncio.FIRST_COMPLETED)
            if answer.done():
                return answer.result()
        finally:
            for wait in waits:
                wait.cancel()
        raise DeadlineError(
            f"No answer came within {deadline:g} seconds, and the work was dropped. "
            "Send it to /jobs, add workers, or raise ANTILOGY_DEADLINE_SECONDS."
        )


async def check_limits(http: Request, service: Service) -> None:
    """Runs ahead of the body's validation, so an oversized request is refused without it."""
    with suppress(ValueError, RecursionError):  # Validation has the better message for these.
        service.settings.check(await http.json())


async def _answerer(http: Request, service: Service) -> Answerer:
    await check_limits(http, service)
    return Answerer(http, service)


Answer = Annotated[Answerer, Depends(_answerer)]
