"""The one shape of every error: {"code", "detail", "fields"}."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.http import JsonResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

from api.renderers import JSONRenderer

_MAX_NAMED = 20
_WHOLE = "non_field_errors"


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
    default_detail = gettext_lazy(
        "The server cannot reach its database. What is stored is safe. Try again in a moment."
    )
    wait = 5


def no_such(id: object) -> exceptions.NotFound:
    return exceptions.NotFound(_("Nothing has the id %(id)s.") % {"id": id})


def error_response(status: int, code: str, detail: str) -> JsonResponse:
    """For errors that arise outside a REST view."""
    return JsonResponse(error_body(code, detail), status=status, json_dumps_params={"ensure_ascii": False})


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    response = exception_handler(error, context)
    if response is None:
        return None
    # The schema's view would write its errors as YAML.
    request = context["request"]
    request.accepted_renderer, request.accepted_media_type = JSONRenderer(), JSONRenderer.media_type
    if isinstance(error, exceptions.ValidationError):
        fields = dict(islice(_flattened(error.detail, ()), _MAX_NAMED))
        detail = " ".join(f"{name}: {message}" for name, messages in fields.items() for message in messages)
        response.data = error_body("invalid", detail, fields)
    elif isinstance(error, exceptions.NotAuthenticated):
        response.data = error_body("not_authenticated", _("Sign in, or send the header `Authorization: Token KEY`."))
    else:
        response.data = error_body(response.data["detail"].code, response.data["detail"])
    return response


def _flattened(errors: Any, place: tuple[object, ...]) -> Iterator[tuple[str, list[str]]]:
    """A field inside another has a dotted name, such as `files.2.content`."""
    if isinstance(errors, list) and all(isinstance(message, str) for message in errors):
        if errors:
            yield ".".join(map(str, place)) or _WHOLE, errors
        return
    for name, inner in errors.items() if isinstance(errors, dict) else enumerate(errors):
        yield from _flattened(inner, place if name == _WHOLE else (*place, name))


def error_body(code: str, detail: str, fields: dict[str, list[str]] | None = None) -> dict[str, Any]:
    return {"code": code, "detail": detail, "fields": fields or {}}
