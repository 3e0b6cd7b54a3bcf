"""All that differs between the databases. An engine only tells which rows match, so both give the same order."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, NewType

from django.db import connection
from django.db.models import Model

# In an engine's own language. It is made of terms, which hold no ASCII but small letters and digits.
Condition = NewType("Condition", str)


class Engine(ABC):
    """The index of one model's `terms`."""

    AND: str
    OR: str
    AND_NOT: str
    TERM: str
    PREFIX: str
    TERMS_AS_TEXT = "terms"

    def __init__(self, model: type[Model]) -> None:
        self._table, self._key = model._meta.db_table, model._meta.pk.column
        self._index = f"{self._table}_terms"

    def term(self, term: str) -> Condition:
        return Condition(self.TERM.format(term))

    def prefix(self, start: str) -> Condition:
        return Condition(self.PREFIX.format(start))

    def all_of(self, conditions: Iterable[Condition]) -> Condition:
        return Condition(f"({self.AND.join(conditions)})")

    def any_of(self, conditions: Iterable[Condition]) -> Condition:
        return Condition(f"({self.OR.join(conditions)})")

    def without(self, wanted: Condition, unwanted: Condition) -> Condition:
        return Condition(f"({wanted}{self.AND_NOT}{unwanted})")

    def read(self, keys: Iterable[int], *columns: str) -> list[Any]:
        """Each row's key, and those columns."""
        listed = ",".join(f"{key:d}" for key in keys)
        return _rows(f"SELECT {self._key}, {', '.join(columns)} FROM {self._table} WHERE {self._key} IN ({listed})")

    @abstractmethod
    def install(self) -> None:
        """Make the index, unless it is there and whole."""

    @abstractmethod
    def purge(self) -> None:
        """Leave no trace of the terms of deleted rows."""

    @abstractmethod
    def latest(self, condition: Condition, limit: int) -> list[int]:
        """The highest keys that match, highest first."""

    @abstractmethod
    def counts(self, conditions: Sequence[Condition], limit: int) -> list[int]:
        """How many rows match each, up to the limit."""

    @abstractmethod
    def verdicts(self, column: str, condition: Condition) -> dict[str, bool]:
        """For that column of every row, whether the row matches."""


class Fts5(Engine):
    AND, OR, AND_NOT, TERM, PREFIX = " AND ", " OR ", " NOT ", '"{}"', '"{}"*'

    def install(self) -> None:
        """A migration that alters the table makes it anew, and its triggers are lost."""
        index = self._index
        add = f"INSERT INTO {index}(rowid, terms) VALUES (new.{self._key}, new.terms);"
        remove = f"INSERT INTO {index}({index}, rowid, terms) VALUES ('delete', old.{self._key}, old.terms);"
        triggers = {"insert": add, "delete": remove, "update": remove + add}
        names = {name for (name,) in _rows("SELECT name FROM sqlite_master")}
        if names >= {index, *(f"{index}_on_{event}" for event in triggers)}:
            return
        _run(
            f"DROP TABLE IF EXISTS {index}",
            f"CREATE VIRTUAL TABLE {index} USING fts5(terms, content={self._table}, content_rowid={self._key},"
            " tokenize=ascii, detail=none, columnsize=0)",
            f"INSERT INTO {index}({index}) VALUES ('rebuild')",
            *(
                f"CREATE TRIGGER IF NOT EXISTS {index}_on_{event} AFTER {event} ON {self._table} BEGIN {body} END"
                for event, body in triggers.items()
            ),
        )

    def purge(self) -> None:
        """FTS5 deletes by adding a note that repeats the terms. Merging drops both."""
        _run(f"INSERT INTO {self._index}({self._index}) VALUES ('optimize')")

    def latest(self, condition: Condition, limit: int) -> list[int]:
        return [key for (key,) in _rows(f"{self._matching('%s')} ORDER BY rowid DESC LIMIT {limit}", condition)]

    def counts(self, conditions: Sequence[Condition], limit: int) -> list[int]:
        count = f"SELECT count(*) FROM ({self._matching('asked.value')} LIMIT {limit})"
        rows = _rows(f"SELECT ({count}) FROM json_each(%s) AS asked ORDER BY asked.key", json.dumps(conditions))
        return [number for (number,) in rows]

    def verdicts(self, column: str, condition: Condition) -> dict[str, bool]:
        return dict(_rows(f"SELECT {column}, {self._key} IN ({self._matching('%s')}) FROM {self._table}", condition))

    def _matching(self, condition: str) -> str:
        return f"SELECT rowid FROM {self._index} WHERE {self._index} MATCH {condition}"


class Gin(Engine):
    AND, OR, AND_NOT, TERM, PREFIX = " & ", " | ", " & !", "'{}'", "'{}':*"
    TERMS_AS_TEXT = "array_to_string(tsvector_to_array(terms), ' ')"
    # Up to this many matches are all read and sorted.
    _FEW = 4000

    def install(self) -> None:
        if _rows("SELECT to_regclass(%s)", self._index) == [(None,)]:
            # Every search reads the whole list of pending rows, which by default grows to 4 MB.
            _run(f"CREATE INDEX {self._index} ON {self._table} USING gin (terms) WITH (gin_pending_list_limit = 256)")

    def purge(self) -> None:
        """Autovacuum does it, as it does for the deleted comments themselves."""

    def latest(self, condition: Condition, limit: int) -> list[int]:
        """A planner that takes a rare term for a common one walks the whole table from its end.

        So it is shown the condition only once the index has proved that many rows match.
        """
        keys = f"SELECT {self._key} AS key FROM {self._table} WHERE terms @@"
        first = f"ORDER BY key DESC LIMIT {limit}"
        [(found,)] = _rows(
            f"WITH few AS MATERIALIZED ({keys} (SELECT %s::tsquery) LIMIT {self._FEW})"
            f" SELECT CASE WHEN (SELECT count(*) FROM few) < {self._FEW} THEN ARRAY(SELECT key FROM few {first})"
            f" ELSE ARRAY({keys} %s::tsquery {first}) END",
            condition,
            condition,
        )
        return list(found)

    def counts(self, conditions: Sequence[Condition], limit: int) -> list[int]:
        count = f"SELECT count(*) FROM (SELECT FROM {self._table} WHERE terms @@ asked.query LIMIT {limit}) AS found"
        asked = "unnest(%s::tsquery[]) WITH ORDINALITY AS asked (query, place)"
        return [number for (number,) in _rows(f"SELECT ({count}) FROM {asked} ORDER BY place", list(conditions))]

    def verdicts(self, column: str, condition: Condition) -> dict[str, bool]:
        matching = f"SELECT {self._key} FROM {self._table} WHERE terms @@ (SELECT %s::tsquery)"
        return dict(_rows(f"SELECT {column}, {self._key} IN ({matching}) FROM {self._table}", condition))


def engine_for(model: type[Model]) -> Engine:
    return Gin(model) if connection.vendor == "postgresql" else Fts5(model)


def _rows(sql: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall())


def _run(*statements: str) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
