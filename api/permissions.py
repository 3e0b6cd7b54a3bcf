from django.conf import settings
from rest_framework.permissions import BasePermission
from rest_framework.request import Request


class MayRead(BasePermission):
    """Anyone, unless the server requires sign-in."""

    def has_permission(self, request: Request, view: object) -> bool:
        return not settings.REQUIRE_SIGN_IN or request.user.is_authenticated
