import pytest
from django.db import transaction
from django.test import override_settings
from django.test.signals import template_rendered

from tests.access import world as worlds
from tests.access.asking import Asker
from tests.conventions.fixtures import fresh_rate_limit  # noqa: F401
from tests.drafts.fixtures import no_unsaved_counts  # noqa: F401


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker):
    """Built once for a file, in a transaction around those of its tests."""
    with django_db_blocker.unblock(), transaction.atomic():
        yield worlds.build()
        transaction.set_rollback(True)


@pytest.fixture(autouse=True)
def catalogue(world, db):
    """The world has a small rulebook of its own. Under this name, nothing clears it between tests."""


@pytest.fixture(scope="module")
def asker(world):
    """On a server that has every part switched on. Mail stays in Django's outbox, and GitHub is a closed port."""
    parts = {"WEBHOOK_SECRET": worlds.WEBHOOK_SECRET, "EMAIL_HOST": "127.0.0.1", "GITHUB_APP": worlds.GITHUB_APP}
    with override_settings(RATE_LIMIT=0, **parts), pytest.MonkeyPatch.context() as patch:
        # Else the client copies the context of every template, and a page of the admin has hundreds.
        patch.setattr(template_rendered, "send", lambda **signal: [])
        yield Asker(world)
