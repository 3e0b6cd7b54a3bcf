"""What the web processes count as they answer."""

import os
from collections.abc import Iterable

from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, disable_created_metrics
from prometheus_client.multiprocess import MultiProcessCollector

from precedent.metrics.sharing import FOLDER_VARIABLE

# Several processes cannot give them, and one process should say the same.
disable_created_metrics()  # type: ignore[no-untyped-call]

_own = CollectorRegistry()
_answered = Counter("precedent_http_requests", "Requests answered.", ("method", "route", "status"), registry=_own)
_latency = Histogram(
    "precedent_http_request_duration_seconds",
    "How long a request took inside the application.",
    ("route",),
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30),
    registry=_own,
)


def count(method: str, route: str, status: int, seconds: float) -> None:
    _answered.labels(method, route, status).inc()
    _latency.labels(route).observe(seconds)


def collect() -> Iterable[Metric]:
    """Of every process that this server has had."""
    source = MultiProcessCollector(None) if FOLDER_VARIABLE in os.environ else _own  # type: ignore[no-untyped-call]
    return source.collect()
