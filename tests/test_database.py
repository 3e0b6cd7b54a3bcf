import os

import pytest
from django.db import connection


@pytest.mark.django_db
def test_the_suite_runs_on_the_database_that_was_asked_for():
    on_postgresql = os.environ.get("TEST_DATABASE_URL", "").startswith("postgres")
    connection.ensure_connection()
    assert connection.vendor == ("postgresql" if on_postgresql else "sqlite")
