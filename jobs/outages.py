"""Telling a database that is away from a bug, and waiting for it to come back."""

import logging
import sqlite3
import time
from collections.abc import Callable
from typing import TypeVar

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

# By their beginnings: a broken connection, a full disk, too many connections, and a server that stops or starts.
_POSTGRESQL_STATES = ("08", "53100", "53300", "57P")
_SQLITE_ERRORS = ("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_FULL", "SQLITE_IOERR")


def outage_behind(error: BaseException | None) -> str | None:
    """What the database's driver said, in one line, if an outage led to this error. Sessions, for one, wrap it."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        if isinstance(error, OperationalError | InterfaceError) and _says_away(error.__cause__):
            return first_line(error) or type(error).__name__
        error = error.__cause__ or error.__context__
    return None


def is_outage(error: BaseException | None) -> bool:
    return outage_behind(error) is not None


def first_line(error: object) -> str:
    """A driver's later lines give hints, and may quote the statement."""
    return " ".join(str(error).partition("\n")[0].split())


def _says_away(of_driver: BaseException | None) -> bool:
    if isinstance(of_driver, sqlite3.Error):
        return getattr(of_driver, "sqlite_errorname", "").startswith(_SQLITE_ERRORS)
    # psycopg's error has no state if it is not the server's answer to a statement.
    state = getattr(of_driver, "sqlstate", "")
    return state is None or state.startswith(_POSTGRESQL_STATES)


def outlast(use_database: Callable[[], Result]) -> Result:
    """Call it until no outage is in its way."""
    has_said = False
    while True:
        try:
            return use_database()
        except Exception as error:
            if not (cause := outage_behind(error)):
                raise
            if not has_said:
                logger.warning("Waiting for the database: %s", cause)
            has_said = True
        pause()


def pause() -> None:
    """Drop this thread's connection, and wait a small part of a lease."""
    connection.close()
    time.sleep(min(1, settings.LEASE_SECONDS / 10))
