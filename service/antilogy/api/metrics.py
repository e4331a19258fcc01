"""What `/metrics` shows: this process's requests, and the state of the whole installation."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from antilogy.core.errors import UnavailableError
from antilogy.store.activity import Activity, read_activity
from antilogy.store.store import Store
from antilogy.worker.messages import Queue

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120)


class Metrics:
    def __init__(self, store: Store, queue: Queue) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.requests = Counter(
            "antilogy_requests", "Requests answered", ["route", "status"], registry=self.registry
        )
        self.seconds = Histogram(
            "antilogy_stage_seconds",
            "A request's time in the queue, in inference and in total",
            ["route", "stage"],
            buckets=_SECONDS,
            registry=self.registry,
        )
        self.batch = Histogram(
            "antilogy_batch_requests",
            "How many requests shared a request's largest batch",
            buckets=(1, 2, 4, 8, 16, 32, 64),
            registry=self.registry,
        )
        self.registry.register(_Installation(store, queue))


class _Installation(Collector):
    """Measured at each scrape. While the database is away, only what it would tell is missing."""

    def __init__(self, store: Store, queue: Queue) -> None:
        self._store, self._queue = store, queue

    def collect(self) -> Iterator[Metric]:
        activity, chunks = None, math.nan
        with suppress(UnavailableError):
            activity, chunks = read_activity(self._store.database), self._store.chunks.depth()
        yield GaugeMetricFamily("antilogy_database_up", "Whether it answers", bool(activity))
        yield GaugeMetricFamily(
            "antilogy_workers", "Workers that can answer now", _or(0, self._queue.workers)
        )
        depths = {"direct": _or(math.nan, self._queue.depth), "chunks": chunks}
        meaning = "Direct requests that wait, and jobs' unfinished chunks"
        yield _by("queue", GaugeMetricFamily, "antilogy_queue_depth", meaning, depths)
        free = {folder.setting: folder.free_bytes for folder in self._store.folders}
        meaning = "Room on the disks that this process writes to"
        yield _by("setting", GaugeMetricFamily, "antilogy_disk_free_bytes", meaning, free)
        if activity:
            yield from _of_jobs_and_runs(activity)


def _of_jobs_and_runs(activity: Activity) -> Iterator[Metric]:
    yield CounterMetricFamily("antilogy_job_rows", "Rows that jobs have done", activity.rows_done)
    yield CounterMetricFamily("antilogy_failed_jobs", "Jobs that failed", activity.failed_jobs)
    meaning = "The age of the oldest job that no worker has begun"
    yield GaugeMetricFamily("antilogy_oldest_waiting_job_seconds", meaning, activity.longest_wait)
    meaning = "Open jobs whose model is being downloaded, or cannot be loaded"
    yield GaugeMetricFamily(
        "antilogy_jobs_waiting_for_models", meaning, activity.waiting_for_models
    )
    meaning = "Retraining runs that have ended"
    yield _by("verdict", CounterMetricFamily, "antilogy_retrainings", meaning, activity.verdicts)
    for name, total in activity.second_reader.items():
        meaning = f"The sum of every second reading's {name}"
        yield CounterMetricFamily(f"antilogy_second_reader_{name}", meaning, total)


def _by(
    label: str,
    kind: type[GaugeMetricFamily | CounterMetricFamily],
    name: str,
    meaning: str,
    values: Mapping[str, float],
) -> Metric:
    family = kind(name, meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


def _or(otherwise: float, measure: Callable[[], int]) -> float:
    try:
        return measure()
    except UnavailableError:
        return otherwise
