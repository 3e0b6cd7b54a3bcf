"""Judging the settings, and starting Django whatever they are."""

import os
import secrets
from collections.abc import Iterator
from contextlib import suppress

import django
from django.core.exceptions import ImproperlyConfigured

from precedent import environment
from precedent.doctor.findings import Finding, Status

_ADDRESSES = {"DATABASE_URL": environment.database, "REDIS_URL": environment.redis_url}
_MEND = "Change it in the environment, or in .env for Compose. docs/settings.md describes every setting."


def start_django() -> tuple[list[Finding], set[str]]:
    """Also returns which of the two addresses are malformed. Bad settings leave this process's environment."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "precedent.settings"
    malformed = dict(_malformed_addresses())
    for name in malformed:
        del os.environ[name]
    errors, warnings = [*malformed.values(), *_unwritable_folder(malformed)], list(environment.mistyped())
    with suppress(ImproperlyConfigured):  # Django is about to raise the same.
        warnings += environment.unsafe()
    try:
        django.setup()
    except ImproperlyConfigured as error:
        errors.append(str(error))
        _keep_only_the_places()
        django.setup()
    findings = [Finding("settings", Status.BROKEN, error, _MEND) for error in errors]
    findings += [Finding("settings", Status.NOTE, warning, _MEND) for warning in warnings if warning not in errors]
    return findings or [Finding("settings", Status.OK, "All are valid.")], set(malformed)


def _malformed_addresses() -> Iterator[tuple[str, str]]:
    for name, read in _ADDRESSES.items():
        try:
            read()
        except ImproperlyConfigured as error:
            yield name, str(error)


def _unwritable_folder(malformed: dict[str, str]) -> Iterator[str]:
    folder = environment.data_dir()
    has_key = environment.variable("PRECEDENT_SECRET_KEY") or os.access(folder / "secret-key", os.F_OK)
    if not has_key or (environment.embedded_database() and "DATABASE_URL" not in malformed):
        nearest = next(place for place in (folder, *folder.parents) if os.access(place, os.F_OK))
        if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
            yield f"The data folder {folder} is not writable: set PRECEDENT_DATA_DIR to one that is."


def _keep_only_the_places() -> None:
    """So that a bad setting of another kind does not hide the database and the broker."""
    for name in list(os.environ):
        if name.startswith(("PRECEDENT_", "GITHUB_")) and name != "PRECEDENT_DATA_DIR":
            del os.environ[name]
    os.environ["PRECEDENT_SECRET_KEY"] = secrets.token_hex(32)
