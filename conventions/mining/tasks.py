"""Mining's job, and what it does when the layers below announce something."""

from collections.abc import Mapping
from typing import Any

from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from conventions.mining import erasing, jobs, succession
from jobs.attempt import Attempt
from jobs.kinds import handles
from jobs.signals import swept
from reviews import removal
from reviews.models import RemovedPerson, Repository, Thread
from reviews.signals import threads_changed, threads_superseded


@handles(jobs.KIND, time_limit=jobs.TIME_LIMIT)
def mine(attempt: Attempt) -> None:
    from conventions.mining import runs  # Only a worker needs the algorithms.

    runs.work(attempt)


@receiver(threads_changed)
def note_changed_threads(**_signal: Any) -> None:
    jobs.note_change()


@receiver(threads_superseded)
def follow_threads(successors: Mapping[int, int], **_signal: Any) -> None:
    succession.hand_over(successors)


@receiver(swept)
def queue_due_mining(**_signal: Any) -> None:
    jobs.after_sweep()


@receiver(post_save, sender=RemovedPerson)
def erase_person(instance: RemovedPerson, **_signal: Any) -> None:
    """The row is saved just before their comments are deleted."""
    erasing.erase_threads(Thread.objects.filter(pk__in=removal.comments_by(instance.login).values("thread")))


@receiver(post_delete, sender=Repository)
def erase_repository(**_signal: Any) -> None:
    erasing.erase_deleted()
