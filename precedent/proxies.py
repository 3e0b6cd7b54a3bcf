"""The one place that decides who a request is from, and by which scheme. All else reads REMOTE_ADDR."""

import logging
import re
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from precedent.middleware import Handler

Address = IPv4Address | IPv6Address

logger = logging.getLogger(__name__)

_WITH_PORT = re.compile(r"\[(?P<v6>[^]]+)\](:[0-9]+)?|(?P<v4>[0-9.]+):[0-9]+")
# Anyone can cause a warning, so a process gives only so many.
_MAX_WARNINGS = 10


def behind_proxies(get_response: Handler) -> Handler:
    warned: set[str] = set()

    def middleware(request: HttpRequest) -> HttpResponseBase:
        fault = _believe_trusted_proxy(request)
        if fault and settings.PUBLIC_URL and fault not in warned and len(warned) < _MAX_WARNINGS:
            warned.add(fault)
            logger.warning(fault)
        if settings.PUBLIC_URL:
            # What build_absolute_uri begins with, so that no Host header decides where a mailed link leads.
            vars(request)["_current_scheme_host"] = settings.PUBLIC_URL
        return get_response(request)

    return middleware


def _believe_trusted_proxy(request: HttpRequest) -> str | None:
    """Returns what seems to be wrong with the proxy's set-up, if anything."""
    hops, schemes = request.META.get("HTTP_X_FORWARDED_FOR", ""), request.META.get("HTTP_X_FORWARDED_PROTO", "")
    peer = _parse(request.META.get("REMOTE_ADDR", ""))
    if peer is None:
        return None
    request.META["REMOTE_ADDR"] = str(_client(peer, hops))
    if not (hops or schemes):
        return None
    if not _is_trusted(peer):
        return f"Ignoring X-Forwarded-* from {peer}. If that is your proxy, add it to PRECEDENT_TRUSTED_PROXIES."
    # Only the last is the peer's own word.
    if (scheme := schemes.rpartition(",")[2].strip().lower()) in ("http", "https"):
        request.META["wsgi.url_scheme"] = scheme
    return None if hops and schemes else f"The proxy at {peer} must send both X-Forwarded-For and X-Forwarded-Proto."


def _client(peer: Address, hops: str) -> Address:
    """Each proxy appends whom it heard from. Left of the first stranger is only what that stranger claims."""
    client = peer
    for hop in reversed(hops.split(",")):
        if not _is_trusted(client) or (earlier := _parse(hop)) is None:
            break
        client = earlier
    return client


def _is_trusted(address: Address) -> bool:
    return any(address in network for network in settings.TRUSTED_PROXIES)


def _parse(text: str) -> Address | None:
    text = text.strip()
    if match := _WITH_PORT.fullmatch(text):
        text = match["v6"] or match["v4"]
    with suppress(ValueError):
        # A zone may be any text.
        address = ip_address(text.partition("%")[0])
        return address if isinstance(address, IPv4Address) else address.ipv4_mapped or address
    return None
