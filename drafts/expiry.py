"""When a draft is deleted for its age."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from drafts import services
from drafts.models import Draft
from experiments.models import Run
from jobs.models import UNFINISHED, Queue, State
from jobs.selectors import is_served


def deleted_at(draft: Draft) -> datetime | None:
    """Revising it or running it again begins the time anew."""
    return draft.submitted_at + timedelta(days=settings.KEEP_DRAFTS_DAYS) if settings.KEEP_DRAFTS_DAYS else None


def expired_drafts() -> QuerySet[Draft]:
    if not settings.KEEP_DRAFTS_DAYS:
        return Draft.objects.none()
    checks = Draft.checks.through.objects.filter(draft=OuterRef("pk"), job__state__in=UNFINISHED)
    runs = Run.objects.filter(experiment=OuterRef("experiment"), job__state__in=UNFINISHED)
    if not is_served(Queue.GPU):
        # Or on a server with no card, asking for one would keep a draft for ever.
        runs = runs.exclude(job__queue=Queue.GPU, job__state=State.QUEUED)
    cutoff = timezone.now() - timedelta(days=settings.KEEP_DRAFTS_DAYS)
    return Draft.objects.filter(~Exists(checks), ~Exists(runs), submitted_at__lt=cutoff)


def delete(expired: QuerySet[Draft]) -> int:
    return sum(services.delete_if_among(expired, draft) for draft in expired.only("author"))
