"""/metrics. It is on the public port, so it answers only the scraper and maintainers."""

from collections.abc import Iterable

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import Metric, generate_latest
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from prometheus_client.registry import Collector

from api.authentication import token_holder
from precedent.metrics import requests, work
from reviews.selectors import is_maintainer

_HOW = "Send `Authorization: Bearer` with the server's PRECEDENT_METRICS_TOKEN, or a maintainer's token or session.\n"


class _Everything(Collector):
    def collect(self) -> Iterable[Metric]:
        return [*work.collect(), *requests.collect()]


@login_not_required
@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not _is_scraper(request):
        user = token_holder(request) or request.user
        if not user.is_authenticated:
            return HttpResponse(_HOW, "text/plain", status=401, headers={"WWW-Authenticate": "Bearer"})
        if not is_maintainer(user):
            return HttpResponse(_HOW, "text/plain", status=403)
    return HttpResponse(generate_latest(_Everything()), CONTENT_TYPE_PLAIN_0_0_4)


def _is_scraper(request: HttpRequest) -> bool:
    """Needs no database, so that the scrape can tell that it is down."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    expected = settings.METRICS_TOKEN
    return bool(expected) and scheme.lower() == "bearer" and constant_time_compare(token, expected)
