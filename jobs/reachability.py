"""Whether the broker answers. It sends no message and makes no file."""

import sqlite3
from contextlib import closing

from django.conf import settings

PATIENCE_SECONDS = 2


def broker_problem() -> str | None:
    try:
        if settings.REDIS_URL:
            _ask_redis()
        else:
            _read_embedded()
    except Exception as error:  # Each transport has its own.
        return str(error) or type(error).__name__
    return None


def _ask_redis() -> None:
    from jobs import broker  # Celery is slow to import.

    timeouts = {"socket_timeout": PATIENCE_SECONDS, "socket_connect_timeout": PATIENCE_SECONDS}
    with broker.app.connection_for_write(transport_options=timeouts) as connection:
        connection.ensure_connection(max_retries=0)


def _read_embedded() -> None:
    """A file that is missing is no problem, since the first sweep makes it."""
    if settings.EMBEDDED_BROKER.exists():
        address = f"{settings.EMBEDDED_BROKER.as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True, timeout=PATIENCE_SECONDS)) as database:
            database.execute("SELECT count(*) FROM sqlite_master")
