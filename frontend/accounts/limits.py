"""Saying which of ACCOUNT_RATE_LIMITS was reached. allauth does the counting."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

_ACTIONS = {
    "account_signup": "signup",
    "socialaccount_signup": "signup",
    "account_reset_password": "reset_password",
    "account_reset_password_from_key": "reset_password_from_key",
    "account_change_password": "change_password",
    "account_set_password": "change_password",
    "account_email": "manage_email",
}


def stated(action: str) -> str:
    """Each rate is written COUNT/MINUTESm/PER."""
    wording = {
        "ip": _("%(count)s in %(minutes)s min from one IP address"),
        "user": _("%(count)s in %(minutes)s min for one account"),
        "key": _("%(count)s in %(minutes)s min for one username or e-mail address"),
    }
    if action == "login_failed":
        wording["key"] = _("%(count)s in %(minutes)s min for one username from one IP address")
    rates = [rate.split("/") for rate in settings.ACCOUNT_RATE_LIMITS[action].split(",")]
    limits = [wording[per] % {"count": count, "minutes": span.removesuffix("m")} for count, span, per in rates]
    return _("The limit is %(limits)s. Try again later.") % {"limits": _(", and ").join(limits)}


def too_many(request: HttpRequest) -> HttpResponse:
    assert request.resolver_match
    context = {"heading": _("Too many attempts"), "text": stated(_ACTIONS[str(request.resolver_match.url_name)])}
    return render(request, "account/notice.html", context, status=429)
