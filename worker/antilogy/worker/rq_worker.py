"""An RQ worker that feeds many jobs at once to a batch loop, whose models stay loaded."""

import logging
import signal
import threading
import time
import zlib
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, cast

import rq
from redis import RedisError
from redis.client import Pipeline
from rq import SimpleWorker, worker_registration
from rq.exceptions import StopRequested
from rq.job import Job
from rq.serializers import JSONSerializer
from rq.worker import WorkerStatus

from antilogy.core.batching import grouped
from antilogy.core.errors import UnavailableError
from antilogy.core.repeating import Repeating
from antilogy.worker.local_queue import MOST_REQUESTS, LocalQueue
from antilogy.worker.messages import DirectRequest, Outcome
from antilogy.worker.redis_queue import FUNCTION, INBOX_SECONDS, open_queue, outage

log = logging.getLogger(__name__)

_BEAT_SECONDS = 1
_LEASE_SECONDS = 6
_WORKER_TTL = 16  # From this RQ derives a blocking read of one second, and its socket's timeout.

# In one step, so that a job neither expires halfway nor is stranded by a kill.
_START_JOBS = """
local prefix, worker, first, room = unpack(ARGV)
local ids = tonumber(room) > 0 and redis.call('lpop', KEYS[1], room) or {}
table.insert(ids, 1, first)
redis.call('lrem', KEYS[2], 1, first)
local started = {}
for _, id in ipairs(ids) do
    local data = redis.call('hget', prefix .. id, 'data')
    if data then
        redis.call('hset', prefix .. id, 'status', 'started', 'worker_name', worker)
        table.insert(started, id)
        table.insert(started, data)
    end
end
return started
"""

RequestKey = tuple[str, str]
"""A job's id, and the inbox that its outcome goes to."""


