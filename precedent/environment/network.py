"""How the server is reached: its address, its host names, the proxies before it and the sites that call it."""

import re
from ipaddress import IPv4Network, IPv6Network, ip_network
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from precedent.environment.values import listed
from reviews.github.configured import variable

Network = IPv4Network | IPv6Network

_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")
_HOST = r"[a-z0-9-]+(\.[a-z0-9-]+)*|\[[0-9a-f:.]+\]"
_PUBLIC_URL_PATTERN = re.compile(rf"https?://({_HOST})(:[1-9][0-9]{{0,4}})?")
_ORIGIN_PATTERN = re.compile(r"\*|[a-z][a-z0-9+.-]*://([a-z0-9_.-]+|\[[0-9a-f:.]+\])(:[1-9][0-9]{0,4})?")
_HOST_PATTERN = re.compile(r"\*|[a-z0-9.-]+|\[[0-9a-f:.]+\]")
# By IP version. No operator has a wider public network, so a wider one holds strangers.
_WIDEST_PUBLIC_PREFIX = {4: 8, 6: 16}


def public_url() -> str:
    """As browsers send an origin. Empty if the server has no one address."""
    url = variable("PRECEDENT_PUBLIC_URL").lower().removesuffix("/")
    if url and not _is_public_url(url):
        # The value is not quoted: it may hold a password.
        raise ImproperlyConfigured(
            "PRECEDENT_PUBLIC_URL must look like https://precedent.example.org, in ASCII, "
            "with a port if need be, and with no user, path or query."
        )
    if url.startswith("https://") and not trusted_proxies():
        raise ImproperlyConfigured(
            "PRECEDENT_PUBLIC_URL begins with https://, so PRECEDENT_TRUSTED_PROXIES must name the proxy that ends "
            "TLS, such as 127.0.0.1. Without it, every request would be redirected for ever."
        )
    return _without_default_port(url)


def _is_public_url(url: str) -> bool:
    try:
        return bool(_PUBLIC_URL_PATTERN.fullmatch(url)) and urlsplit(url).port != 0
    except ValueError:
        return False


def trusted_proxies() -> list[Network]:
    return [_proxy_network(named) for named in listed("PRECEDENT_TRUSTED_PROXIES")]


def _proxy_network(named: str) -> Network:
    try:
        network = ip_network("0.0.0.0/0" if named == "*" else named)
    except ValueError:
        network = None
    # Peers are compared as plain IPv4 addresses, so one written the IPv6 way would never match.
    if network is None or getattr(network.network_address, "ipv4_mapped", None):
        raise ImproperlyConfigured(
            f"PRECEDENT_TRUSTED_PROXIES takes addresses or networks such as 127.0.0.1 or 172.16.0.0/12, not {named!r}."
        )
    is_local = network.is_private and not network.network_address.is_unspecified
    if network.prefixlen < _WIDEST_PUBLIC_PREFIX[network.version] and not is_local:
        raise ImproperlyConfigured(
            f"PRECEDENT_TRUSTED_PROXIES must name only your proxies: with {named}, a stranger could claim any address."
        )
    return network


def allowed_hosts() -> list[str]:
    named = listed("PRECEDENT_ALLOWED_HOSTS")
    for host in named:
        if not _HOST_PATTERN.fullmatch(host):
            raise ImproperlyConfigured(
                f"PRECEDENT_ALLOWED_HOSTS takes host names with no scheme or port, not {host!r}."
            )
    if public := public_url():
        named.append(re.sub(r":[0-9]+$", "", urlsplit(public).netloc))
    return [*_LOOPBACK_HOSTS, *named]


def cors_origins() -> list[str]:
    """As browsers send them: in lower case, with no slash at the end and no default port."""
    origins = []
    for named in listed("PRECEDENT_CORS_ORIGINS"):
        origin = named.removesuffix("/")
        if not _ORIGIN_PATTERN.fullmatch(origin):
            raise ImproperlyConfigured(
                "PRECEDENT_CORS_ORIGINS takes * or origins such as https://editor.example.com:8443, "
                f"with no path or wildcard, not {named!r}."
            )
        origins.append(_without_default_port(origin))
    return origins


def _without_default_port(origin: str) -> str:
    return origin.removesuffix({"http": ":80", "https": ":443"}.get(origin.partition(":")[0], ""))
