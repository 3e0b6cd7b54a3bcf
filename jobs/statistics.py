"""How the queues stand. It is read from the database, so it covers the workers of every machine."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Count, Min, Q
from django.db.models.functions import Coalesce, Now
from django.utils import timezone

from jobs import selectors
from jobs.models import UNFINISHED, Job, Queue, State, Worker
from jobs.services import from_now

OUTCOMES = tuple(state for state in State if state not in UNFINISHED)
# A sweep that is merely slow is not taken for a missing one.
_SWEEP_GRACE_SECONDS = 30


@dataclass(frozen=True)
class Standing:
    """`oldest_seconds` leaves out jobs of low priority, which are meant to wait for as long as others come."""

    waiting: int
    oldest_seconds: float
    running: int
    able_workers: int
    # Why each of its other workers cannot do the work, in English.
    problems: tuple[str, ...]


@dataclass(frozen=True)
class Ended:
    """The times are of the last attempt, and None for a job that never began."""

    queue: str
    outcome: str
    waited: float | None
    ran: float | None


def standings() -> dict[str, Standing]:
    return {queue: _standing(queue) for queue in Queue.values}


def _standing(queue: str) -> Standing:
    due_since = Min(Coalesce("run_after", "created_at"), filter=Q(low_priority=False))
    due = selectors.due(queue).aggregate(count=Count("pk"), since=due_since)
    problems = list(selectors.workers(queue).values_list("problem_en", flat=True))
    return Standing(
        waiting=due["count"],
        oldest_seconds=_between(due["since"], timezone.now()) if due["since"] else 0,
        running=Job.objects.filter(queue=queue, state=State.RUNNING).count(),
        able_workers=problems.count(""),
        problems=tuple(filter(None, problems)),
    )


def ended_within(window: timedelta) -> list[Ended]:
    recent = Job.objects.filter(ended_at__gte=Now() - window)
    rows = recent.values_list("queue", "state", Coalesce("run_after", "created_at"), "started_at", "ended_at")
    return [
        Ended(queue, state, _between(due, began), _between(began, end))
        if began and end
        else Ended(queue, state, None, None)
        for queue, state, due, began, end in rows
    ]


def is_unswept() -> bool:
    """Whether something that any sweep clears away has been lying there."""
    long_ago = from_now(-_SWEEP_GRACE_SECONDS - 2 * settings.SWEEP_SECONDS - settings.LEASE_SECONDS)
    abandoned = Job.objects.filter(state=State.RUNNING, leased_until__lt=long_ago)
    return abandoned.exists() or Worker.objects.filter(present_until__lt=long_ago).exists()


def _between(earlier: datetime, later: datetime) -> float:
    # One of the two may be from another machine's clock.
    return max(0.0, (later - earlier).total_seconds())
