"""Making API tokens, and finding whose one is."""

import hashlib
import secrets

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from api.models import Token

# Lets a person or a secret scanner tell what a stray token is.
_PREFIX = "prec_"
_SHOWN = len(_PREFIX) + 6


def issue(token: Token) -> str:
    """Save a new token and return its key, which cannot be read again."""
    token.key = _PREFIX + secrets.token_hex(24)
    token.digest, token.start = _digest(token.key), token.key[:_SHOWN]
    token.save()
    return token.key


@transaction.atomic
def issue_to(username: str) -> str:
    """A new key for that user, who is made, as a contributor with no password, if there is none."""
    name = User._meta.get_field("username").clean(User.normalize_username(username), None)
    user, _ = User.objects.get_or_create(username=name, defaults={"password": make_password(None)})
    if not user.is_active:
        raise ValidationError("The account is deactivated. A maintainer can activate it in the admin.")
    return issue(Token(user=user))


def holder(key: str) -> User | None:
    return User.objects.filter(tokens__digest=_digest(key), is_active=True).first()


def _digest(key: str) -> str:
    # A key is 192 random bits, so a slow, salted hash would add nothing.
    return hashlib.sha256(key.encode()).hexdigest()
