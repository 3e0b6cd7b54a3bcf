"""Which ended jobs nothing would miss."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, ForeignObjectRel, Max, OuterRef, Q, QuerySet
from django.db.models.functions import Now

from jobs.models import UNFINISHED, Job


def expired_jobs() -> QuerySet[Job]:
    if not settings.KEEP_JOBS_DAYS:
        return Job.objects.none()
    old = Job.objects.filter(ended_at__lt=Now() - timedelta(days=settings.KEEP_JOBS_DAYS)).exclude(state__in=UNFINISHED)
    # The admin's inbox shows the latest mining. Read now, or the deletion would scan the table while it holds its lock.
    latest_of_each_kind = [latest for _kind, latest in Job.objects.values_list("kind").annotate(Max("pk"))]
    return old.filter(_is_not_the_last_turn(), *_unreferenced()).exclude(pk__in=latest_of_each_kind)


def _is_not_the_last_turn() -> Q:
    """Whose turn it is follows from each owner's latest start on a queue."""
    later = Job.objects.filter(queue=OuterRef("queue"), started_at__gt=OuterRef("started_at"))
    return (
        Q(started_at=None)
        | Q(Exists(later.filter(owner=OuterRef("owner"))))
        | Q(Exists(later.filter(owner=None)), owner=None)
    )


def _unreferenced() -> list[Q]:
    """A draft, a run, an upload or a sync reads its state from its job. So will whatever comes to point at one."""
    fields = Job._meta.get_fields(include_hidden=True)
    # A many-to-many field is there twice: as itself, and as the foreign key of its table.
    keys = [one.field for one in fields if isinstance(one, ForeignObjectRel) and not one.many_to_many]
    return [Q(~Exists(key.model._base_manager.filter(**{key.name: OuterRef("pk")}))) for key in keys]
