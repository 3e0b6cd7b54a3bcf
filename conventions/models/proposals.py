"""The inbox. Nothing here changes what contributors are told until a maintainer takes it up."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from conventions.models.rulebook import Convention, Dispute
from reviews.models import Thread


class Proposal(models.Model):
    class Kind(models.TextChoices):
        CANDIDATE = "candidate", _("Recurring request")
        DISPUTE = "dispute", _("Disagreement")
        IDEA = "idea", _("Proposed by a contributor")
        CHALLENGE = "challenge", _("Challenge")
        CONFLICT = "conflict", _("Upgrade conflict")

    class State(models.TextChoices):
        OPEN = "open", _("Waiting")
        ACCEPTED = "accepted", _("Accepted")
        MERGED = "merged", _("Merged into an entry")
        DISMISSED = "dismissed", _("Dismissed")

    kind = models.CharField(_("kind"), max_length=20, choices=Kind)
    state = models.CharField(_("state"), max_length=20, choices=State, default=State.OPEN, db_index=True)
    title = models.TextField(_("title"))
    # Why the machine proposes it.
    reason_zh = models.TextField(blank=True)
    reason_en = models.TextField(blank=True)
    # A contributor's own words, and the review comment that they point to.
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("author")
    )
    text = models.TextField(_("text"), blank=True)
    url = models.TextField(_("link"), blank=True)
    threads = models.ManyToManyField(Thread, related_name="proposals", blank=True, verbose_name=_("threads"))
    # Its place among those of its kind at the last mining; 1 is the best.
    rank = models.PositiveIntegerField(_("rank"), default=0)
    pull_requests = models.PositiveIntegerField(_("pull requests"), default=0)
    reviewers = models.PositiveIntegerField(_("reviewers"), default=0)
    # Candidate: {"order": [thread], "terms": [text], "examples": [{"path", "before", "after"}]}.
    # Dispute: {"order": [thread], "sides": [{"quotation", "threads": [thread]}]}. A thread is its primary key.
    # Both also have "seen", by which mining knows them again, and perhaps "is_erased". Conflict: {"id", "catalogue"}.
    details = models.JSONField(default=dict, blank=True)
    # What it is about or, once it is taken up, what it became or went into.
    convention = models.ForeignKey(
        Convention, models.SET_NULL, null=True, blank=True, related_name="proposals", verbose_name=_("convention")
    )
    dispute = models.ForeignKey(
        Dispute, models.SET_NULL, null=True, blank=True, related_name="proposals", verbose_name=_("dispute")
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    decided_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("decided by")
    )
    decided_at = models.DateTimeField(_("decided"), null=True, blank=True)

    class Meta:
        verbose_name = _("proposal")
        verbose_name_plural = _("proposals")

    def __str__(self) -> str:
        return self.title[:100]
