"""Running a claimed job under a heartbeat."""

import logging
import threading
from collections.abc import Callable

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from equivalence.language import Text
from jobs import job_log, selectors, services
from jobs.attempt import Attempt, JobFailed, LeaseLost
from jobs.kinds import KINDS
from jobs.models import Job, State
from jobs.outages import is_outage, outlast

logger = logging.getLogger(__name__)

WATCH_SECONDS = 0.2
# How long a handler may go on after it has lost its lease.
GRACE_SECONDS = 3

_BUG = Text("任务遇到内部错误，详情见服务器日志。", "The job met an internal error, which the server's log describes.")
_UNKNOWN = Text(
    "工作进程不认识这种任务，版本可能不一致。", "The worker does not know this kind of job: is it up to date?"
)


def run_next(queue: str, worker: str = "in-process") -> bool:
    """Claim and run one job. False if none is due."""
    job = services.claim(queue, worker)
    if job:
        run(job)
    return job is not None


def run(job: Job, when_stuck: Callable[[], object] = lambda: None) -> None:
    """`when_stuck` is called, from another thread, if the handler runs on after it was told to stop."""
    with job_log.logged(job):
        _attempt(job, when_stuck)


def _attempt(job: Job, when_stuck: Callable[[], object]) -> None:
    kind = KINDS.get(job.kind)
    if kind is None:
        services.retry_or_fail(services.held(job), job, _UNKNOWN)
        return
    attempt, returned = Attempt(job), threading.Event()
    if not connection.in_atomic_block:  # Or no other connection could see the lease.
        threading.Thread(target=_watch, args=[attempt, kind.time_limit, returned, when_stuck], daemon=True).start()
    try:
        kind.handler(attempt)
        services.end(services.held(job), job, State.DONE)
    except LeaseLost:
        pass
    except JobFailed as failure:
        services.end(services.held(job), job, State.FAILED, failure.reason)
    except Exception as error:
        if is_outage(error):  # No fault of the job: the worker hands it back.
            raise
        # Whatever a cancelled job trips over, such as its deleted draft, is no fault.
        if services.held(job).exists():
            logger.exception("Attempt %d of %s failed", job.attempts, job)
            services.retry_or_fail(services.held(job), job, _BUG)
    finally:
        returned.set()


def _watch(attempt: Attempt, time_limit: float, returned: threading.Event, when_stuck: Callable[[], object]) -> None:
    try:
        if _lease_ends_first(attempt, time_limit, returned):
            attempt.stop()
            is_stuck = not returned.wait(GRACE_SECONDS) and outlast(lambda: _was_taken_away(attempt.job))
            if is_stuck and not returned.is_set():
                when_stuck()
    finally:
        connection.close()


def _lease_ends_first(attempt: Attempt, time_limit: float, returned: threading.Event) -> bool:
    job, renewed = attempt.job, 0.0
    while not returned.wait(WATCH_SECONDS):
        try:
            if attempt.seconds > time_limit:
                services.end(services.held(job), job, State.FAILED, _too_long(time_limit))
            elif job.low_priority and selectors.due(job.queue).filter(low_priority=False).exists():
                services.hand_back(services.held(job))
            elif attempt.seconds - renewed > settings.LEASE_SECONDS / 4:
                services.renew(job)
                renewed = attempt.seconds
            if not services.held(job).exists():
                return True
        except DatabaseError:
            # The next round reconnects, and renews the lease before a sweep may take it.
            connection.close()
    return False


def _was_taken_away(job: Job) -> bool:
    """A handler that has finished its job may take its time to tidy up."""
    return not Job.objects.filter(pk=job.pk, state=State.DONE, worker=job.worker).exists()


def _too_long(seconds: float) -> Text:
    return Text(f"任务超过了 {seconds:g} 秒的时限。", f"The job ran past its limit of {seconds:g} seconds.")
