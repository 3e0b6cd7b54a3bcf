import os

import pytest
from django.conf import settings
from django.db import connection

from tests.server.processes import run, with_database


@pytest.mark.django_db
def test_the_suite_runs_on_the_database_that_was_asked_for():
    on_postgresql = os.environ.get("TEST_DATABASE_URL", "").startswith("postgres")
    connection.ensure_connection()
    assert connection.vendor == ("postgresql" if on_postgresql else "sqlite")
    assert bool(settings.REDIS_URL) == on_postgresql


def test_so_do_the_processes_that_it_starts(tmp_path):
    script = (
        "from django.db import connection; from jobs.broker import app;"
        "print(connection.vendor, app.connection_for_write().ensure_connection().transport.driver_type)"
    )
    shown = run(with_database(tmp_path), "manage", "shell", "--no-imports", "--command", script).stdout.split()
    assert shown == (["postgresql", "redis"] if os.environ.get("TEST_DATABASE_URL") else ["sqlite", "sql"])
