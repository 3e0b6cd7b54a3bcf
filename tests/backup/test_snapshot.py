"""A backup that is taken while others write."""

import pytest

from tests.server.processes import run, with_database

# Between two tables of the backup, another connection commits a user together with a token.
WRITE_MEANWHILE = """
import io
from concurrent.futures import ThreadPoolExecutor
from django.contrib.auth.models import User
from api import tokens
from precedent.backup import saving, values
from precedent.backup.archive import Archive

def read(model, fields, read=values.read):
    if model._meta.db_table == "auth_group":
        ThreadPoolExecutor().submit(tokens.issue_to, "meanwhile").result()
    return read(model, fields)

values.read = read
tokens.issue_to("before")
saving.save(stream := io.BytesIO())
rows = {heading.table: len(list(rows)) for heading, rows in Archive(stream).tables()}
print(rows["api_token"], rows["auth_user"], User.objects.count())
"""


@pytest.mark.database
def test_a_backup_shows_one_instant_and_keeps_no_writer_waiting(tmp_path):
    done = run(with_database(tmp_path), "manage", "shell", "--no-imports", "--command", WRITE_MEANWHILE)
    assert done.stdout == "1 1 2\n", done.stderr
