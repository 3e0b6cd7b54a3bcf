"""The lines that say what became of an attempt, and the job's name on all that is logged meanwhile."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error as DatabaseError

from jobs import log_context
from jobs.models import Job

logger = logging.getLogger(__name__)


@contextmanager
def logged(job: Job) -> Iterator[None]:
    began, request_id = time.monotonic(), job.arguments.get("request_id")
    with log_context.bound(job_id=job.pk, kind=job.kind, attempt=job.attempts, request_id=request_id):
        logger.info("Attempt began", extra={"fields": {"queue": job.queue, "worker": job.worker}})
        try:
            yield
        finally:
            if logger.isEnabledFor(logging.INFO):
                milliseconds = round((time.monotonic() - began) * 1000, 1)
                logger.info("Attempt ended", extra={"fields": {"state": _state(job), "duration_ms": milliseconds}})


def _state(job: Job) -> str:
    with suppress(DatabaseError):
        return Job.objects.filter(pk=job.pk).values_list("state", flat=True).first() or "deleted"
    return "unknown"
