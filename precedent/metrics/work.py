"""The queues, the workers and what they stand on, as of the moment of the scrape."""

from collections.abc import Iterator, Mapping
from datetime import timedelta
from statistics import fmean

from django.db import Error as DatabaseError
from prometheus_client.core import GaugeMetricFamily as Gauge

from jobs import statistics
from jobs.models import Queue
from jobs.reachability import broker_problem

# Jobs' rows are deleted, so no count of them only rises, as a counter must.
RECENT = timedelta(minutes=5)


def collect() -> list[Gauge]:
    try:
        stored = [*_standings(), *_recent_jobs()]
    except DatabaseError:
        stored = []  # Absent, because a zero would say that nothing waits.
    return [
        Gauge("precedent_database_up", "Whether the database answered.", value=bool(stored)),
        Gauge("precedent_broker_up", "Whether the broker answered.", value=broker_problem() is None),
        *stored,
    ]


def _standings() -> Iterator[Gauge]:
    standings = statistics.standings().items()
    for name, field, meaning in (
        ("queue_depth", "waiting", "Jobs that are due and wait for a worker."),
        ("oldest_job_age_seconds", "oldest_seconds", "How long the oldest waiting job has been due."),
        ("running_jobs", "running", "Jobs that a worker holds."),
        ("workers", "able_workers", "Workers that are up and can do the queue's work."),
    ):
        yield _by_queue(name, meaning, {queue: getattr(standing, field) for queue, standing in standings})
    unable = {queue: len(standing.problems) for queue, standing in standings}
    yield _by_queue("unable_workers", "Workers that are up but lack the sandbox or the frameworks.", unable)


def _recent_jobs() -> Iterator[Gauge]:
    ended = statistics.ended_within(RECENT)
    outcomes = Gauge("precedent_recent_jobs", "Jobs that ended in the last 5 minutes.", labels=("queue", "outcome"))
    waits = Gauge("precedent_recent_job_wait_seconds", "How long they waited.", labels=("queue", "statistic"))
    runs = Gauge("precedent_recent_job_run_seconds", "How long they ran.", labels=("queue", "statistic"))
    for queue in Queue.values:
        jobs = [job for job in ended if job.queue == queue]
        for outcome in statistics.OUTCOMES:
            outcomes.add_metric((queue, outcome.value), sum(job.outcome == outcome for job in jobs))
        _add_summary(waits, queue, [job.waited for job in jobs if job.waited is not None])
        _add_summary(runs, queue, [job.ran for job in jobs if job.ran is not None])
    yield from (outcomes, waits, runs)


def _by_queue(name: str, meaning: str, values: Mapping[str, float]) -> Gauge:
    gauge = Gauge(f"precedent_{name}", meaning, labels=("queue",))
    for queue, value in values.items():
        gauge.add_metric((queue,), value)
    return gauge


def _add_summary(gauge: Gauge, queue: str, seconds: list[float]) -> None:
    if seconds:
        gauge.add_metric((queue, "mean"), fmean(seconds))
        gauge.add_metric((queue, "max"), max(seconds))
