"""Who gets an account: the way of registering, applications and invitations. And the counts of attempts."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

MAX_ABOUT_LENGTH = 1000


class Registration(models.Model):
    """One row at most. With none, registration is by approval."""

    class Mode(models.TextChoices):
        APPROVAL = "approval", _("By approval: anyone may apply, and a maintainer decides")
        INVITATION = "invitation", _("By invitation: only with a maintainer's link")
        OPEN = "open", _("Open: anyone gets an account at once")

    ONLY = 1

    id = models.PositiveSmallIntegerField(primary_key=True, default=ONLY, editable=False)
    mode = models.CharField(
        _("who may register"),
        max_length=16,
        choices=Mode,
        default=Mode.APPROVAL,
        help_text=_("An account may run code in this server's sandbox. An invitation works whichever you choose."),
    )

    class Meta:
        verbose_name = verbose_name_plural = _("registration")
        default_permissions = ("view", "change")
        constraints = (models.CheckConstraint(condition=models.Q(id=1), name="one_registration"),)

    def __str__(self) -> str:
        return str(_("Who may register"))


class Application(models.Model):
    """Tells an account that waits or was rejected from one that was deactivated: all three are inactive."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        APPROVED = "approved", _("Approved")
        REJECTED = "rejected", _("Not approved")

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, verbose_name=_("user"))
    about = models.TextField(_("in their own words"), max_length=MAX_ABOUT_LENGTH)
    # For the mail that tells them of the approval.
    language = models.CharField(max_length=16)
    state = models.CharField(_("state"), max_length=16, choices=State, default=State.WAITING, db_index=True)
    created_at = models.DateTimeField(_("applied at"), auto_now_add=True)
    decided_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("decided by")
    )
    decided_at = models.DateTimeField(_("decided at"), null=True)

    class Meta:
        verbose_name = _("application for an account")
        verbose_name_plural = _("applications")
        default_permissions = ("view", "change")
        ordering = ("-created_at",)

    def __str__(self) -> str:
        return self.user.username


class Invitation(models.Model):
    """A link that makes one account. Only its digest is stored."""

    note = models.CharField(_("for whom"), max_length=200, help_text=_("Only maintainers see this."))
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("invited by")
    )
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    expires_at = models.DateTimeField(_("expires at"))
    is_revoked = models.BooleanField(default=False)
    # Outlives the account, so that deleting that does not revive the link.
    used_at = models.DateTimeField(null=True)
    used_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("used by")
    )
    # Known only to the instance that was just issued.
    key = ""

    class Meta:
        verbose_name = _("invitation")
        verbose_name_plural = _("invitations")
        ordering = ("-created_at",)

    def __str__(self) -> str:
        return self.note

    @property
    def state(self) -> str:
        if self.used_at:
            return str(_("Used"))
        if self.is_revoked:
            return str(_("Revoked"))
        return str(_("Expired") if self.expires_at <= timezone.now() else _("Not used yet"))


class AccountCount(models.Model):
    """What a limit on signing in, registering or resetting remembers for a while. See frontend.accounts.counts."""

    digest = models.CharField(primary_key=True, max_length=64)
    value = models.JSONField()
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.digest
