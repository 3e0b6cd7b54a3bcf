"""Values that SQLite accepts and PostgreSQL does not."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from django.db import connection, models
from django.db.models import Field

from precedent.backup import BackupError
from precedent.backup.archive import Row
from precedent.backup.values import stored_as

MOST_NAMED = 100

# A surrogate pair, an escape that jsonb refuses, or any other escape.
_ESCAPE = re.compile(r"\\ud[89ab]..\\ud[c-f]..|(\\u0000|\\ud[89a-f]..)|\\.", re.IGNORECASE)

# What is wrong, and the nearest value that fits, or None if there is no such value.
_Misfit = tuple[str, Any]


class Misfits:
    """Finds them in the rows on their way into PostgreSQL, and alters them if that is allowed."""

    def __init__(self, may_alter: bool) -> None:
        self._may_alter = may_alter
        self._named: list[str] = []
        self._count = self._hopeless = 0

    def fitted(self, table: str, fields: Sequence["Field[Any, Any]"], rows: Iterable[Row]) -> Iterator[Row]:
        """Once the restore is bound to be refused, this only looks, so that one run names them all."""
        checks = [(place, check) for place, field in enumerate(fields) if (check := _check_for(stored_as(field)))]
        key = next(place for place, field in enumerate(fields) if field.primary_key)
        for row in rows:
            for place, check in checks:
                if row[place] is not None and (misfit := check(row[place])):
                    self._note(f"{table} {row[key]!r}, {fields[place].column}", misfit)
                    row[place] = misfit[1]
            if not self._is_refused:
                yield row

    def refuse_unless_fitted(self) -> None:
        if self._is_refused:
            advice = "Change them in the old database and back up again"
            if not self._hopeless:
                advice += ", or give --alter-misfits: such characters become U+FFFD, and texts are cut to their limit"
            raise BackupError(f"PostgreSQL cannot hold these values:\n{self.listing()}\n{advice}.")

    def listing(self) -> str:
        more = [f"and {self._count - MOST_NAMED:,} more"] if self._count > MOST_NAMED else []
        return "\n".join(f"  {line}" for line in (*self._named, *more))

    @property
    def _is_refused(self) -> bool:
        return bool(self._hopeless or (self._count and not self._may_alter))

    def _note(self, place: str, misfit: _Misfit) -> None:
        self._count += 1
        self._hopeless += misfit[1] is None
        if self._count <= MOST_NAMED:
            self._named.append(f"{place}: {misfit[0]}")


def _check_for(field: "Field[Any, Any]") -> Callable[[Any], _Misfit | None] | None:
    if isinstance(field, models.JSONField):
        return _json
    if isinstance(field, models.CharField):
        return partial(_text, field.max_length)
    if isinstance(field, models.TextField):
        return partial(_text, None)
    if isinstance(field, models.IntegerField):
        return partial(_integer, *connection.ops.integer_field_range(field.get_internal_type()))
    return None


def _text(limit: int | None, text: str) -> _Misfit | None:
    has_nul, is_long = "\0" in text, limit is not None and len(text) > limit
    if not (has_nul or is_long):
        return None
    faults = ["a NUL"] * has_nul + [f"{len(text):,} characters where {limit} fit"] * is_long
    return ", and ".join(faults), text.replace("\0", "\ufffd")[:limit]


def _json(text: str) -> _Misfit | None:
    fitted = _ESCAPE.sub(lambda escape: r"\ufffd" if escape[1] else escape[0], text)
    return None if fitted == text else ("a NUL or a lone surrogate", fitted)


def _integer(lowest: int, highest: int, number: int) -> _Misfit | None:
    return None if lowest <= number <= highest else (f"{number} is not between {lowest} and {highest}", None)
