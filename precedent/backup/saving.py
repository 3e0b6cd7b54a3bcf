"""Making a backup. Nothing is written to the database, and one of an older version is saved as it is."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import IO

from django.db import connection
from django.db.models import AutoField
from django.utils import timezone
from django.utils.crypto import salted_hmac

from precedent.backup import BackupError, archive, engines, schema, values
from precedent.backup.archive import Header, Heading, Row


def save(stream: IO[bytes]) -> int:
    """Returns the number of rows."""
    engine = engines.current()
    with engine.snapshot(schema.present()):
        migrations = schema.applied()
        if not migrations:
            raise BackupError("The database is empty, so there is nothing to back up.")
        if newer := schema.unknown(migrations):
            raise BackupError(f"The database has the migration {newer[0]} of a newer version: back up with that one.")
        made_at = timezone.now().isoformat(timespec="seconds")
        header = Header(version("precedent"), made_at, connection.vendor, migrations, key_fingerprint())
        return archive.write(stream, header, _contents(engine, schema.tables_after(migrations)))


def key_fingerprint() -> str:
    """Tells whether two servers have the same secret key, and nothing else about it."""
    return salted_hmac("precedent.backup", "", algorithm="sha256").hexdigest()[:16]


def _contents(engine: engines.Engine, tables: schema.Tables) -> Iterator[tuple[Heading, Iterator[Row]]]:
    for table, model in tables.items():
        columns, key = schema.columns_of(model), model._meta.pk
        last_id = engine.last_id(table, str(key.column)) if isinstance(key, AutoField) else None
        yield Heading(table, list(columns), last_id), values.read(model, list(columns.values()))
