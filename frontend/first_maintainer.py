"""The one-time link that makes the first maintainer, in place of a default password.

Its token lives in this process only, so a link found in an old log is worthless.
"""

import secrets
import threading

from django.contrib.auth.models import User
from django.db.models import Q
from django.utils.crypto import constant_time_compare

_token: str | None = None
_turn = threading.Lock()


def invite() -> str | None:
    """A fresh token, or None when there is a maintainer already."""
    global _token
    _token = None if _maintainer_exists() else secrets.token_urlsafe(32)
    return _token


def is_invited(token: str) -> bool:
    return _token is not None and constant_time_compare(token, _token) and not _maintainer_exists()


def appoint(user: User, token: str) -> bool:
    """Save the user as the first maintainer and spend the token, unless someone else was quicker."""
    global _token
    with _turn:
        if not is_invited(token):
            return False
        user.is_staff = user.is_superuser = True
        user.save()
        _token = None
        return True


def _maintainer_exists() -> bool:
    return User.objects.filter(Q(is_staff=True) | Q(is_superuser=True)).exists()
