"""The kinds of value that a variable may hold."""

import re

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


class Secret(str):
    """Stays out of whatever lists the settings."""

    def __repr__(self) -> str:
        return "'********'" if self else "''"


def secret(*names: str) -> str:
    """The first of these that is set."""
    return Secret(next(filter(None, map(variable, names)), ""))


def listed(name: str) -> list[str]:
    """In lower case. Commas or spaces separate them."""
    return variable(name).lower().replace(",", " ").split()
