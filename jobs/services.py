"""Every change of a job's state. Each is one conditional UPDATE, so racing processes cannot both make it."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import Expression, F, Max, Min, Q, QuerySet
from django.db.models.functions import Now

from equivalence.language import Text
from jobs import log_context, selectors, waking
from jobs.models import UNFINISHED, Job, Queue, State
from jobs.signals import job_ended

MAX_ATTEMPTS = 3


def enqueue(
    kind: str,
    queue: Queue,
    arguments: Mapping[str, Any],
    *,
    owner_id: int | None = None,
    low_priority: bool = False,
    delay: float = 0,
) -> Job:
    """Store a job in the caller's transaction. A worker is woken after the commit, or else by the next sweep."""
    job = Job.objects.create(
        kind=kind,
        queue=queue,
        arguments={**arguments, **log_context.origin()},
        owner_id=owner_id,
        low_priority=low_priority,
        run_after=from_now(delay) if delay else None,
    )
    if not delay and selectors.workers(queue).exists():
        transaction.on_commit(lambda: waking.wake(queue))
    return job


def cancel(job: Job) -> bool:
    """False if it had already ended. From here on a running attempt can write nothing, and soon it stops."""
    return end(Job.objects.filter(state__in=UNFINISHED), job, State.CANCELLED)


def claim(queue: str, worker: str) -> Job | None:
    """Lease the job whose turn it is."""
    while (chosen := _next_in_turn(queue)) is not None:
        lease = uuid4()
        selectors.due(queue).filter(pk=chosen).update(
            state=State.RUNNING,
            lease=lease,
            leased_until=from_now(settings.LEASE_SECONDS),
            worker=worker,
            attempts=F("attempts") + 1,
            started_at=Now(),
        )
        if job := Job.objects.filter(pk=chosen, lease=lease).first():
            return job
    return None


def _next_in_turn(queue: str) -> int | None:
    """The oldest job of the owner who has gone longest without a turn."""
    oldest = selectors.due(queue).values_list("low_priority", "owner").annotate(Min("pk"))
    heads: list[tuple[bool, int | None, int]] = list(oldest)
    if len(heads) < 2:
        return heads[0][2] if heads else None
    theirs = Job.objects.filter(Q(owner__in=[owner for _, owner, _ in heads]) | Q(owner=None), queue=queue)
    last_turns = theirs.exclude(started_at=None).values_list("owner").annotate(Max("started_at"))
    waited = {owner: moment.timestamp() for owner, moment in last_turns}
    return min((low_priority, waited.get(owner, 0), pk) for low_priority, owner, pk in heads)[2]


def held(job: Job) -> QuerySet[Job]:
    """The job's row, as long as the lease under which `job` was read still stands."""
    return Job.objects.filter(pk=job.pk, state=State.RUNNING, lease=job.lease)


def renew(job: Job) -> bool:
    return bool(held(job).update(leased_until=from_now(settings.LEASE_SECONDS)))


def hand_back(running: QuerySet[Job]) -> None:
    """Queue running jobs again, at no cost of an attempt."""
    running.filter(state=State.RUNNING).update(state=State.QUEUED, lease=None, attempts=F("attempts") - 1)


def retry_or_fail(running: QuerySet[Job], job: Job, cause: Text) -> None:
    """End an attempt that went wrong, if `running` still holds the job."""
    if job.attempts >= MAX_ATTEMPTS:
        reason = Text(f"{cause.zh}已尝试 {job.attempts} 次。", f"{cause.en} It was tried {job.attempts} times.")
        end(running, job, State.FAILED, reason)
        return
    pause = settings.SWEEP_SECONDS * (job.attempts - 1)
    running.filter(pk=job.pk).update(
        state=State.QUEUED, lease=None, run_after=from_now(pause) if pause else None, **_reason_columns(cause)
    )


@transaction.atomic
def end(among: QuerySet[Job], job: Job, state: State, reason: Text | None = None) -> bool:
    """End the job if it is `among` these."""
    if not among.filter(pk=job.pk).update(state=state, lease=None, ended_at=Now(), **_reason_columns(reason)):
        return False
    job_ended.send(Job, job=Job.objects.get(pk=job.pk))
    return True


def from_now(seconds: float) -> Expression:
    return Now() + timedelta(seconds=seconds)


def _reason_columns(reason: Text | None) -> dict[str, str]:
    return {"reason_zh": reason.zh if reason else "", "reason_en": reason.en if reason else ""}
