"""On PostgreSQL, every statement that writes one of these tables changes that table's mark. See remembering.py."""

from typing import Any

from django.db import migrations

TABLES = (
    "conventions_convention",
    "conventions_dispute",
    "conventions_dispute_conventions",
    "conventions_evidence",
    "conventions_example",
    "conventions_experimentpair",
    "conventions_indexedthread",
    "conventions_link",
    "conventions_patternrule",
    "conventions_position",
    "conventions_sealedname",
    "reviews_comment",
    "reviews_pullrequest",
    "reviews_repository",
    "reviews_repository_readers",
    "reviews_repositoryname",
    "reviews_thread",
)

# A writer takes a row that no other holds, or adds one, so that writers never wait for each other here.
FUNCTION = """
CREATE OR REPLACE FUNCTION conventions_note_change() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE free uuid;
BEGIN
    SELECT slot INTO free FROM conventions_change WHERE name = TG_TABLE_NAME LIMIT 1 FOR UPDATE SKIP LOCKED;
    IF FOUND THEN
        UPDATE conventions_change SET token = DEFAULT WHERE slot = free;
    ELSE
        INSERT INTO conventions_change (name) VALUES (TG_TABLE_NAME);
    END IF;
    RETURN NULL;
END $$
"""


def install(_apps: Any, editor: Any) -> None:
    if editor.connection.vendor != "postgresql":
        return
    random = "uuid NOT NULL DEFAULT gen_random_uuid()"
    # Restoring a backup drops the models' tables alone, and migrates again.
    editor.execute("DROP TABLE IF EXISTS conventions_change")
    editor.execute(f"CREATE TABLE conventions_change (name text NOT NULL, slot {random}, token {random})")
    editor.execute(FUNCTION)
    for table in TABLES:
        editor.execute("INSERT INTO conventions_change (name) VALUES (%s)", [table])
        editor.execute(
            f"CREATE TRIGGER note_change AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON {table}"
            " FOR EACH STATEMENT EXECUTE FUNCTION conventions_note_change()"
        )


def remove(_apps: Any, editor: Any) -> None:
    if editor.connection.vendor == "postgresql":
        editor.execute("DROP FUNCTION conventions_note_change CASCADE")
        editor.execute("DROP TABLE conventions_change")


class Migration(migrations.Migration):
    dependencies = [("conventions", "0005_search"), ("reviews", "0004_thread_outline")]

    operations = [migrations.RunPython(install, remove)]
