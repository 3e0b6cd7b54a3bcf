"""Where allauth's accounts follow this project's rules and wording."""

from typing import Any, ClassVar

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import context
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy as _

from frontend.accounts import admission, guessing, letters, limits, mail

STANDING_KEY = "standing"

# In place of allauth's, whose Chinese is stiff. Signing in and out needs no message.
_MESSAGES = {
    "account/messages/password_changed.txt": _("Your password is changed."),
    "account/messages/password_set.txt": _("Your password is set."),
    "account/messages/email_confirmed.txt": _("Your e-mail address is confirmed."),
    "account/messages/email_confirmation_failed.txt": _("Another account has confirmed this address."),
    "socialaccount/messages/account_connected.txt": _("GitHub is connected. You can now sign in with it."),
    "socialaccount/messages/account_connected_updated.txt": _("GitHub is connected. You can now sign in with it."),
    "socialaccount/messages/account_connected_other.txt": _("That GitHub account is connected to another account."),
}


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages: ClassVar[dict[str, Any]] = {
        **DefaultAccountAdapter.error_messages,
        "username_password_mismatch": _("The username or the password is wrong."),
        "enter_current_password": _("That is not your current password."),
        "username_taken": _("This username is taken."),
    }

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        if guessing.is_over_limit(request, credentials["username"]):
            raise _too_many_failures(guessing.ACTION)
        # Counted for the username alone, a stranger's failures would keep its owner out.
        super().pre_authenticate(request, username=guessing.attempt(request, credentials["username"]))

    def authenticate(self, request: HttpRequest, **credentials: Any) -> User | None:
        user: User | None = super().authenticate(request, **credentials)
        if user:
            guessing.note_success(request, credentials["username"])
        else:
            guessing.note_failure(request, credentials["username"])
        return user

    def validation_error(self, code: str, *arguments: Any) -> ValidationError:
        if code == "too_many_login_attempts":
            return _too_many_failures("login_failed")
        error: ValidationError = super().validation_error(code, *arguments)
        return error

    def add_message(
        self, request: HttpRequest, level: int, message_template: str | None = None, *rest: Any, **options: Any
    ) -> None:
        if text := options.get("message") or _MESSAGES.get(message_template or ""):
            messages.add_message(request, level, text)

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return admission.door(request) != admission.Door.CLOSED

    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        request.session[STANDING_KEY] = admission.standing(user)
        return redirect("account_inactive")

    def is_safe_url(self, url: str) -> bool:
        """allauth would follow `next` to any port of any allowed host, and loopback is always one."""
        # It would also take a bare word for the name of a view.
        is_address = url.startswith(("/", "http://", "https://"))
        return is_address and url_has_allowed_host_and_scheme(url, {context.request.get_host()})

    def is_ajax(self, request: HttpRequest) -> bool:
        """These are pages. Scripts have the REST API."""
        return False

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def get_email_verification_redirect_url(self, email_address: Any) -> str:
        return reverse("account" if context.request.user.is_authenticated else "sign-in")

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        mail.send(letters.compose(template_prefix, email, context))


def _too_many_failures(action: str) -> ValidationError:
    text = _("Too many failed sign-ins. %(limit)s") % {"limit": limits.stated(action)}
    return ValidationError(text, code="too_many_login_attempts")
