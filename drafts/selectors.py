"""Who may see a draft, and how far it has come."""

from dataclasses import dataclass
from typing import Literal

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.db.models.functions import Left

from drafts.models import Draft, Revision
from equivalence.language import Text
from jobs.models import Job, State
from jobs.selectors import waits_for
from reviews.selectors import is_maintainer

Status = Literal["queued", "running", "done", "failed"]
STATUSES: tuple[Status, ...] = ("queued", "running", "done", "failed")

_CANCELLED = Text("已取消。", "It was cancelled.")


@dataclass(frozen=True)
class Progress:
    """`reason` says why it failed. A cancelled draft counts as failed, so that a client stops polling."""

    status: Status
    reason: Text | None = None
    is_cancelled: bool = False
    # Its jobs that have not ended, of which a done draft may still have one on a GPU.
    unfinished: tuple[Job, ...] = ()

    @property
    def state(self) -> str:
        """The status as people are told it."""
        return State.CANCELLED.value if self.is_cancelled else self.status

    @property
    def is_active(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def waits_for(self) -> Text | None:
        return waits_for(self.unfinished[0]) if self.is_active and self.unfinished else None


def with_jobs() -> QuerySet[Draft]:
    return Draft.objects.select_related("experiment").prefetch_related("checks", "experiment__runs__job")


def visible_to(user: User) -> QuerySet[Draft]:
    return with_jobs() if is_maintainer(user) else with_jobs().filter(author=user)


def listed(drafts: QuerySet[Draft]) -> QuerySet[Draft]:
    return drafts.defer("content", "examples_json", "report_json")


def written_by(user: User) -> QuerySet[Draft]:
    """Each has the `opening` of its text, which tells apart those that were pasted with no name."""
    return listed(with_jobs().filter(author=user)).annotate(opening=Left("content", 200))


def revision(draft: Draft, number: int) -> Revision | None:
    return draft if number == draft.revision else draft.earlier.filter(revision=number).first()


def progress(draft: Draft) -> Progress:
    """The draft's row may be older than its jobs, so only the row can say that it is done."""
    runs = {run.device: run.job for run in draft.experiment.runs.all()} if draft.experiment else {}
    on_cpu = [runs["cpu"]] if "cpu" in runs else []
    checks = list(draft.checks.all())
    unfinished = tuple(job for job in [*checks, *on_cpu, runs.get("gpu")] if job and not job.has_ended)
    # Once the CPU run has failed, one more check takes in the verdicts that it did give.
    deciding = on_cpu if draft.is_settled else [*checks, *(job for job in on_cpu if job.state != State.FAILED)]
    for job in deciding:
        if job.state == State.CANCELLED:
            return Progress("failed", _CANCELLED, True, unfinished)
        if job.state == State.FAILED:
            return Progress("failed", job.reason, False, unfinished)
    if draft.is_settled:
        return Progress("done", unfinished=unfinished)
    has_begun = draft.experiment or any(job.state != State.QUEUED for job in checks)
    return Progress("running" if has_begun else "queued", unfinished=unfinished)
