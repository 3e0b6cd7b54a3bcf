"""Keeping results in a process's memory, for exactly as long as they are right. What is kept must not be changed."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from django.db import connection
from django.db.models import Model

from conventions import marks

P = ParamSpec("P")
T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

# Each needs the trigger of migration 0006.
WATCHED: set[str] = set()
# For each value. A name may hold what a client chose, such as the host.
_MOST_DERIVED = 64


class Memory:
    """For what is read from these models' tables and from nothing else.

    On PostgreSQL, triggers change a table's mark in the transaction that writes it. So no bulk edit, raw SQL, other
    process or rollback gets past. On SQLite there are no marks, and nothing is kept.
    """

    def __init__(self, *models: type[Model], most: int) -> None:
        self._tables = [model._meta.db_table for model in models]
        WATCHED.update(self._tables)
        self._most = most
        self._kept: tuple[object, dict[Any, Any]] = (None, {})

    def recall(self, key: Callable[[], Hashable], read: Callable[[], T]) -> T:
        if connection.vendor != "postgresql":
            return read()
        mark = self._mark()
        return self._recall(mark, [key()], lambda _key: read())[0]

    def recall_each(self, keys: Sequence[K], read: Callable[[K], T]) -> list[T]:
        return self._recall(self._mark(), keys, read) if connection.vendor == "postgresql" else [*map(read, keys)]

    def _recall(self, mark: object, keys: Sequence[K], read: Callable[[K], T]) -> list[T]:
        known, values = self._kept
        if mark != known:
            values = {}
            self._kept = mark, values
        elif len(values) > self._most:
            # The later half stays. A copy, since other threads are reading this one.
            values = dict([*values.copy().items()][self._most // 2 + 1 :])
            self._kept = mark, values
        new = {key: read(key) for key in keys if key not in values}
        # After a change meanwhile, they may be neither the old values nor those for these keys.
        if new and self._mark(afresh=True) == mark:
            values.update(new)
        return [new[key] if key in new else values[key] for key in keys]

    def _mark(self, *, afresh: bool = False) -> object:
        current = marks.current(afresh=afresh)
        return [current[table] for table in self._tables]


def until_changed(
    *models: type[Model], key: Callable[..., Hashable], most: int
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """`key` takes the function's arguments, and gives all that tells one result from another."""
    memory = Memory(*models, most=most)

    def decorate(read: Callable[P, T]) -> Callable[P, T]:
        @wraps(read)
        def recall(*arguments: P.args, **named: P.kwargs) -> T:
            return memory.recall(lambda: key(*arguments, **named), lambda: read(*arguments, **named))

        return recall

    return decorate


def derived(value: object, name: Hashable, make: Callable[[], T]) -> T:
    """What follows from an immutable value alone, such as a convention. It is kept on the value, and goes with it."""
    kept: dict[Hashable, T] = vars(value).setdefault("_derived", {})
    with suppress(KeyError):
        return kept[name]
    if len(kept) >= _MOST_DERIVED:
        kept.clear()
    made = kept[name] = make()
    return made
