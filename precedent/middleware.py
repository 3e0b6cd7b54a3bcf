"""What holds for pages, the admin and the REST API alike."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponseBase
from django.middleware.common import CommonMiddleware
from django.urls import reverse
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django.utils.translation import gettext as _
from django.utils.translation.trans_real import parse_accept_lang_header

from api.webhook_views import MAX_PAYLOAD_BYTES
from precedent.errors import is_for_api, refuse
from reviews.uploads import MAX_REQUEST_BYTES
from validator.language import TAGS, language_for

Handler = Callable[[HttpRequest], HttpResponseBase]

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
# The theme's Alpine.js compiles its expressions, and sizes things by style attributes. Inline scripts stay forbidden.
_ADMIN_POLICY = _POLICY.replace("script-src 'self'", "script-src 'self' 'unsafe-eval'") + (
    "; font-src 'self'; style-src-attr 'unsafe-inline'"
)


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", _policy_for(request.path))
        return response

    return middleware


def _policy_for(path: str) -> str:
    if path.startswith(reverse("admin:index")):
        return _ADMIN_POLICY
    # Chromium holds a form's redirects to form-action too.
    if settings.GITHUB_APP and path.startswith(reverse("account")):
        return _POLICY.replace("form-action 'self'", f"form-action 'self' {settings.GITHUB_APP.web_url}")
    return _POLICY


def choose_language(get_response: Handler) -> Handler:
    """`?lang=` decides, then (for pages only) the last such choice, then Accept-Language."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        is_page = not is_for_api(request)
        asked = _take_language_parameter(request)
        remembered = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME) if is_page else None
        language = language_for(asked or remembered or _accepted_language(request))
        with translation.override(TAGS[language]):
            response = get_response(request)
        response.headers.setdefault("Content-Language", TAGS[language])
        patch_vary_headers(response, ["Accept-Language", "Cookie"] if is_page else ["Accept-Language"])
        if asked and is_page:
            name, year = settings.LANGUAGE_COOKIE_NAME, timedelta(days=365)
            response.set_cookie(name, language, max_age=year, samesite="Lax", secure=settings.SESSION_COOKIE_SECURE)
        return response

    return middleware


def _take_language_parameter(request: HttpRequest) -> str | None:
    """Views never see `lang`: the admin's lists would take it for a filter."""
    query = request.GET.copy()
    asked = query.get("lang")
    query.pop("lang", None)
    request.GET = query  # type: ignore[assignment]
    return asked


def _accepted_language(request: HttpRequest) -> str | None:
    tags = [tag for tag, weight in parse_accept_lang_header(request.headers.get("Accept-Language", "")) if weight]
    spoken = [tag for tag in tags if tag.partition("-")[0] in TAGS]
    return next(iter(spoken or tags), None)


def limit_body(get_response: Handler) -> Handler:
    """Django's own limit leaves out uploaded files, and answers 400 without a reason."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        # int() refuses thousands of digits, and twenty are over any limit.
        length = str(request.META.get("CONTENT_LENGTH", "")).lstrip("0")[:20]
        if length.isdecimal() and int(length) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            limit, detail = _body_limit(request)
            if int(length) > limit:
                return refuse(request, 413, "too_large", detail)
        return get_response(request)

    return middleware


def _body_limit(request: HttpRequest) -> tuple[int, str]:
    if request.path == reverse("api:webhook"):
        return MAX_PAYLOAD_BYTES, _("The payload is over 25 MB.")
    # Its view reads no body but a maintainer's.
    if request.path == reverse("upload"):
        return MAX_REQUEST_BYTES, _("Together these are over 60 MB. Pack them with gzip, or use precedent ingest.")
    return settings.DATA_UPLOAD_MAX_MEMORY_SIZE, _("The request is over 16 MB. A draft may have up to 2 MB.")


class SlashMiddleware(CommonMiddleware):
    """A client follows the usual 301 with a GET, and so loses what it sent to an address without its last slash."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        response = super().process_response(request, response)
        if response.status_code == 301 and is_for_api(request) and request.method not in ("GET", "HEAD"):
            response.status_code = 308
        return response


class SignInMiddleware(LoginRequiredMiddleware):
    """Pages need a signed-in user when the setting says so. REST views have a permission class instead."""

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponseBase | None:
        return super().process_view(request, *view) if settings.REQUIRE_SIGN_IN else None
