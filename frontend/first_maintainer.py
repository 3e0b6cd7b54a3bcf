"""The one-time link that makes the first maintainer, in place of a default password.

Its token lives in the server's memory only, so a link found in an old log is worthless.
"""

import mmap
import secrets

from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Q
from django.utils.crypto import constant_time_compare

_LENGTH = 43
_NONE = bytes(_LENGTH)
# Processes that are forked from this one share it, so a token that one of them spends is spent for all.
_token = mmap.mmap(-1, _LENGTH)


def invite() -> str | None:
    """A fresh token, or None when there is a maintainer already."""
    token = None if _maintainer_exists() else secrets.token_urlsafe(_LENGTH)[:_LENGTH]
    _token[:] = token.encode() if token else _NONE
    return token


def is_invited(token: str) -> bool:
    current = _token[:]
    return current != _NONE and constant_time_compare(token, current) and not _maintainer_exists()


def appoint(user: User, token: str) -> bool:
    """Save the user as the first maintainer and spend the token, unless someone else was quicker."""
    with transaction.atomic():
        # There is no user's row yet to take turns on, so the row that stands for their table serves.
        ContentType.objects.select_for_update().get(app_label="auth", model="user")
        if not is_invited(token):
            return False
        user.is_staff = user.is_superuser = True
        user.save()
    _token[:] = _NONE
    return True


def _maintainer_exists() -> bool:
    return User.objects.filter(Q(is_staff=True) | Q(is_superuser=True)).exists()
