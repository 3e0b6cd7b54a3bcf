"""The database and the broker."""

import os
from dataclasses import dataclass
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from jobs import statistics
from jobs.models import Queue
from jobs.outages import first_line
from jobs.reachability import broker_problem
from precedent import environment
from precedent.commands.text_output import counted
from precedent.doctor.findings import Finding, Status
from precedent.startup import lacking_migrations


@dataclass(frozen=True)
class Work:
    queues: dict[str, statistics.Standing]
    is_unswept: bool = False


def examine_database() -> tuple[Finding, Work | None]:
    """With what it says of the workers, if it is migrated. Raises whatever the driver does."""
    if embedded := environment.embedded_database():
        if not os.access(embedded, os.F_OK):
            nothing = Work(dict.fromkeys(Queue.values, statistics.Standing(0, 0, 0, 0, ())))
            detail = f"{_database_place()} is not made yet."
            return Finding("database", Status.NOTE, detail, "`precedent serve` makes it."), nothing
        # Setting the journal's mode would be a write.
        connection.settings_dict["OPTIONS"].pop("init_command", None)
    try:
        finding = migrations()
        return finding, Work(statistics.standings(), statistics.is_unswept()) if finding.status == Status.OK else None
    finally:
        connection.close()


def unusable_database(cause: str) -> Finding:
    remedy = "Start PostgreSQL, or mend the host, port, name, user or password in DATABASE_URL."
    if environment.embedded_database():
        remedy = "Check the file's owner and its disk. If it is damaged, restore a backup: see docs/backup.md."
    return _unusable("database", _database_place(), cause, remedy)


def migrations() -> Finding:
    place = _database_place()
    if lacking := lacking_migrations():
        detail = f"{place} answers, but lacks {counted(lacking, 'migration')}."
        return Finding("database", Status.BROKEN, detail, "Run `precedent migrate`.")
    loader = MigrationLoader(connection)
    if any(key[0] in loader.migrated_apps for key in loader.applied_migrations.keys() - loader.disk_migrations.keys()):
        detail = f"{place} was migrated by a newer version of Precedent."
        return Finding("database", Status.BROKEN, detail, "Upgrade Precedent here, or restore an older backup.")
    return Finding("database", Status.OK, f"{place} answers, and is migrated.")


def _database_place() -> str:
    if embedded := environment.embedded_database():
        return f"SQLite in {embedded}"
    named = settings.DATABASES["default"]
    return f"PostgreSQL at {named['HOST'] or 'its local socket'}:{named['PORT'] or 5432}/{named['NAME']}"


def examine_broker() -> Finding:
    if problem := broker_problem():
        return unusable_broker(problem)
    is_made = settings.REDIS_URL or settings.EMBEDDED_BROKER.exists()
    state = "answers" if is_made else "will be made by the first sweep"
    return Finding("broker", Status.OK, f"{_broker_place()} {state}.")


def unusable_broker(cause: str) -> Finding:
    remedy = "Delete the file, which holds no job. The next sweep makes it anew."
    if settings.REDIS_URL:
        remedy = "Start Redis, or mend the host, port or password in REDIS_URL. Until then jobs wait, and none is lost."
    return _unusable("broker", _broker_place(), cause, remedy)


def _unusable(part: str, place: str, cause: str, remedy: str) -> Finding:
    return Finding(part, Status.BROKEN, f"{place} cannot be used: {first_line(cause).rstrip('.')}.", remedy)


def _broker_place() -> str:
    if settings.REDIS_URL:
        return f"Redis at {urlsplit(settings.REDIS_URL).netloc.rpartition('@')[2]}"
    return f"The embedded broker in {settings.EMBEDDED_BROKER}"
