"""The middleware that gives each request an id, times it, counts it and logs it."""

import logging
import re
import secrets
import time

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponseBase

from jobs import log_context
from precedent.metrics import requests
from precedent.middleware import Handler
from precedent.routes import method_of, route_of

ID_HEADER = "X-Request-ID"
_WELL_FORMED_ID = re.compile(r"[A-Za-z0-9._-]{8,64}")
# Machines ask for these every few seconds.
_POLLED = ("health", "metrics")

logger = logging.getLogger("precedent.request")


def observe(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        began, given = time.perf_counter(), request.META.get("HTTP_X_REQUEST_ID", "")
        request_id = given if _WELL_FORMED_ID.fullmatch(given) else secrets.token_hex(8)
        request.id = request_id  # type: ignore[attr-defined]
        with log_context.bound(request_id=request_id):
            response = get_response(request)
            _record(request, response.status_code, time.perf_counter() - began)
        response[ID_HEADER] = request_id
        return response

    return middleware


def _record(request: HttpRequest, status: int, seconds: float) -> None:
    method, route = method_of(request), route_of(request)
    requests.count(method, route, status, seconds)
    level = logging.DEBUG if route in _POLLED and status == 200 else logging.INFO
    if logger.isEnabledFor(level):
        fields = {"method": method, "route": route, "status": status, "duration_ms": round(seconds * 1000, 1)}
        who = {"client": request.META.get("REMOTE_ADDR"), "user_id": _user_id(request)}
        logger.log(level, "Request", extra={"fields": fields | who})


def _user_id(request: HttpRequest) -> int | None:
    """Only if the request has looked its user up: the log asks the database nothing, so not even `isinstance`."""
    known = vars(request)
    users = (known.get("user"), known.get("_cached_user"), (known.get("token_identity") or [None])[0])
    return next((user.pk for user in users if user is not None and type(user) is User), None)
