"""Restores that must not happen. These backups hold one table, so that each takes few migrations."""

import io
from datetime import timedelta
from functools import cache

import pytest
from django.contrib.auth.models import User
from django.db import connection, models
from django.utils import timezone

from conventions import experiments
from conventions.history.recording import Stamp, recording
from conventions.models import Convention
from jobs.models import Worker
from precedent.backup import BackupError, archive, occupancy, restoring, saving, schema
from precedent.backup.archive import Archive, Header, Heading
from precedent.backup.misfits import MOST_NAMED, Misfits
from tests.conventions.fixtures import COMMA_CONVENTION
from validator.language import Text

CONTENT_TYPES = ["contenttypes.0001_initial", "contenttypes.0002_remove_content_type_name"]


def backup_of(*rows, migrations=CONTENT_TYPES, columns=("id", "app_label", "model")):
    tables = [
        (Heading("django_content_type", list(columns), None), rows),
        (Heading("django_migrations", ["id", "app", "name", "applied"], None), []),
    ]
    archive.write(stream := io.BytesIO(), Header("9.0", "", "sqlite", migrations, ""), tables)
    return Archive(stream)


def saved():
    saving.save(stream := io.BytesIO())
    return [(heading, list(rows)) for heading, rows in Archive(stream).tables()]


def test_a_refused_or_failed_restore_changes_nothing(transactional_db, monkeypatch):
    # Only to save time.
    monkeypatch.setattr(schema, "present", cache(schema.present))
    User.objects.create(username="kept")
    Worker.objects.create(name="one", queue="checks", present_until=timezone.now() + timedelta(hours=1))

    def refused(cause, backup, **options):
        with pytest.raises(BackupError, match=cause):
            restoring.restore(backup, **options)

    refused("Workers are running", backup_of(), replace=True)
    Worker.objects.update(present_until=timezone.now() - timedelta(hours=1))
    before = saved()
    refused("holds data, in auth_user. Give --replace", backup_of())
    refused(r"newer version \(9.0\).*jobs.9999_later", backup_of(migrations=["jobs.9999_later"]), replace=True)
    # These come after the old tables were dropped.
    refused("not those that its migrations make", backup_of(columns=["id"]), replace=True)
    refused("(?i)database refused.*unique", backup_of([1, "a", "b"], [2, "a", "b"]), replace=True)
    if connection.vendor == "postgresql":
        listed = "content_type 1, app_label: a NUL\n.* 2, model: 101 characters where 100 fit\n.*--alter-misfits"
        refused(listed, backup_of([1, "\0", "b"], [2, "a", "b" * 101]), replace=True)
        refused("2147483648 is not between", backup_of([2**31, "a", "b"]), replace=True, alter_misfits=True)
    assert saved() == before


def test_a_database_is_empty_until_its_catalogue_is_edited(catalogue):
    experiments.run_outdated()
    tables = schema.present()
    occupancy.refuse_if_used(tables)
    row = Convention.objects.get(slug=COMMA_CONVENTION)
    with recording([("convention", row.pk)], Stamp(None, Text("", ""))):
        Convention.objects.filter(pk=row.pk).update(title_en="Edited")
    with pytest.raises(BackupError, match="in conventions_revision"):
        occupancy.refuse_if_used(tables)


def fitted(misfits, field, *values):
    key = models.TextField(primary_key=True)
    field.set_attributes_from_name("value")
    return [row[1] for row in misfits.fitted("table", [key, field], [["key", value] for value in values])]


@pytest.mark.parametrize(
    ("field", "value", "altered"),
    [
        (models.TextField(max_length=2), "a\0b", "a\ufffdb"),
        (models.CharField(max_length=2), "\0😀😀", "\ufffd😀"),
        (models.CharField(max_length=2), "😀😀", None),
        (models.JSONField(), r'{"\u0000": "\ud800 \uDC00"}', r'{"\ufffd": "\ufffd \ufffd"}'),
        (models.JSONField(), r'"\\\u0000\ud83d\ud83d\ude00"', r'"\\\ufffd\ufffd\ud83d\ude00"'),
        (models.JSONField(), r'"\\u0000 \ud83d\ude00 \ud7ff"', None),
    ],
)
def test_only_what_postgresql_cannot_hold_is_altered(field, value, altered):
    misfits = Misfits(may_alter=True)
    assert fitted(misfits, field, value) == [altered or value]
    assert bool(misfits.listing()) == bool(altered)


def test_a_long_list_of_misfits_ends_with_a_count():
    misfits = Misfits(may_alter=False)
    assert fitted(misfits, models.TextField(), *["\0"] * (MOST_NAMED + 3)) == []
    with pytest.raises(BackupError, match="  and 3 more\n"):
        misfits.refuse_unless_fitted()
