"""The limit on guesses at one username from everywhere, which must not lock out its owner.

One address has too few guesses to reach it, and an address from which the owner has signed in is exempt.
"""

import unicodedata

from allauth.core import ratelimit
from django.core.cache import cache
from django.http import HttpRequest

from drafts.visitors import network_of

ACTION = "login_failed_anywhere"
FAMILIAR_SECONDS = 30 * 24 * 60 * 60


def attempt(request: HttpRequest, username: str) -> str:
    """Who tries which username."""
    return f"{_network(request)} {_folded(username)}"


def is_over_limit(request: HttpRequest, username: str) -> bool:
    if cache.get(_familiar(request, username)):
        return False
    return not ratelimit.consume(request, action=ACTION, key=_folded(username), dry_run=True)


def note_failure(request: HttpRequest, username: str) -> None:
    ratelimit.consume(request, action=ACTION, key=_folded(username))


def note_success(request: HttpRequest, username: str) -> None:
    cache.set(_familiar(request, username), True, FAMILIAR_SECONDS)


def _familiar(request: HttpRequest, username: str) -> str:
    """By the name as it was typed, or an account with a like name would earn the exemption."""
    return f"familiar {_network(request)} {username}"


def _network(request: HttpRequest) -> str:
    return network_of(request.META.get("REMOTE_ADDR", ""))


def _folded(username: str) -> str:
    """PostgreSQL finds an account by its name in capitals, so `ı` and `i` must share a count."""
    return unicodedata.normalize("NFKC", username).upper().casefold()
