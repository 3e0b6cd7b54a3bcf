from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from api import tokens


class TokenAuthentication(authentication.TokenAuthentication):
    """The framework's header, with tokens that are stored hashed."""

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = tokens.holder(key)
        if user is None:
            raise AuthenticationFailed(_("The token is unknown or revoked, or its account is deactivated."))
        return user, None
