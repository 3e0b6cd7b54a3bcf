"""Restoring a backup. All of it is one transaction, so whatever stops it leaves the database as it was."""

from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import AutoField, Max

from jobs import services as jobs
from jobs.models import Job, Worker
from precedent import startup
from precedent.backup import BackupError, engines, occupancy, schema, values
from precedent.backup.archive import Archive
from precedent.backup.misfits import Misfits


def check_version(archive: Archive) -> None:
    if newer := schema.unknown(archive.header.migrations):
        raise BackupError(
            f"The backup is of a newer version ({archive.header.version}), with the migration {newer[0]}: "
            "upgrade Precedent."
        )


def restore(archive: Archive, *, replace: bool = False, alter_misfits: bool = False) -> str:
    """The caller holds `startup.alone`. Returns a list of the values that were altered, one a line."""
    check_version(archive)
    engine, misfits = engines.current(), Misfits(alter_misfits)
    with engine.rebuilding():
        try:
            _clear(engine, replace)
            _load(engine, archive, misfits)
            _upgrade(engine, archive)
        except DatabaseError as error:
            raise BackupError(f"The database refused the restore: {' '.join(str(error).split())[:500]}") from error
        finally:
            ContentType.objects.clear_cache()
    return misfits.listing()


def _clear(engine: engines.Engine, replace: bool) -> None:
    tables = schema.present()
    # First, so that nobody writes between the look and the drop.
    engine.lock(tables)
    occupancy.refuse_if_workers_run(tables)
    if not replace:
        occupancy.refuse_if_used(tables)
    engine.drop(tables)
    ContentType.objects.clear_cache()


def _load(engine: engines.Engine, archive: Archive, misfits: Misfits) -> None:
    tables = schema.create(archive.header.migrations)
    expected = {table: set(schema.columns_of(model)) for table, model in tables.items()}
    if expected != {heading.table: set(heading.columns) for heading in archive.headings}:
        raise BackupError("The backup's tables are not those that its migrations make: another program wrote it.")
    for table in tables:
        # Migrations may add rows, and those are in the backup too.
        engines.run(f"DELETE FROM {engines.quoted(table)}")
    for heading, rows in archive.tables():
        columns = schema.columns_of(tables[heading.table])
        fields = [columns[name] for name in heading.columns]
        fitted = misfits.fitted(heading.table, fields, rows) if connection.vendor == "postgresql" else rows
        engine.insert(heading.table, heading.columns, values.for_database(fitted, fields))
    misfits.refuse_unless_fitted()
    connection.check_constraints()
    _keep_ids_unused(engine, archive, tables)


def _upgrade(engine: engines.Engine, archive: Archive) -> None:
    schema.upgrade()
    # SQLite alters a table by making it anew, and then counts on from its highest id.
    today = {model._meta.db_table: model for model in apps.get_models(include_auto_created=True)}
    _keep_ids_unused(engine, archive, today)
    # The old workers are gone, or else work for the old database.
    Worker.objects.all().delete()
    jobs.hand_back(Job.objects.all())
    startup.migrate_and_load()


def _keep_ids_unused(engine: engines.Engine, archive: Archive, tables: schema.Tables) -> None:
    """History, the admin's log and links that were shared name rows that have since been deleted."""
    for heading in archive.headings:
        if (model := tables.get(heading.table)) and isinstance(key := model._meta.pk, AutoField):
            highest = model._base_manager.aggregate(highest=Max("pk"))["highest"]
            if last_id := max(heading.last_id or 0, highest or 0, engine.last_id(heading.table, str(key.column))):
                engine.set_last_id(heading.table, str(key.column), last_id)
