"""The queue on Redis, and what the API and the workers agree on there.

A direct request is an RQ job, whose key expires with its caller's deadline. So a missing key means
that nobody is waiting, no clocks need agree, and no text outlives its request. The outcome is
pushed to the inbox of the API process that asked, which needs one blocking read for all callers.
"""

import math
import threading
import time
import zlib
from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial
from typing import Any
from uuid import uuid4

import rq
from redis import AuthenticationError, Redis, RedisError, ResponseError
from redis import TimeoutError as RedisTimeoutError
from redis.backoff import NoBackoff
from redis.client import Pipeline
from redis.exceptions import OutOfMemoryError
from redis.retry import Retry
from rq import Worker, worker_registration
from rq.job import Job, JobStatus
from rq.serializers import JSONSerializer
from rq.utils import now, utcformat

from antilogy.core.errors import AntilogyError, Remedy, UnavailableError
from antilogy.worker.messages import FULL, DirectRequest, Outcome, deliver

QUEUE = "antilogy"
FUNCTION = "antilogy.answer"
"""The only function that a job may name. It is a label: nothing is ever imported from a job."""
INBOX_SECONDS = 60
_CHECK_SECONDS = 0.5
_READ_AT_ONCE = 256
_NO_WORKER = ("No worker is running.", Remedy("tell_operator", "Start one with `antilogy worker`."))
_LOST = (
    "The request was lost with its worker, or with Redis's data.",
    Remedy("retry", "Send it again."),
)


def open_queue(url: str) -> rq.Queue:
    """One retry replaces a connection that a restart broke. More would hold up a 503."""
    connection = Redis.from_url(
        url, socket_connect_timeout=1, socket_timeout=3, retry=Retry(NoBackoff(), 1)
    )
    return rq.Queue(QUEUE, connection=connection, serializer=JSONSerializer)


def outage(error: RedisError) -> UnavailableError:
    """Redis's own words are left out, since they can quote a command, and so a user's text."""
    if isinstance(error, AuthenticationError):
        cause, advice = "Redis refused the password.", "Correct it in ANTILOGY_REDIS_URL."
    elif isinstance(error, OutOfMemoryError):
        cause, advice = "Redis is out of memory.", "Raise its maxmemory."
    elif isinstance(error, ResponseError):
        cause = f"Redis refused a command ({type(error).__name__})."
        advice = "It must be a single server of version 6.2 or later, which this user may write to."
    else:
        cause = "Redis cannot be reached."
        advice = "Check that it is running, and ANTILOGY_REDIS_URL."
    return UnavailableError(cause, Remedy("tell_operator", advice))


