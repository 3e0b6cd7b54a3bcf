"""What the server talks to: GitHub, a mail server and an embedding model."""

import re
from contextlib import suppress
from email.utils import getaddresses
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

from precedent.environment.values import Secret, secret
from precedent.remote.addresses import is_loopback
from reviews.github import configured
from reviews.github.configured import variable
from validator.language import InputError

_SMTP_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}


def github_api_url() -> str:
    try:
        return configured.api_url()
    except InputError as error:
        raise ImproperlyConfigured(error.reason.en) from None


def embedding_model() -> str:
    """A model's name on the hub, or a folder. Empty if no embeddings are to be used."""
    return variable("PRECEDENT_EMBEDDING_MODEL")


class GitHubApp(NamedTuple):
    client_id: str
    secret: str
    web_url: str


def github_app() -> GitHubApp | None:
    """The OAuth app for signing in, on the host whose API is configured."""
    client_id, client_secret = variable("PRECEDENT_GITHUB_CLIENT_ID"), secret("PRECEDENT_GITHUB_CLIENT_SECRET")
    if not (client_id or client_secret):
        return None
    if not (client_id and client_secret):
        raise ImproperlyConfigured(
            "Set both PRECEDENT_GITHUB_CLIENT_ID and PRECEDENT_GITHUB_CLIENT_SECRET, or neither."
        )
    parts = urlsplit(github_api_url().lower())
    # It goes into the content security policy, which has no way to write anything else.
    if not re.fullmatch(r"[a-z0-9.-]+(:[0-9]+)?", parts.netloc):
        raise ImproperlyConfigured(
            "For signing in, PRECEDENT_GITHUB_API_URL needs an ASCII host name or an IPv4 address."
        )
    # github.com and ghe.com keep their API on a subdomain. An Enterprise server keeps it under a path.
    host = parts.netloc if parts.path else parts.netloc.removeprefix("api.")
    return GitHubApp(client_id, client_secret, f"{parts.scheme}://{host}")


class MailServer(NamedTuple):
    host: str
    port: int
    user: str
    password: str
    has_tls: bool
    starts_tls: bool


def mail_server() -> MailServer:
    """The host is empty if no mail is to be sent."""
    url = variable("PRECEDENT_SMTP_URL")
    with suppress(ValueError):
        parts = urlsplit(url)
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        is_server = parts.scheme in _SMTP_PORTS and parts.hostname and parts.port != 0
        has_no_more = parts.path in ("", "/") and not re.search(r"[?#\s]", url)
        if not url or (is_server and has_no_more and bool(user) == bool(password) and (user + password).isascii()):
            if password and parts.scheme == "smtp" and not is_loopback(url):
                raise ImproperlyConfigured(
                    "PRECEDENT_SMTP_URL would send its password unencrypted: use smtps:// or smtp+starttls://."
                )
            host, port = parts.hostname or "", parts.port or _SMTP_PORTS.get(parts.scheme, 25)
            has_tls, starts_tls = parts.scheme == "smtps", parts.scheme == "smtp+starttls"
            return MailServer(host, port, user, Secret(password), has_tls, starts_tls)
    # The value is not quoted: it may hold a password.
    raise ImproperlyConfigured(
        "PRECEDENT_SMTP_URL must look like smtps://USER:PASSWORD@HOST:PORT, or begin with smtp+starttls:// or smtp://, "
        "in ASCII and with special characters percent-encoded."
    )


def mail_sender() -> str:
    sender = variable("PRECEDENT_MAIL_FROM")
    is_needed = sender or variable("PRECEDENT_SMTP_URL")
    addresses = " ".join(address for _name, address in getaddresses([sender]))
    if is_needed and not (sender.isprintable() and re.fullmatch(r"[!-?A-~]+@[\w.-]+", addresses)):
        raise ImproperlyConfigured(
            f"PRECEDENT_MAIL_FROM must be the sender of mails, like Precedent <precedent@example.com>, not {sender!r}."
        )
    return sender