class BatchWorker(SimpleWorker):
    pubsub_thread: Any  # RQ declares it as None.

    def __init__(self, queue: rq.Queue, local: LocalQueue, stopping: threading.Event) -> None:
        super().__init__(
            [queue],
            connection=queue.connection,
            serializer=JSONSerializer,
            worker_ttl=_WORKER_TTL,
            log_job_description=False,
        )
        self._queue, self._local, self._stopping = queue, local, stopping
        self._running: dict[RequestKey, Future[Outcome]] = {}
        self._start_jobs = self.connection.register_script(_START_JOBS)

    def bootstrap(self, *args: Any, **kwargs: Any) -> None:
        super().bootstrap(*args, **kwargs)
        self._heartbeats = Repeating("heartbeat", self._beat, pause=_BEAT_SECONDS)
        self._next_look = self._next_suspension_check = 0.0
        self._delivery = Repeating("outcomes", self._deliver, pause=_BEAT_SECONDS / 2)

    def subscribe(self) -> None:
        """With short reads, since a stop may have to wait one out. RQ's last a minute."""
        self.pubsub = self.connection.pubsub()
        self.pubsub.subscribe(**{self.pubsub_channel_name: self.handle_payload})
        self.pubsub_thread = self.pubsub.run_in_thread(
            sleep_time=_BEAT_SECONDS, daemon=True, exception_handler=self._pubsub_exception_handler
        )

    def teardown(self) -> None:
        """Each request in hand is finished, or expires with its caller's deadline."""
        while self._running:
            time.sleep(0.05)
        self._delivery.stop()
        self._heartbeats.stop()
        try:
            super().teardown()  # type: ignore[no-untyped-call]
        finally:
            if self.pubsub_thread:  # Still there if Redis went away first.
                self.pubsub_thread.stop()

    def request_stop(self, signum: int, frame: object) -> None:
        """RQ would raise here, and strand a job that it had only just taken."""
        _stop(self._stopping, signum)

    def heartbeat(self, timeout: int | None = None, pipeline: Pipeline | None = None) -> None:
        """Left to `_beat`, which goes on during a batch."""

    def check_for_suspension(self, burst: bool) -> None:
        """Once a beat. RQ would ask Redis before every job."""
        if time.monotonic() >= self._next_suspension_check:
            super().check_for_suspension(burst)
            self._next_suspension_check = time.monotonic() + _BEAT_SECONDS

    def dequeue_job_and_maintain_ttl(
        self, timeout: int | None, max_idle_time: int | None = None
    ) -> tuple[Job, rq.Queue]:
        while not self._stopping.is_set():
            # Until the loop has room, the jobs stay where an idle worker can take them.
            if not self._has_room():
                continue
            # RQ's own dequeue would leave an expired job's id in the intermediate queue.
            keys = self._queue.key, self._queue.intermediate_queue_key
            if job_id := cast(bytes | None, self.connection.blmove(*keys, timeout or 1)):
                return Job(job_id.decode(), connection=self.connection), self._queue
        raise StopRequested

    def execute_job(self, job: Job, queue: rq.Queue) -> None:
        """Start this job and the others that wait. `_deliver` ends them."""
        room = 0 if self._stopping.is_set() else MOST_REQUESTS - 1 - len(self._running)
        keys = self._queue.key, self._queue.intermediate_queue_key
        started = self._start_jobs(keys, (Job.redis_job_namespace_prefix, self.name, job.id, room))
        for job_id, data in zip(map(bytes.decode, started[::2]), started[1::2], strict=True):
            if read := _read(job_id, data):
                self._running[job_id, read[0]] = future = self._local.submit(read[1])
                future.add_done_callback(lambda _: self._delivery.wake())
            else:
                self.connection.delete(Job.key_for(job_id))

    def _has_room(self) -> bool:
        if not self._local.wait_for_room(_BEAT_SECONDS):
            return False
        try:
            self._local.check_ready()
        except UnavailableError:
            self._stopping.wait(_BEAT_SECONDS)
            return False
        return True

    def _deliver(self) -> None:
        """Send the outcomes, and drop the requests that nobody awaits any more."""
        running = self._running.copy()
        outcomes = {key: future.result() for key, future in running.items() if future.done()}
        try:
            self._send(outcomes)
            ended = [*outcomes, *self._abandoned([key for key in running if key not in outcomes])]
        except RedisError:  # Their callers have been told that Redis is gone.
            ended = list(running)
        for key in ended:
            self._running.pop(key).cancel()

    def _send(self, outcomes: dict[RequestKey, Outcome]) -> None:
        """In one transaction."""
        if not outcomes:
            return
        failed = sum(outcome.error is not None for outcome in outcomes.values())
        messages = grouped(
            (inbox, f"{job_id} {outcome.model_dump_json()}")
            for (job_id, inbox), outcome in outcomes.items()
        )
        with self.connection.pipeline() as pipeline:
            pipeline.delete(*(Job.key_for(job_id) for job_id, _ in outcomes))
            for inbox, own in messages.items():
                pipeline.rpush(inbox, *own)
                pipeline.expire(inbox, INBOX_SECONDS)
            pipeline.hincrby(self.key, "failed_job_count", failed)
            pipeline.hincrby(self.key, "successful_job_count", len(outcomes) - failed)
            pipeline.execute()

    def _abandoned(self, keys: list[RequestKey]) -> list[RequestKey]:
        """Those whose jobs are gone. To look at each delivery would cost more than delivering."""
        if time.monotonic() < self._next_look:
            return []
        self._next_look = time.monotonic() + _BEAT_SECONDS / 4
        with self.connection.pipeline(transaction=False) as pipeline:
            for job_id, _ in keys:
                pipeline.exists(Job.key_for(job_id))
            return [key for key, exists in zip(keys, pipeline.execute(), strict=True) if not exists]

    def _beat(self) -> None:
        """Registers anew each time, so that an emptied Redis learns of the worker again."""
        self._local.check_ready()
        with suppress(RedisError), self.connection.pipeline() as pipeline:
            pipeline.hset(self.key, mapping=self.serialize())
            self.set_state(WorkerStatus.BUSY if self._running else WorkerStatus.IDLE, pipeline)
            worker_registration.register(self, pipeline)
            super().heartbeat(_LEASE_SECONDS, pipeline)
            pipeline.execute()


def _read(job_id: str, data: bytes) -> tuple[str, DirectRequest] | None:
    """The inbox and the request in a job's `data`, unless it is not one of ours."""
    with suppress(Exception):  # A corrupt job can raise anything, and must not end the loop.
        function, _, (inbox, direct), _ = JSONSerializer.loads(zlib.decompress(data))
        if function == FUNCTION:
            return str(inbox), DirectRequest.model_validate_json(direct)
    log.warning("Discarded job %s, which is not a direct request", job_id)
    return None


def _stop(stopping: threading.Event, signum: int) -> None:
    log.info("Finishing the requests in hand. Signal again to stop at once.")
    stopping.set()
    signal.signal(signum, signal.SIG_DFL)


def work(url: str, local: LocalQueue) -> None:
    """Serve until SIGINT or SIGTERM, and outlast any loss of Redis."""
    stopping = threading.Event()
    for signum in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signum, lambda received, _: _stop(stopping, received))
    while not stopping.is_set():
        try:
            BatchWorker(open_queue(url), local, stopping).work()
        except RedisError as error:
            log.warning("%s Trying again.", outage(error).detail)
        stopping.wait(_BEAT_SECONDS)
