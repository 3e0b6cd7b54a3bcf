"""Values that work, but that a server on the internet must not have."""

import re
from collections.abc import Iterator

from django.core.checks.security import base as deploy_check
from django.core.exceptions import ImproperlyConfigured

from precedent.environment.network import allowed_hosts, public_url
from precedent.environment.services import github_api_url
from precedent.environment.storage import secret_key, secret_key_source
from precedent.remote.addresses import is_loopback
from reviews.github import configured
from reviews.github.configured import variable

MIN_SHARED_SECRET_LENGTH = 16
# Others hold these too: GitHub, and whatever collects the metrics.
_SHARED_SECRETS = ("PRECEDENT_WEBHOOK_SECRET", "PRECEDENT_METRICS_TOKEN")
# Each is too long to turn up in a random secret by chance.
_PLACEHOLDER = re.compile(
    r"change.?(me|this)|replace.?(me|this|with)|insecure|placeholder|password|example|your.?(secret|token)|secret.?key",
    re.IGNORECASE,
)
_HOW = 'Make one with: python -c "import secrets; print(secrets.token_urlsafe(48))"'


def refuse_unsafe() -> None:
    """A server with no public address may be someone's trial, and is only warned."""
    if public_url() and (first := next(unsafe(), None)):
        raise ImproperlyConfigured(first)


def unsafe() -> Iterator[str]:
    yield from _weak_secrets()
    if "*" in allowed_hosts():
        yield "PRECEDENT_ALLOWED_HOSTS holds *, so the server answers to any stranger's host name. List the names."
    if configured.token() and github_api_url().startswith("http://") and not is_loopback(github_api_url()):
        yield "PRECEDENT_GITHUB_API_URL would send GitHub's token unencrypted: use https://."


def _weak_secrets() -> Iterator[str]:
    secrets = [(secret_key_source(), secret_key(), deploy_check.SECRET_KEY_MIN_LENGTH)]
    secrets += [(name, variable(name), MIN_SHARED_SECRET_LENGTH) for name in _SHARED_SECRETS if variable(name)]
    first_use: dict[str, str] = {}
    for name, value, length in secrets:
        if len(value) < length or not _looks_random(value):
            yield f"{name} is weak: it must hold at least {length} random characters, and no placeholder. {_HOW}"
        elif first_use.setdefault(value, name) != name:
            yield f"{name} must differ from {first_use[value]}. {_HOW}"


def _looks_random(secret: str) -> bool:
    is_repetition = secret in (secret * 2)[1:-1]
    is_varied = len(set(secret)) >= deploy_check.SECRET_KEY_MIN_UNIQUE_CHARACTERS
    return is_varied and not is_repetition and not _PLACEHOLDER.search(secret)
