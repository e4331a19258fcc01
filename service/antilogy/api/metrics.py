"""What Prometheus sees of one API process."""

import math
from collections.abc import Callable
from functools import partial

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from antilogy.core.errors import UnavailableError

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120)


class Metrics:
    def __init__(self, depths: dict[str, Callable[[], int]]) -> None:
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
        depth = Gauge(
            "antilogy_queue_depth",
            "Direct requests that wait, and jobs' unfinished chunks",
            ["queue"],
            registry=self.registry,
        )
        for name, measure in depths.items():
            depth.labels(name).set_function(partial(_or_unknown, measure))


def _or_unknown(measure: Callable[[], int]) -> float:
    try:
        return measure()
    except UnavailableError:
        return math.nan
