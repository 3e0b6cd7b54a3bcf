"""kombu's SQL transport on one SQLite file, polled often and cheaply."""

import sqlite3
from contextlib import closing
from queue import Empty
from typing import Any

from django.conf import settings
from kombu import Connection
from kombu.transport import TRANSPORT_ALIASES
from kombu.transport import sqlalchemy as sql
from kombu.transport.sqlalchemy.models import metadata
from sqlalchemy import Engine, NullPool, create_engine
from sqlalchemy.exc import IntegrityError

URL = "embedded+sqlite://"
TRANSPORT_ALIASES["embedded"] = f"{__name__}:Transport"
TIMEOUT_SECONDS = 5


class Channel(sql.Channel):
    def _engine_from_config(self) -> Engine:
        # With no pool, every process finds a file that had to be made anew.
        return create_engine("sqlite://", creator=_open, poolclass=NullPool)

    def _get_or_create(self, queue: str) -> Any:
        # Two processes can both be the first to name a queue.
        try:
            return super()._get_or_create(queue)  # type: ignore[misc]
        except IntegrityError:
            self.session.rollback()
            return super()._get_or_create(queue)  # type: ignore[misc]

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # kombu's own look takes the write lock, and at this rate would keep a tenth of a core busy.
        if not _has_message(queue):
            raise Empty
        return super()._get(queue)


class Transport(sql.Transport):
    Channel = Channel
    polling_interval = 0.05


def tidy() -> None:
    """Delete delivered messages, which kombu never does, and make the file anew if it is missing or damaged."""
    try:
        with closing(_open()) as database, database:
            database.execute("DELETE FROM kombu_message WHERE NOT visible")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            settings.EMBEDDED_BROKER.unlink(missing_ok=True)
        with Connection(URL) as connection:
            channel: Any = connection.channel()
            metadata.create_all(channel.session.bind)


def _has_message(queue: str) -> bool:
    statement = "SELECT 1 FROM kombu_message JOIN kombu_queue q ON q.id = queue_id WHERE visible AND q.name = ?"
    try:
        with closing(_open()) as database:
            return database.execute(statement, [queue]).fetchone() is not None
    except sqlite3.DatabaseError:  # The next sweep mends it.
        return False


def _open() -> sqlite3.Connection:
    settings.EMBEDDED_BROKER.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    database = sqlite3.connect(settings.EMBEDDED_BROKER, timeout=TIMEOUT_SECONDS, check_same_thread=False)
    database.execute("PRAGMA synchronous=OFF")  # Nothing in it is worth waiting for the disk.
    return database
