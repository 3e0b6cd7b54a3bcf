"""What a request is called in the log and the metrics. Its path will not do: that may hold a key, or anything."""

from django.conf import settings
from django.http import HttpRequest
from django.urls import Resolver404, resolve

_METHODS = frozenset(("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"))


def route_of(request: HttpRequest) -> str:
    if request.resolver_match:
        return request.resolver_match.view_name
    if request.path_info.startswith(settings.STATIC_URL):
        return "static"
    try:  # A middleware may have answered before the address was looked up.
        return resolve(request.path_info).view_name
    except Resolver404:
        return "unknown"


def method_of(request: HttpRequest) -> str:
    return request.method if request.method in _METHODS else "OTHER"
