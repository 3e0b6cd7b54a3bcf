"""The real commands, from a SQLite database of an older version to PostgreSQL and back."""

import json
import re
import sqlite3
import stat
import subprocess
from contextlib import closing
from datetime import datetime

import pytest
from django.apps import apps
from django.db import models

from bootstrap import postgres
from tests.backup import community
from tests.server.processes import COMMAND, environment, run, with_database

pytestmark = pytest.mark.embedded

UNDONE = ("reviews", "0004_thread_outline")
OLDER_COMMUNITY = f"""
{community.POPULATE}
from django.core.management import call_command
call_command("migrate", "reviews", "0003", verbosity=0)
"""
MODELS = apps.get_models(include_auto_created=True)


@pytest.fixture
def postgresql_url():
    if not postgres.find_programs():
        pytest.skip("PostgreSQL is not installed")
    with postgres.throwaway_server() as url:
        yield url


def opened(folder):
    return closing(sqlite3.connect(folder / "data" / "precedent.sqlite3", isolation_level=None))


def comparable(field, value):
    """Each engine spells these in its own way."""
    if value is not None and isinstance(field, models.JSONField):
        return ("json", json.loads(value))
    if value is not None and isinstance(field, models.DateTimeField):
        return datetime.fromisoformat(value)
    return sorted(value.split()) if field.name == "terms" else value


def everything(folder):
    """Read by SQLite alone, so that no fault of the backup's own code can cancel out."""
    found = {}
    with opened(folder) as database:
        for model in MODELS:
            table, fields = model._meta.db_table, {field.column: field for field in model._meta.concrete_fields}
            cursor = database.execute(f'SELECT * FROM "{table}" ORDER BY "{model._meta.pk.column}"')
            names = [column[0] for column in cursor.description]
            found[table] = [
                {name: comparable(fields[name], value) for name, value in zip(names, row, strict=True)}
                for row in cursor
            ]
        found["migrations"] = set(database.execute("SELECT app, name FROM django_migrations"))
        found["last ids"] = dict(database.execute("SELECT * FROM sqlite_sequence WHERE name != 'django_migrations'"))
        found["matches"] = database.execute("SELECT rowid FROM conventions_indexedthread_terms('quokka')").fetchall()
    return found


def test_every_row_goes_to_postgresql_and_back(tmp_path, postgresql_url):
    old, middle, new = with_database(tmp_path / "old", OLDER_COMMUNITY), tmp_path / "middle", tmp_path / "new"
    with opened(old) as database:
        database.execute("UPDATE conventions_proposal SET text = ? WHERE kind = 'idea'", ["a\0b"])
    expected = everything(old)
    assert [name for name, rows in expected.items() if not rows] == [], "These need a row in rows.py."
    assert UNDONE not in expected["migrations"]

    file = tmp_path / "备份 1.jsonl.gz"
    with opened(old) as writer:
        writer.execute("BEGIN IMMEDIATE")
        writer.execute("DELETE FROM api_token")
        saved = run(old, "backup", str(file))
    assert (saved.returncode, saved.stdout) == (0, ""), saved.stderr
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert everything(old) == expected

    restored = run(middle, "restore", "--alter-misfits", str(file), DATABASE_URL=postgresql_url)
    assert restored.returncode == 0, restored.stderr
    assert re.search(r"Altered.*:\n  conventions_proposal \d+, text: a NUL\nThe secret key is not", restored.stderr)

    key = {"PRECEDENT_SECRET_KEY": (middle / "data" / "secret-key").read_text()}
    from_postgresql = environment(middle, DATABASE_URL=postgresql_url)
    with subprocess.Popen([*COMMAND, "backup", "-"], env=from_postgresql, stdout=subprocess.PIPE) as saving:
        back = subprocess.run(
            [*COMMAND, "restore", "-"], env=environment(new, **key), stdin=saving.stdout, capture_output=True, text=True
        )
    assert (saving.returncode, back.returncode) == (0, 0), back.stderr
    assert "secret key" not in back.stderr

    # All that a restore is meant to change.
    [running] = [job for job in expected["jobs_job"] if job["state"] == "running"]
    running |= {"state": "queued", "lease": None, "attempts": 0}
    [idea] = [proposal for proposal in expected["conventions_proposal"] if proposal["kind"] == "idea"]
    idea["text"] = "a\ufffdb"
    expected["jobs_worker"] = []
    found = everything(new)
    assert found.pop("migrations") > expected.pop("migrations")
    # Each `migrate` uses up ids here, by inserts that it then ignores.
    assert found["last ids"].pop("auth_group_permissions") >= expected["last ids"].pop("auth_group_permissions")
    for name in expected:
        assert found[name] == expected[name], name
