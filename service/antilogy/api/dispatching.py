"""Hands direct requests to the queue. Those of one turn of the event loop go together."""

import asyncio
from concurrent.futures import Future

from fastapi.concurrency import run_in_threadpool

from antilogy.worker.messages import Call, Dispatcher, Outcome

_Waiting = dict[asyncio.Future[Outcome], Call]


class Gatherer:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self.queue, self._dispatcher = dispatcher.queue, dispatcher
        self._waiting: _Waiting = {}
        self._sending: set[asyncio.Task[None]] = set()
        """The loop keeps only weak references to its tasks."""

    def submit(self, call: Call) -> asyncio.Future[Outcome]:
        """Cancelling the future drops the work."""
        if not self._waiting:
            self._sending.add(task := asyncio.create_task(self._send()))
            task.add_done_callback(self._sending.discard)
        self._waiting[answer := asyncio.get_running_loop().create_future()] = call
        return answer

    async def _send(self) -> None:
        waiting, self._waiting = self._waiting, {}
        try:
            futures = await run_in_threadpool(self._dispatcher.submit_all, [*waiting.values()])
        except Exception as error:
            for answer in waiting:
                if not answer.done():
                    answer.set_exception(error)
        else:
            for answer, future in zip(waiting, futures, strict=True):
                _follow(answer, future)


def _follow(answer: asyncio.Future[Outcome], future: Future[Outcome]) -> None:
    def settle() -> None:
        if not answer.done():
            answer.set_result(future.result())

    answer.add_done_callback(lambda _: future.cancel())
    future.add_done_callback(lambda _: answer.get_loop().call_soon_threadsafe(settle))
