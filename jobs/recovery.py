"""The sweep: what dead workers and lost messages left undone. Any number of processes may run it at once."""

import time

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from equivalence.language import Text
from jobs import selectors, services, waking
from jobs.models import Job, Queue, State, Worker
from jobs.outages import is_outage
from jobs.signals import swept

_WORKER_DIED = Text(
    "执行任务的工作进程中途退出或失去响应。", "The worker died, or stopped answering, while it ran this job."
)


class Sweeper:
    """While the database is away nobody can renew a lease.

    So silence counts against a worker only once this process has itself been in touch for as long as a lease lasts.
    """

    def __init__(self) -> None:
        self._in_touch_since: float | None = None

    def sweep(self) -> None:
        began = time.monotonic()
        try:
            has_silent_workers = _overdue_jobs().exists() or _absent_workers().exists()
            now = time.monotonic()
            # A database that hung has kept the workers waiting too.
            if self._in_touch_since is None or now - began > settings.LEASE_SECONDS / 2:
                self._in_touch_since = now
            sweep(judges_silence=has_silent_workers and now - self._in_touch_since >= settings.LEASE_SECONDS)
        except Exception as error:
            if is_outage(error):
                self._in_touch_since = None
            raise


def sweep(*, judges_silence: bool = True) -> None:
    if judges_silence:
        # A worker that stalled in a transaction keeps its row locked, and must not hold up every sweep.
        with transaction.atomic():
            _take_back(_overdue_jobs().select_for_update(skip_locked=True))
            Worker.objects.filter(pk__in=_absent_workers().select_for_update(skip_locked=True)).delete()
    for queue in Queue:
        busy = Q(name__in=Job.objects.filter(state=State.RUNNING, queue=queue).values("worker"))
        if waiting := selectors.due(queue).count():
            for _ in range(min(waiting, selectors.workers(queue).exclude(busy).count())):
                waking.wake(queue)
    swept.send(Job)


def bury(worker: str) -> None:
    """For a worker that is known to be dead, there is no need to wait for its lease to run out."""
    Worker.objects.filter(name=worker).delete()
    _take_back(Job.objects.filter(state=State.RUNNING, worker=worker))


def _overdue_jobs() -> QuerySet[Job]:
    return Job.objects.filter(state=State.RUNNING, leased_until__lt=Now())


def _absent_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(present_until__lt=Now())


def _take_back(abandoned: QuerySet[Job]) -> None:
    for job in abandoned:
        services.retry_or_fail(abandoned.filter(lease=job.lease), job, _WORKER_DIED)
