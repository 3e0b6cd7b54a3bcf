"""The kinds of value that a variable may hold."""

import re
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from reviews.github.configured import variable


def flag(name: str) -> bool:
    value = variable(name).lower()
    if value in ("1", "true", "yes", "on"):
        return True
    if value in ("", "0", "false", "no", "off"):
        return False
    raise ImproperlyConfigured(f"{name} must be true or false, not {value!r}.")


def whole_number(name: str, default: int) -> int:
    value = variable(name)
    if value and not re.fullmatch(r"[0-9]{1,9}", value):
        raise ImproperlyConfigured(f"{name} must be a whole number from 0 to 999999999, not {value!r}.")
    return int(value) if value else default


def seconds(name: str, default: float) -> float:
    value = variable(name)
    if value and not (re.fullmatch(r"[0-9]{1,4}(\.[0-9]+)?", value) and 0.1 <= float(value) <= 3600):
        raise ImproperlyConfigured(f"{name} must be a number of seconds from 0.1 to 3600, not {value!r}.")
    return float(value) if value else default


def days(name: str) -> int:
    """0 if unset. The limit keeps a date so many days away within the calendar."""
    value = variable(name) or "0"
    if not (re.fullmatch(r"[0-9]{1,5}", value) and int(value) <= 36500):
        raise ImproperlyConfigured(f"{name} must be a whole number of days from 0 to 36500, not {value!r}.")
    return int(value)


def choice(name: str, among: tuple[str, ...], default: str) -> str:
    value = variable(name).lower() or default
    if value not in among:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(among)}, not {value!r}.")
    return value


class Secret(str):
    """Stays out of whatever lists the settings."""

    def __repr__(self) -> str:
        return "'********'" if self else "''"


def secret(*names: str) -> str:
    """The first of these that is set."""
    name = next(filter(variable, names), names[0])
    if re.search("[\ud800-\udfff]", variable(name)):
        raise ImproperlyConfigured(f"{name} holds bytes that are not text in the system's encoding.")
    return Secret(variable(name))


def path(name: str) -> Path | None:
    try:
        return Path(variable(name)).expanduser().absolute() if variable(name) else None
    except RuntimeError:
        raise ImproperlyConfigured(f"{name} begins with a home folder that is unknown: {variable(name)!r}.") from None


def listed(name: str) -> list[str]:
    """In lower case. Commas or spaces separate them."""
    return variable(name).lower().replace(",", " ").split()
