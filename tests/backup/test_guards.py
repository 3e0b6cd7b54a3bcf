"""Backups that earlier versions made, restored by this one.

If this fails, mend the migration or the reader. The files in saved/ never change, any more than people's own do.
"""

import gzip
import json
from pathlib import Path

import pytest
from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.test import Client

from conventions.models import Convention, Link, Reading, Revision
from drafts.models import CheckedPull, Draft, Voice
from jobs.models import Job, Worker
from precedent.backup import restoring
from precedent.backup.archive import Archive
from reviews.models import Comment, Thread, UploadPart
from tests.backup import community
from tests.backup.rows import MOMENT
from tests.conventions.fixtures import COMMA_CONVENTION
from tests.drafts.fixtures import run_checks
from validator.catalogue import shipped_rulebook

SAVED = sorted(Path(__file__).with_name("saved").glob("*.jsonl.gz"))
ENGLISH = {"Accept-Language": "en"}


def test_the_latest_guard_has_a_row_of_every_model():
    """A new table needs a row in rows.py, and then another file: see community.py."""
    manifest = json.loads(gzip.decompress(SAVED[-1].read_bytes()).splitlines()[-1])["manifest"]
    tables = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    assert tables - {table for table, tally in manifest.items() if tally["rows"]} == set()


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.name)
def test_an_earlier_backup_restores_and_serves(path, transactional_db, settings):
    settings.PASSWORD_HASHERS = [*settings.PASSWORD_HASHERS, "django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    User.objects.create(username="replaced")
    with path.open("rb") as file:
        assert restoring.restore(Archive(file), replace=True) == ""

    maintainer = Client(headers=ENGLISH)
    signed_in = maintainer.post("/accounts/login/", {"username": "maintainer", "password": community.PASSWORD})
    assert signed_in.status_code == 302
    contributor = Client(headers={"Authorization": f"Token {community.TOKEN}", **ENGLISH})
    check_values()
    check_curation(maintainer)
    check_search(contributor)
    check_drafts(contributor)
    check_new_ids()


def check_values():
    assert dict(User.objects.values_list("username", "date_joined")) == {"maintainer": MOMENT, "contributor": MOMENT}
    contributor = User.objects.get(username="contributor")
    assert contributor.tokens.get().created_at == MOMENT
    assert contributor.get_user_permissions() == {"reviews.view_thread"}
    first, reply = Comment.objects.filter(thread__root=1)
    assert (first.body, reply.github_id) == (community.REMARK, community.LARGE_ID)
    assert [bytes(part.content) for part in UploadPart.objects.all()] == [community.EVERY_BYTE, b""]
    assert [part.name for part in UploadPart.objects.filter(counted__isnull=True)] == ["waiting"]
    assert bytes(Reading.objects.get(thread__root=1).vector) == community.EVERY_BYTE
    assert Link.objects.get(is_confirmed=True).score == 0.1 + 0.2
    assert Voice.objects.get().shown["excerpt"] == ["这", "显然", "可行"]


def check_curation(maintainer):
    rule = Convention.objects.get(slug=community.OWN_RULE)
    assert list(rule.as_value().parameters) == list(community.PARAMETERS)
    assert LogEntry.objects.get().get_edited_object() == rule
    history = maintainer.get(f"/admin/conventions/convention/{rule.pk}/history/", follow=True).text
    assert "Added for the house style" in history and "Made graver" in history
    assert {one.author.username for one in Revision.objects.filter(slug=rule.slug)} == {"maintainer"}
    assert "Our own title" in maintainer.get(f"/conventions/{COMMA_CONVENTION}/").text
    assert {one.id for one in shipped_rulebook().conventions} < set(Convention.objects.values_list("slug", flat=True))


def check_search(contributor):
    def roots(client):
        return sorted(thread["root"] for thread in client.get("/api/v1/threads/?q=quokka").json()["results"])

    assert (roots(contributor), roots(Client())) == ([1, 5], [1])
    assert Client().get("/api/v1/search/?q=obviously").json()["results"][0]["id"] == community.OWN_RULE


def check_drafts(contributor):
    finished = contributor.get(f"/api/v1/drafts/{community.FINISHED}/").json()
    assert finished["status"] == "done"
    assert (3, 5) in [
        (one["line"], one["column"]) for one in finished["findings"] if one["convention"] == COMMA_CONVENTION
    ]
    assert [example["verdict"] for example in finished["examples"]] == ["different"]
    draft = Draft.objects.get(pk=community.FINISHED)
    assert draft.earlier.get().content == "# 初稿\n"
    assert "torch.abs.md" in Client().get(draft.share_path).text
    assert "guide.md" in Client().get(CheckedPull.objects.get().get_absolute_url()).text

    job = Draft.objects.get(pk=community.INTERRUPTED).checks.get()
    assert (job.state, job.lease, job.attempts, Worker.objects.count()) == ("queued", None, 0, 0)
    Job.objects.filter(state="queued").exclude(pk=job.pk).update(state="cancelled")
    run_checks()
    job.refresh_from_db()
    assert (job.state, job.attempts) == ("done", 1)
    interrupted = contributor.get(f"/api/v1/drafts/{community.INTERRUPTED}/").json()
    assert [one["severity"] for one in interrupted["findings"] if one["convention"] == community.OWN_RULE] == ["error"]


def check_new_ids():
    assert User.objects.create(username="newcomer").pk == community.LAST_USER + 1
    pull = Thread.objects.get(root=1).pull_request
    assert pull.threads.create(repository=pull.repository, root=100).pk == community.LAST_THREAD + 1
