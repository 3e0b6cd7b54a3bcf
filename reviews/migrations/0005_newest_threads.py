"""An index for listing the newest threads. SQLite cannot index NULLS LAST, so the model does not name it."""

from typing import Any

from django.db import migrations


def add(_apps: Any, editor: Any) -> None:
    if editor.connection.vendor == "postgresql":
        editor.execute(
            "CREATE INDEX thread_newest ON reviews_thread (started_at DESC NULLS LAST, pull_request_id DESC, id)"
        )


def remove(_apps: Any, editor: Any) -> None:
    editor.execute("DROP INDEX IF EXISTS thread_newest")


class Migration(migrations.Migration):
    dependencies = [("reviews", "0004_thread_outline")]

    operations = [migrations.RunPython(add, remove)]
