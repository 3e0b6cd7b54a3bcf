"""Setting Django and its database up for a command.

Django's apps can be imported only once it is set up, hence the imports inside functions.
"""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache

import click
import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection

from jobs.outages import first_line
from precedent import environment

PREPARATION_WAIT_SECONDS = 300
# Any number, as long as every process uses the same.
_POSTGRESQL_LOCK = 0x70726563


@contextmanager
def django_started(*, warns: bool = True) -> Iterator[None]:
    """Inside, a bad setting or an unusable database ends the command with one line."""
    try:
        os.environ["DJANGO_SETTINGS_MODULE"] = "precedent.settings"
        environment.prepare_data_dir()
        django.setup()
        if warns:
            _warn_of_settings()
        yield
    except ImproperlyConfigured as error:
        raise click.ClickException(str(error)) from error
    except DatabaseError as error:
        place = environment.embedded_database() or "DATABASE_URL"
        raise click.ClickException(f"The database at {place} cannot be used: {first_line(error)}") from error


@cache
def _warn_of_settings() -> None:
    for warning in (*environment.mistyped(), *environment.unsafe()):
        logging.getLogger(__name__).warning(warning)


@contextmanager
def prepared() -> Iterator[None]:
    """With a database of this version. The embedded one is made or upgraded; a shared one is left to `migrate`."""
    with django_started():
        with alone():
            if lacking_migrations():
                if not environment.embedded_database():
                    raise click.ClickException(
                        "The database at DATABASE_URL is empty or of an older version: run `precedent migrate` first."
                    )
                migrate_and_load()
        yield


def prepare_database() -> None:
    with alone():
        migrate_and_load()


def prepare_search() -> None:
    """Before the first request, so that the same query never gets one order and then another."""
    if settings.EMBEDDING_MODEL:
        from conventions import search

        click.echo(f"Preparing search with {settings.EMBEDDING_MODEL}. The first time takes longest.", err=True)
        search.warm_up()


def lacking_migrations() -> int:
    from django.db.migrations.executor import MigrationExecutor

    executor = MigrationExecutor(connection)
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def migrate_and_load() -> None:
    from conventions import experiments
    from conventions.services import load_catalogue
    from validator.catalogue import shipped_rulebook

    call_command("migrate", interactive=False, verbosity=0)
    if held_back := load_catalogue(shipped_rulebook()):
        kept = "Kept a maintainer's version in place of the catalogue's newer one, which waits in the admin's inbox"
        click.echo(f"{kept}: {', '.join(held_back)}", err=True)
    experiments.run_outdated()


@contextmanager
def alone() -> Iterator[None]:
    """Commands that start together prepare the database one after another. A process that dies lets go."""
    if embedded := environment.embedded_database():
        # An empty database is a file lock that works on every system.
        with closing(sqlite3.connect(embedded.with_suffix(".lock"), timeout=PREPARATION_WAIT_SECONDS)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_POSTGRESQL_LOCK])
    try:
        yield
    finally:
        connection.close()
