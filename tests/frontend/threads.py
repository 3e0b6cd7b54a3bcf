"""Reviews for the tests of the pages, the REST API, uploads and the admin."""

from datetime import UTC, datetime, timedelta

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from reviews.models import Repository, Thread
from reviews.records import Anchor, Author, CommentRecord, Kind
from reviews.storing import store

REPOSITORY = "example/docs"
HUNK = "@@ -10,9 +20,9 @@ def main():\n kept\n-old\n+new\n+newer"
ANCHOR = Anchor("guide.md", 21, 22, "RIGHT", "a" * 40, HUNK)
SAVED_PAGE = """Describe the new flag #12
Describe the new flag #12
Conversation
| first line | ||
| second line |
There was a problem hiding this comment.
# PyTorch 写法: write __init__ here. <script>alert(1)</script>
"""


def comment(github_id, body="Please end this with a full stop.", *, by="reviewer-1", **fields):
    """An inline comment that begins a thread, unless `root` or `kind` says otherwise. A higher id is later."""
    when = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(minutes=github_id)
    inline = {} if "kind" in fields else {"kind": Kind.INLINE, "root": github_id, "anchor": ANCHOR}
    usual = {"repository": REPOSITORY, "number": 7, "author": Author(by), "created_at": when, "updated_at": when}
    return CommentRecord(body=body, github_id=github_id, **usual | inline | fields)


def stored(*records, private=False):
    """The thread of the first record."""
    store(records, private=private)
    return Thread.objects.get(root=records[0].root)


def exported(github_id, body="Please end this with a full stop."):
    """An inline comment as GitHub's REST API gives it."""
    return {
        "id": github_id,
        "pull_request_url": f"https://api.github.com/repos/{REPOSITORY}/pulls/7",
        "path": "guide.md",
        "diff_hunk": HUNK,
        "original_line": 22,
        "user": {"login": "reviewer-1", "id": 1},
        "body": body,
        "created_at": "2024-01-01T00:00:00Z",
        "updated_at": "2024-01-01T00:00:00Z",
    }


def queries_for(client, url):
    """With nothing kept from earlier requests."""
    if connection.vendor == "postgresql":
        connection.cursor().execute("UPDATE conventions_change SET token = DEFAULT")
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url).status_code == 200
    return len(queries)


@pytest.fixture
def browsing_as(db):
    """An English client. A "reader" is granted every repository that exists."""

    def client_for(role, **options):
        client = Client(headers={"Accept-Language": "en"}, **options)
        if role != "visitor":
            is_maintainer = role == "maintainer"
            user = User.objects.create_user(role, is_staff=is_maintainer, is_superuser=is_maintainer)
            user.granted_repositories.set(Repository.objects.all() if role == "reader" else [])
            client.force_login(user)
        return client

    return client_for
