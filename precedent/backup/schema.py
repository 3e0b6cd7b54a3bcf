"""The tables as some set of migrations leaves them, whatever today's models look like."""

from collections.abc import Collection
from typing import Any

from django.core.management import call_command
from django.core.management.commands import migrate
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState
from django.db.models import Field, Model

from precedent.startup import lacking_migrations

Tables = dict[str, type[Model]]


def applied() -> list[str]:
    return sorted(".".join(key) for key in MigrationRecorder(connection).applied_migrations())


def unknown(migrations: Collection[str]) -> list[str]:
    return sorted(set(migrations) - {".".join(key) for key in MigrationLoader(None).disk_migrations})


def tables_after(migrations: Collection[str]) -> Tables:
    keys: list[Any] = [tuple(migration.split(".", 1)) for migration in migrations]
    return _tables(MigrationLoader(None).project_state(keys))


def columns_of(model: type[Model]) -> dict[str, "Field[Any, Any]"]:
    return {str(field.column): field for field in model._meta.local_concrete_fields if not field.generated}


def present() -> list[str]:
    """The database's tables that belong to Precedent, of any version. It may share PostgreSQL's with others."""
    names, migrations = connection.introspection.table_names(), applied()
    if connection.vendor == "sqlite":
        return names
    if unknown(migrations):
        prefixes = ("django_", *(f"{migration.partition('.')[0]}_" for migration in migrations))
        return [name for name in names if name.startswith(prefixes)]
    return sorted(tables_after(migrations).keys() & names)


def create(migrations: Collection[str]) -> Tables:
    """In an empty database. Unlike the `migrate` command, this adds no content type, permission or group."""
    executor = MigrationExecutor(connection, _settle)
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes())
    state = executor.migrate(None, plan=[step for step in whole if str(step[0]) in migrations])
    state.clear_delayed_apps_cache()
    return _tables(state)


def upgrade() -> None:
    """Apply the remaining migrations inside the caller's transaction."""
    if lacking_migrations():
        call_command(_MigrateInOneTransaction(), interactive=False, verbosity=0)


class _MigrateInOneTransaction(migrate.Command):
    def migration_progress_callback(self, action: str, migration: object = None, fake: object = False) -> None:
        _settle(action)


def _settle(action: str, *_details: object) -> None:
    """PostgreSQL alters no table whose foreign keys wait to be checked, which a commit would have done."""
    if action == "apply_success" and connection.vendor == "postgresql":
        connection.check_constraints()


def _tables(state: ProjectState) -> Tables:
    models: list[Any] = [MigrationRecorder.Migration, *state.apps.get_models(include_auto_created=True)]
    stored = {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}
    return dict(sorted(stored.items()))
