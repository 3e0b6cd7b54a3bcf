"""What the OpenAPI schema says of every operation."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema, extend_schema_field
from rest_framework import serializers

from validator.language import LANGUAGES

Method = TypeVar("Method", bound=Callable[..., HttpResponse])

_LANGUAGE = OpenApiParameter("lang", enum=LANGUAGES, description="Overrides Accept-Language.")
_RETRY_AFTER = OpenApiParameter(
    "Retry-After", int, "header", response=[429, 503], description="Seconds, if waiting helps."
)
_CODES = {
    400: ("invalid", "parse_error", "unreadable", "unknown_host"),
    401: ("not_authenticated", "authentication_failed"),
    403: ("permission_denied",),
    404: ("not_found",),
    406: ("not_acceptable",),
    413: ("too_large", "too_many_examples"),
    415: ("unsupported_media_type",),
    429: ("throttled", "quota"),
    500: ("server_error",),
    503: ("database_down",),
}
_UNMET = {"get": (403, 415), "delete": (415,), "post": ()}


class Shape(serializers.Serializer[Any]):
    pass


class ErrorSerializer(Shape):
    code = serializers.CharField(help_text="Stable, for programs.")
    detail = serializers.CharField(help_text="The cause, for people.")
    fields = serializers.DictField(  # type: ignore[assignment]
        child=serializers.ListField(child=serializers.CharField()), help_text="What is wrong with each invalid field."
    )


def described(
    name: str,
    success: Any,
    *parameters: OpenApiParameter | type[Shape],
    status: int = 200,
    also: Mapping[int, OpenApiResponse] | None = None,
    without: tuple[int, ...] = (),
    **more: Any,
) -> Callable[[Method], Method]:
    """Each error status is named, and none is left to a wildcard, so that a test can meet an undocumented one."""

    def describe(method: Method) -> Method:
        unmet = (*_UNMET[method.__name__], *without)
        errors = {number: refusal(*codes) for number, codes in _CODES.items() if number not in unmet}
        responses = {status: success, **errors, **(also or {})}
        shown = [*parameters, _LANGUAGE, _RETRY_AFTER]
        return extend_schema(operation_id=name, responses=responses, parameters=shown, **more)(method)

    return describe


def refusal(*codes: str) -> OpenApiResponse:
    return OpenApiResponse(ErrorSerializer, " or ".join(f"`{code}`" for code in codes))


def one_of(*words: str, **options: Any) -> serializers.Field[Any, Any, Any, Any]:
    """A word of a response. `allOf` keeps its enum in place: named after their fields, several would collide."""
    choices = {"enum": [*words, *([None] if options.get("allow_null") else [])]}

    @extend_schema_field({"type": "string", "allOf": [choices]})
    class WordField(serializers.CharField):
        pass

    return WordField(**options)
