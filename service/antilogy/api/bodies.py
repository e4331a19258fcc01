"""Limits a request's body as it arrives: its size, its pauses, and how many large ones come."""

import asyncio

from starlette.exceptions import HTTPException
from starlette.types import Message, Receive

from antilogy.core.errors import AntilogyError, QueueFullError, Remedy, StalledError
from antilogy.core.limits import enforce
from antilogy.core.settings import Settings

_LARGE_BYTES = 2**20
_TURN_SECONDS = 8
_PROGRESS_BYTES = 2**14
"""Less than this is no progress, or a byte now and then would hold a connection for ever."""


class Body:
    def __init__(
        self, receive: Receive, settings: Settings, uploads: asyncio.Semaphore | None
    ) -> None:
        """`uploads` is given for a route that takes files."""
        self._receive, self._settings, self._uploads = receive, settings, uploads
        self._size, self._waited = 0, 0.0
        self._is_whole = self._has_turn = False

    def check_size(self, size: int, unit: str) -> None:
        if self._uploads:
            enforce(self._settings, "max_job_body_bytes", None, size, unit)
        else:
            enforce(self._settings, "max_body_bytes", None, size, unit, remedy="to /jobs")

    async def receive(self) -> Message:
        if self._is_whole:  # All that can still come is that the caller has gone.
            return await self._receive()
        try:
            return await self._checked()
        except AntilogyError as error:  # FastAPI lets no other error out of a body's read.
            raise HTTPException(error.status) from error

    def close(self) -> None:
        if self._uploads and self._has_turn:
            self._uploads.release()

    async def _checked(self) -> Message:
        message, before = await self._next(), self._size
        self._size += len(message.get("body", b""))
        self._is_whole = not message.get("more_body")
        if self._size // _PROGRESS_BYTES > before // _PROGRESS_BYTES:
            self._waited = 0
        self.check_size(self._size, "bytes or more")
        if self._uploads and self._size > _LARGE_BYTES and not self._has_turn:
            await self._take_turn(self._uploads)
        return message

    async def _next(self) -> Message:
        clock, most = asyncio.get_running_loop().time, self._settings.stall_seconds
        started = clock()
        try:
            async with asyncio.timeout(most - self._waited):
                return await self._receive()
        except TimeoutError:
            raise StalledError(
                f"The upload stalled for {most:g} seconds.",
                Remedy("retry", "Send it again, or raise ANTILOGY_STALL_SECONDS."),
            ) from None
        finally:
            self._waited += clock() - started

    async def _take_turn(self, uploads: asyncio.Semaphore) -> None:
        try:
            async with asyncio.timeout(_TURN_SECONDS):
                self._has_turn = await uploads.acquire()
        except TimeoutError:
            raise QueueFullError(
                f"The server is reading {self._settings.max_uploads} large uploads.",
                Remedy("retry", "Try again shortly, or raise ANTILOGY_MAX_UPLOADS."),
            ) from None
