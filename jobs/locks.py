"""Taking turns where there is no row to lock."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction


@contextmanager
def exclusively(number: int) -> Iterator[None]:
    """A transaction that waits for every other under this number, in any process."""
    with transaction.atomic():  # On SQLite this takes the write lock.
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [number])
        yield
