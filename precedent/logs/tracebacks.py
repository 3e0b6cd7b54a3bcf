"""Tracebacks that quote no draft. Any exception may repeat the text that it choked on, so few get to speak."""

import traceback
from collections.abc import Iterator

WITHHELD = "[its message is logged only with PRECEDENT_LOG_LEVEL=debug]"

# These speak of the machine or of the code, and not of a value.
_TELLING_CLASSES = (OSError, ImportError, AttributeError, NameError, TypeError, IndexError, ArithmeticError)
# Those of the database drivers, the broker's clients and Django, which share names but no base.
_TELLING_NAMES = frozenset(
    ("OperationalError", "InterfaceError", "ProgrammingError", "IntegrityError", "InternalError", "RedisError")
) | {"ImproperlyConfigured", "TemplateDoesNotExist", "TemplateSyntaxError", "ObjectDoesNotExist", "RecursionError"}


def discreet(error: BaseException) -> str:
    """Every frame and class of the chain, causes first."""
    parts = [
        f"Traceback (most recent call last):\n{''.join(traceback.format_tb(one.__traceback__))}{_last_line(one)}"
        for one in _chain(error)
    ]
    return "\nwhich led to:\n".join(reversed(parts))


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def _last_line(error: BaseException) -> str:
    kind = type(error)
    is_telling = isinstance(error, _TELLING_CLASSES) or any(base.__name__ in _TELLING_NAMES for base in kind.__mro__)
    # PostgreSQL's later lines quote the statement and the row.
    message = str(error).partition("\n")[0] if is_telling else WITHHELD
    return f"{kind.__module__.removeprefix('builtins')}.{kind.__qualname__}: {message}".lstrip(".")
