"""Tells session.js of a sign-out, so that it clears the drafts that the browser keeps."""

import secrets
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

COOKIE = "precedent_signed_out"

_SIGNING_OUT = ("sign-out", "admin:logout")

Handler = Callable[[HttpRequest], HttpResponseBase]


def mark_sign_out(get_response: Handler) -> Handler:
    """Clear-Site-Data would take the reader's preferences too, and browsers ignore it over plain HTTP."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        view = request.resolver_match.view_name if request.resolver_match else None
        # Not by the signal `user_logged_out`: whoever's session has expired means to sign out too.
        if request.method == "POST" and view in _SIGNING_OUT and response.status_code < 400:
            year, is_secure = timedelta(days=365), settings.SESSION_COOKIE_SECURE
            response.set_cookie(COOKIE, secrets.token_hex(8), max_age=year, samesite="Lax", secure=is_secure)
        return response

    return middleware