class RedisQueue:
    def __init__(self, url: str, *, limit: int, deadline_seconds: float) -> None:
        self._queue = open_queue(url)
        self._redis = self._queue.connection
        self._limit, self._ttl = limit, math.ceil(deadline_seconds) + 1
        self._inbox = f"antilogy:inbox:{uuid4().hex}"
        self._pending: dict[str, Future[Outcome]] = {}
        self._enqueued: set[str] = set()
        self._was_ready = -math.inf
        self._is_silent = False
        """While Redis is frozen, a crowd must not queue up to wait out its timeouts."""
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._read, name="antilogy-inbox", daemon=True)
        self._thread.start()

    def submit_all(self, directs: Sequence[DirectRequest]) -> list[Future[Outcome]]:
        if not directs:
            return []
        job_ids = [uuid4().hex for _ in directs]
        futures = [Future[Outcome]() for _ in directs]
        # Known before they are enqueued, or a quick outcome would find nobody waiting.
        for job_id, future in zip(job_ids, futures, strict=True):
            self._pending[job_id] = future
            future.add_done_callback(partial(self._forget, job_id))
        try:
            self._enqueue(dict(zip(job_ids, directs, strict=True)))
        except AntilogyError as error:
            self._fail(job_ids, error)
        return futures

    def check_ready(self) -> None:
        if not self.workers():
            raise UnavailableError(*_NO_WORKER)
        self._was_ready = time.monotonic()

    def workers(self) -> int:
        if self._is_silent:
            raise outage(RedisTimeoutError())
        try:
            return len(self._live_workers())
        except RedisError as error:
            raise outage(error) from error

    def depth(self) -> int:
        try:
            return self._queue.count
        except RedisError as error:
            raise outage(error) from error

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
        stopping = UnavailableError("The server is stopping.", Remedy("retry", "Send it again."))
        self._fail(list(self._pending), stopping)
        self._redis.close()

    def _enqueue(self, directs: dict[str, DirectRequest]) -> None:
        # If the workers have gone since, `_reconcile` says so just as soon.
        if time.monotonic() - self._was_ready > _CHECK_SECONDS:
            self.check_ready()
        job_ids, room = list(directs), max(self._limit - self.depth(), 0)
        self._fail(job_ids[room:], FULL)
        if not (job_ids := job_ids[:room]):
            return
        try:
            with self._redis.pipeline() as pipeline:
                self._write(pipeline, {job_id: directs[job_id] for job_id in job_ids})
                pipeline.execute()
        except RedisError as error:
            raise outage(error) from error
        with self._lock:
            self._enqueued.update(job_ids)

    def _write(self, pipeline: Pipeline, directs: dict[str, DirectRequest]) -> None:
        """As RQ's `enqueue_many` would, in two commands a job and not five."""
        shared: dict[Any, Any] = {"status": JobStatus.QUEUED.value, "origin": QUEUE}
        shared |= dict.fromkeys(["created_at", "enqueued_at"], utcformat(now()))
        for job_id, direct in directs.items():
            call = JSONSerializer.dumps(
                (FUNCTION, None, (self._inbox, direct.model_dump_json()), {})
            )
            # RQ's own description would store and log the user's text.
            own: dict[Any, Any] = {"data": zlib.compress(call), "description": direct.kind}
            pipeline.hset(Job.key_for(job_id), mapping=shared | own)
            pipeline.expire(Job.key_for(job_id), self._ttl)
        pipeline.sadd(self._queue.redis_queues_keys, self._queue.key)
        pipeline.rpush(self._queue.key, *directs)

    def _forget(self, job_id: str, _: Future[Outcome]) -> None:
        self._pending.pop(job_id, None)

    def _live_workers(self) -> set[str]:
        keys = list(worker_registration.get_keys(self._queue))
        with self._redis.pipeline(transaction=False) as pipeline:
            for key in keys:
                pipeline.exists(key)
            return {key for key, alive in zip(keys, pipeline.execute(), strict=True) if alive}

    def _read(self) -> None:
        checked = 0.0
        while not self._closed.is_set():
            try:
                self._collect()
                self._is_silent = False
                if time.monotonic() - checked > _CHECK_SECONDS:
                    checked = time.monotonic()
                    self._reconcile()
            except RedisError as error:
                self._is_silent = isinstance(error, RedisTimeoutError)
                self._fail(list(self._pending), outage(error))
                self._closed.wait(_CHECK_SECONDS)

    def _collect(self) -> None:
        entry: Any = self._redis.blpop([self._inbox], timeout=_CHECK_SECONDS)
        if not entry:
            return
        others: Any = self._redis.lpop(self._inbox, _READ_AT_ONCE)
        for message in (entry[1], *(others or ())):
            job_id, _, outcome = message.partition(b" ")
            with self._lock:
                self._enqueued.discard(job_id.decode())
            if future := self._pending.get(job_id.decode()):
                deliver(future, Outcome.model_validate_json(outcome))

    def _reconcile(self) -> None:
        """Withdraw the jobs that nobody awaits, and fail those that nobody will finish."""
        with self._lock:
            abandoned = {job_id for job_id in self._enqueued if job_id not in self._pending}
            self._enqueued -= abandoned
            awaited = list(self._enqueued)
        if not abandoned and not awaited:
            return
        with self._redis.pipeline() as pipeline:
            for job_id in awaited:
                pipeline.hmget(Job.key_for(job_id), ["status", "worker_name"])
            pipeline.llen(self._inbox)
            for job_id in abandoned:
                pipeline.delete(Job.key_for(job_id))
                pipeline.lrem(self._queue.key, 1, job_id)
            *states, unread = pipeline.execute()[: len(awaited) + 1]
        alive = self._live_workers()
        if unread:  # A job that has gone may only have finished.
            return
        for job_id, (status, worker) in zip(awaited, states, strict=True):
            orphaned = (
                worker and Worker.redis_worker_namespace_prefix + worker.decode() not in alive
            )
            if not status or orphaned or not alive:
                self._fail([job_id], UnavailableError(*(_LOST if alive else _NO_WORKER)))

    def _fail(self, job_ids: list[str], error: AntilogyError) -> None:
        for job_id in job_ids:
            if future := self._pending.get(job_id):
                deliver(future, Outcome.failure(error))
