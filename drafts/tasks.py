from typing import Any

from django.db.models.signals import pre_delete
from django.dispatch import receiver

from drafts import checking, expiry, services
from drafts.models import Draft
from drafts.pulls import asking, keeping
from experiments.models import Run
from experiments.signals import run_ended
from jobs import retention
from jobs.attempt import Attempt
from jobs.kinds import handles
from jobs.models import State
from reviews.models import Repository
from reviews.signals import words_erased

CHECK_SECONDS = 120
PULL_SECONDS = 600

retention.register(retention.Policy("drafts", expiry.expired_drafts, expiry.delete, batch=20))


@handles(checking.KIND, time_limit=CHECK_SECONDS)
def check(attempt: Attempt) -> None:
    draft = Draft.objects.select_related("experiment", "author").get(pk=attempt.job.arguments["draft"])
    checking.check(draft, attempt)


@receiver(run_ended)
def check_with_the_verdicts(run: Run, **_signal: Any) -> None:
    drafts = Draft.objects.filter(experiment=run.experiment_id).only("author")
    if run.job.state != State.CANCELLED and (draft := drafts.first()):
        checking.queue(draft)


@receiver(pre_delete, sender=Draft)
def leave_no_work_behind(instance: Draft, **_signal: Any) -> None:
    """A draft is also deleted in the admin, and along with its author."""
    services.discard_work(instance)


@handles(asking.KIND, time_limit=PULL_SECONDS)
def check_pull_request(attempt: Attempt) -> None:
    from drafts.pulls import job  # Only a worker needs httpx.

    job.work(attempt)


@receiver(pre_delete, sender=Repository)
def forget_its_pull_requests(instance: Repository, **_signal: Any) -> None:
    keeping.forget_repository(instance)


@receiver(words_erased)
def forget_their_titles(**_signal: Any) -> None:
    keeping.forget_removed_people()
