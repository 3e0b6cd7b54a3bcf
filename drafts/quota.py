"""How much one user may submit."""

import math
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from drafts.models import Draft, EarlierRevision, Submission
from jobs.models import UNFINISHED

DAY = timedelta(days=1)
# About as long as a few drafts take.
IN_FLIGHT_RETRY_SECONDS = 10


class QuotaExceeded(Exception):
    """`retry_after` is in seconds, or None if waiting will not help."""

    def __init__(self, message: str, retry_after: int | None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


def check_rate(rows: QuerySet[Any], time: str, limit: int, period: timedelta, message: str) -> None:
    """Refuse one more if `limit` rows have their `time` within the period. The message takes `limit` and `wait`."""
    now = timezone.now()
    recent = rows.filter(**{f"{time}__gt": now - period}).order_by(f"-{time}").values_list(time, flat=True)
    # Once the row at this place is old enough, there is room for another.
    if blocking := recent[limit - 1 : limit].first():
        seconds = math.ceil((blocking + period - now).total_seconds())
        raise QuotaExceeded(message % {"limit": limit, "wait": math.ceil(seconds / 60)}, seconds)


def charge(draft: Draft, *, stores_text: bool) -> None:
    """Count one more run of the draft, or refuse it. The caller holds the author's lock."""
    if stores_text:
        _check_stored(draft)
    _check_today(draft)
    _check_in_flight(draft)
    Submission.objects.create(user_id=draft.author_id)


def _check_stored(draft: Draft) -> None:
    limit, author = settings.DRAFTS_STORED, draft.author_id
    stored = Draft.objects.filter(author=author).count() + EarlierRevision.objects.filter(draft__author=author).count()
    if limit and stored >= limit:
        message = _("You have reached the limit on stored drafts and revisions (%(limit)d). Delete a draft first.")
        raise QuotaExceeded(message % {"limit": limit}, None)


def _check_today(draft: Draft) -> None:
    runs = Submission.objects.filter(user=draft.author_id)
    runs.filter(at__lte=timezone.now() - DAY).delete()
    if limit := settings.DRAFT_RUNS_PER_DAY:
        message = _("You have reached the limit on runs in 24 hours (%(limit)d). Try again in %(wait)d min.")
        check_rate(runs, "at", limit, DAY, message)


def _check_in_flight(draft: Draft) -> None:
    limit = settings.DRAFTS_IN_FLIGHT
    # A GPU job does not count: it may wait for days, through no fault of the user.
    working = Q(checks__state__in=UNFINISHED) | Q(
        experiment__runs__device="cpu", experiment__runs__job__state__in=UNFINISHED
    )
    others = Draft.objects.filter(working, author=draft.author_id, is_settled=False).exclude(pk=draft.pk)
    if limit and others.values("pk").distinct().count() >= limit:
        message = _("You have reached the limit on unfinished drafts (%(limit)d). Wait for one, or cancel one.")
        raise QuotaExceeded(message % {"limit": limit}, IN_FLIGHT_RETRY_SECONDS)
