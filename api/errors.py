"""The one shape of every error: {"code", "detail", "fields"}."""

from typing import Any

from django.http import JsonResponse
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler


class Unreadable(exceptions.APIException):
    status_code = 400
    default_code = "unreadable"


class TooLarge(exceptions.APIException):
    status_code = 413
    default_code = "too_large"


class DatabaseDown(exceptions.APIException):
    status_code = 503
    default_code = "database_down"


def error_response(status: int, code: str, detail: str) -> JsonResponse:
    """For errors that arise outside a REST view."""
    return JsonResponse(_body(code, detail), status=status, json_dumps_params={"ensure_ascii": False})


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, exceptions.ValidationError):
        fields = response.data
        detail = " ".join(f"{name}: {message}" for name, messages in fields.items() for message in messages)
        response.data = _body("invalid", detail, fields)
    elif isinstance(error, exceptions.NotAuthenticated):
        # The framework answers 403 here, since a session cookie has no challenge of its own.
        response.status_code = 401
        response["WWW-Authenticate"] = "Session"
        response.data = _body("not_authenticated", _("This server requires you to sign in."))
    else:
        response.data = _body(response.data["detail"].code, response.data["detail"])
    return response


def _body(code: str, detail: str, fields: dict[str, list[str]] | None = None) -> dict[str, Any]:
    return {"code": code, "detail": detail, "fields": fields or {}}
