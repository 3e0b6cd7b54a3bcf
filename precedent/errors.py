"""Refusals made outside any view: JSON for the REST API, a page for everyone else."""

import logging
import sys

from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.utils.log import log_response
from django.utils.translation import gettext as _

from api.errors import DatabaseDown, error_response
from frontend.error_pages import error_page
from jobs.outages import outage_behind

logger = logging.getLogger(__name__)

HEALTH_PATH = "/healthz"


def is_for_api(request: HttpRequest) -> bool:
    return request.path_info.startswith(("/api/", HEALTH_PATH))


def refuse(request: HttpRequest, status: int, code: str, detail: str) -> HttpResponse:
    return error_response(status, code, detail) if is_for_api(request) else error_page(status, detail, request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Django takes a session that could not be saved for one that was deleted.
    if cause := outage_behind(exception):
        return _database_down(request, cause)
    if isinstance(exception, DisallowedHost):
        detail = _("This server does not answer to that host name. Its operator can add it to PRECEDENT_ALLOWED_HOSTS.")
        return refuse(request, 400, "unknown_host", detail)
    if isinstance(exception, RequestDataTooBig):
        return refuse(request, 413, "too_large", _("The text is over 16 MB. Go back, and send it as a file."))
    if isinstance(exception, TooManyFilesSent):
        return refuse(request, 413, "too_large", _("That is over 100 files. Go back, and send fewer at a time."))
    return refuse(request, 400, "parse_error", _("The request is malformed, or has too many fields."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 403, "permission_denied", _("Your account may not do this."))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    detail = _("The form has expired, or cookies are blocked. Go back, reload the page and send it again.")
    return refuse(request, 403, "permission_denied", detail)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 404, "not_found", _("There is nothing at this address."))


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception, be that a view's, a middleware's or another error page's."""
    if cause := outage_behind(sys.exception()):
        return _database_down(request, cause)
    return refuse(request, 500, "server_error", _("Something went wrong on our side. The server's log has the cause."))


def _database_down(request: HttpRequest, cause: str) -> HttpResponse:
    error = DatabaseDown()
    response = refuse(request, error.status_code, error.default_code, str(error.detail))
    response["Retry-After"] = error.wait
    if request.method == "GET" and not is_for_api(request):
        response["Refresh"] = error.wait
    # Django logs a response once, so this line takes the place of its traceback.
    log_response("The database is away: %s", cause, response=response, request=request, logger=logger, level="warning")
    return response
