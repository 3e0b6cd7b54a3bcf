"""All that backing up and restoring do differently on SQLite and on PostgreSQL."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from django.db import connection, transaction

LOCK_WAIT_SECONDS = 20


class Engine(ABC):
    @abstractmethod
    def snapshot(self, tables: Collection[str]) -> AbstractContextManager[None]:
        """Inside, every query sees the same instant, and no writer waits."""

    @abstractmethod
    def rebuilding(self) -> AbstractContextManager[None]:
        """One transaction, in which tables can be dropped and migrated, and filled in any order."""

    @abstractmethod
    def lock(self, tables: Collection[str]) -> None:
        """Keep other writers out until the rebuilding ends."""

    @abstractmethod
    def drop(self, tables: Collection[str]) -> None: ...

    @abstractmethod
    def insert(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None: ...

    @abstractmethod
    def last_id(self, table: str, column: str) -> int:
        """The highest that was ever given out, or 0."""

    @abstractmethod
    def set_last_id(self, table: str, column: str, last_id: int) -> None: ...


class SQLite(Engine):
    @contextmanager
    def snapshot(self, tables: Collection[str]) -> Iterator[None]:
        # Django's own transactions are IMMEDIATE here, and would hold the write lock.
        run("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.connection.rollback()

    @contextmanager
    def rebuilding(self) -> Iterator[None]:
        # Migrations need foreign keys off, and that cannot change inside a transaction.
        with connection.constraint_checks_disabled(), transaction.atomic():
            yield
        # The log has grown as large as the database.
        run("PRAGMA wal_checkpoint(TRUNCATE)")

    def lock(self, tables: Collection[str]) -> None:
        """The transaction has held the write lock since it began."""

    def drop(self, tables: Collection[str]) -> None:
        # A search index sorts before the tables that it is stored in, and takes them along.
        for table in sorted(tables):
            run(f"DROP TABLE IF EXISTS {quoted(table)}")

    def insert(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        places = ", ".join("?" * len(columns))
        # Django's cursor would keep every row in memory.
        with connection.wrap_database_errors:
            connection.connection.executemany(
                f"INSERT INTO {quoted(table)} ({quoted(*columns)}) VALUES ({places})", rows
            )

    def last_id(self, table: str, column: str) -> int:
        return int(run("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", table) or 0)

    def set_last_id(self, table: str, column: str, last_id: int) -> None:
        run("DELETE FROM sqlite_sequence WHERE name = %s", table)
        run("INSERT INTO sqlite_sequence VALUES (%s, %s)", table, last_id)


class PostgreSQL(Engine):
    @contextmanager
    def snapshot(self, tables: Collection[str]) -> Iterator[None]:
        with transaction.atomic():
            run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            self._lift_time_limits()
            if tables:
                # Keeps out only a migration or a restore, whose new tables an older snapshot would see as empty.
                run(f"LOCK TABLE {quoted(*tables)} IN ACCESS SHARE MODE")
            yield

    @contextmanager
    def rebuilding(self) -> Iterator[None]:
        with transaction.atomic():
            self._lift_time_limits()
            yield

    def lock(self, tables: Collection[str]) -> None:
        if tables:
            run(f"LOCK TABLE {quoted(*tables)} IN EXCLUSIVE MODE")

    def drop(self, tables: Collection[str]) -> None:
        if tables:
            run(f"DROP TABLE {quoted(*tables)}")

    def insert(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        statement = f"COPY {quoted(table)} ({quoted(*columns)}) FROM STDIN"
        with connection.wrap_database_errors, connection.connection.cursor() as cursor, cursor.copy(statement) as copy:
            for row in rows:
                copy.write_row(row)
        # Or the checks of foreign keys, and the first pages, are planned for empty tables.
        run(f"ANALYZE {quoted(table)}")

    def last_id(self, table: str, column: str) -> int:
        return int(run("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", quoted(table), column) or 0)

    def set_last_id(self, table: str, column: str, last_id: int) -> None:
        run("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", quoted(table), column, last_id)

    def _lift_time_limits(self) -> None:
        run("SET LOCAL statement_timeout = 0")
        run("SET LOCAL idle_in_transaction_session_timeout = 0")
        run(f"SET LOCAL lock_timeout = '{LOCK_WAIT_SECONDS}s'")


def current() -> Engine:
    return PostgreSQL() if connection.vendor == "postgresql" else SQLite()


def run(sql: str, *parameters: Any) -> Any:
    """The first value of the first row, if there is one."""
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters or None)
        row = cursor.fetchone() if cursor.description else None
        return row[0] if row else None


def quoted(*names: str) -> str:
    return ", ".join(map(connection.ops.quote_name, names))
