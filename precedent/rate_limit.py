"""The limit on requests of every kind. Accounts have their own, in ACCOUNT_RATE_LIMITS."""

import math

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.translation import gettext as _

from api import request_counts
from api.authentication import token_holder
from drafts.visitors import network_of
from precedent.errors import HEALTH_PATH, is_for_api, refuse
from precedent.middleware import Handler


def limit_rate(get_response: Handler) -> Handler:
    # Monitoring must answer whatever else happens, and GitHub never repeats a delivery that was refused.
    exempt = (HEALTH_PATH, "/metrics")

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not settings.RATE_LIMIT or request.path_info in exempt or request.path == reverse("api:webhook"):
            return get_response(request)
        count = request_counts.counter(settings.REDIS_URL).add(_client(request))
        if count.requests <= settings.RATE_LIMIT:
            return get_response(request)
        seconds = max(1, math.ceil(count.seconds_left))
        detail = _("The limit is %(limit)d requests a minute. Try again in %(seconds)d s.")
        response = refuse(request, 429, "throttled", detail % {"limit": settings.RATE_LIMIT, "seconds": seconds})
        response["Retry-After"] = seconds
        return response

    return middleware


def _client(request: HttpRequest) -> str:
    """A token's holder is counted by account, so that an office does not share one limit."""
    holder = token_holder(request) if is_for_api(request) else None
    return f"account:{holder.pk}" if holder else network_of(request.META.get("REMOTE_ADDR", ""))
