"""The page that says why a request failed, and where to go from there."""

import re
from difflib import get_close_matches
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from conventions.selectors import rulebook_for
from jobs import log_context

MOST_NEAR = 3

_HEADINGS = {
    400: _("This request could not be understood"),
    403: _("This is not allowed"),
    404: _("Page not found"),
    413: _("That is too large"),
    429: _("Too many requests"),
    500: _("The server has failed"),
    503: _("The server is unavailable for now"),
}
_ENTRY_PATH = re.compile(r"/(conventions|disputes)/([^/]{1,200})")


def error_page(status: int, detail: str, request: HttpRequest | None = None) -> HttpResponse:
    """Only a 403 or a 404 knows its visitor. For the others the session may be out of reach, like the database."""
    context: dict[str, Any] = {
        "status": status,
        "heading": _HEADINGS.get(status, status),
        "detail": detail,
        "request_id": log_context.current().get("request_id") if status >= 500 else None,
        "was_sent": request is not None and request.method not in ("GET", "HEAD"),
    }
    known = request if status in (403, 404) and hasattr(request, "user") else None
    if known and status == 404:
        context |= _near_entries(known)
    return HttpResponse(render_to_string("frontend/error.html", context, known), status=status)


def _near_entries(request: HttpRequest) -> dict[str, Any]:
    """What a mistyped or cut-off id may have meant."""
    asked = _ENTRY_PATH.match(request.path_info)
    # An address that matches no route has not been through the sign-in middleware.
    if not asked or (settings.REQUIRE_SIGN_IN and not request.user.is_authenticated):
        return {}
    section, id = asked[1], asked[2].lower()
    rulebook = rulebook_for(request.user)
    entries = {entry.id: entry for entry in getattr(rulebook, section)}
    near = [*get_close_matches(id, entries, MOST_NEAR, cutoff=0.7), *(one for one in entries if one.startswith(id))]
    return {
        section: [entries[one] for one in dict.fromkeys(near)][:MOST_NEAR],
        "words": " ".join(re.findall(r"[^\W_]+", id)),
    }
