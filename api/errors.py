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


class TooManyExamples(exceptions.APIException):
    status_code = 413
    default_code = "too_many_examples"


class OverQuota(exceptions.APIException):
    status_code = 429
    default_code = "quota"

    def __init__(self, detail: str, wait: int | None) -> None:
        super().__init__(detail)
        # The framework sends this as Retry-After.
        self.wait = wait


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
        response.data = _body("not_authenticated", _("Sign in, or send the header `Authorization: Token KEY`."))
    else:
        response.data = _body(response.data["detail"].code, response.data["detail"])
    return response


def _body(code: str, detail: str, fields: dict[str, list[str]] | None = None) -> dict[str, Any]:
    return {"code": code, "detail": detail, "fields": fields or {}}
