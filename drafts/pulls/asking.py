"""Asking for a check, within limits that keep visitors from spending the server's share of GitHub."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _

from drafts.feedback import Voter
from drafts.models import CheckedPull, PullFetch
from drafts.pulls import access
from drafts.quota import DAY, check_rate
from jobs import services as jobs
from jobs.locks import exclusively
from jobs.models import UNFINISHED, Job, Queue
from reviews.pulls.naming import Target

KIND = "drafts.pull"
FRESH = timedelta(minutes=1)
HOUR = timedelta(hours=1)
ADDRESS_CHECKS_AN_HOUR = 30
USER_CHECKS_AN_HOUR = 120
VISITORS_CHECKS_AN_HOUR = 300
# One for everybody, since all visitors share a limit.
_LOCK = 0x70756C6C


def ask(asker: Voter, target: Target) -> CheckedPull | PullFetch:
    """A result of the last minute, or else the request that will bring one. Raises QuotaExceeded."""
    now, user = timezone.now(), asker.user if isinstance(asker.user, User) else None
    if recent := access.visible(asker.user, access.checks_of(target).filter(read_at__gt=now - FRESH)):
        return recent
    with exclusively(_LOCK):
        same = PullFetch.objects.filter(user=user, repository__iexact=target.repository, number=target.number)
        if under_way := same.filter(job__state__in=UNFINISHED).first():
            return under_way
        _check_room(asker)
        # Their requests go with them.
        Job.objects.filter(kind=KIND, created_at__lt=now - DAY).delete()
        job = jobs.enqueue(KIND, Queue.REVIEWS, {}, owner_id=user.pk if user else None)
        return PullFetch.objects.create(**target._asdict(), user=user, asker=asker.digest, job=job)


def _check_room(asker: Voter) -> None:
    own = PullFetch.objects.filter(asker=asker.digest)
    if asker.user.is_authenticated:
        message = _("You have reached the limit of %(limit)d pull requests an hour. Try again in %(wait)d min.")
        check_rate(own, "asked_at", USER_CHECKS_AN_HOUR, HOUR, message)
        return
    message = _("Your address has checked %(limit)d pull requests in an hour. Sign in, or try again in %(wait)d min.")
    check_rate(own, "asked_at", ADDRESS_CHECKS_AN_HOUR, HOUR, message)
    message = _("Visitors have checked %(limit)d pull requests in an hour. Sign in, or try again in %(wait)d min.")
    check_rate(PullFetch.objects.filter(user=None), "asked_at", VISITORS_CHECKS_AN_HOUR, HOUR, message)
