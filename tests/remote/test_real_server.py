"""A contributor's week with a real `precedent serve`."""

import json
from pathlib import Path
from uuid import UUID

from tests.jobs.live import query
from tests.remote.stage import check, found, precedent
from tests.server.processes import run, serving, with_database

ROOT = Path(__file__).parents[2]
SEED = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from api.tokens import issue_to
from conventions.editing import put
from tests.remote.stage import RULE
put(RULE, None, RULE.title)
print(issue_to("writer"))
"""


def test_following_submitting_and_going_offline(project, tmp_path):
    with serving(with_database(tmp_path), "--no-workers", PRECEDENT_RATE_LIMIT="0") as server:
        shipped = check(str(ROOT / "examples"))
        followed = check(str(ROOT / "examples"), "--server", server.origin)
        assert found(shipped) and (followed.stdout, followed.stderr) == (shipped.stdout, "")

        token = run(tmp_path, "manage", "shell", "-c", SEED).stdout.split()[-1]
        project.write("precedent.toml", f'server = "{server.origin}"\nselect = ["no-utilize"]')
        assert "unknown or revoked" in precedent("login", server.origin, input="wrong").stderr
        assert precedent("login", server.origin, input=token).exit_code == 0
        assert found(check(".")) == found(check(".")) == [("plain-words", "warning")]
        explained = precedent("explain", "no-utilize").stdout
        assert "It is shorter." in explained and f"{server.origin}/conventions/plain-words/" in explained

        query(tmp_path, "UPDATE conventions_convention SET severity = 'error' WHERE slug = 'plain-words'")
        assert found(check(".")) == [("plain-words", "error")]

        (draft,) = json.loads(precedent("submit", "guide.md", "--no-wait", "--format", "json").stdout)["drafts"]
        assert [UUID(str(row["id"])) for row in query(tmp_path, "SELECT id FROM drafts_draft")] == [UUID(draft["id"])]
        waited = precedent("submit", "guide.md", "--timeout", "1")
        assert waited.exit_code == 2 and "worker" in waited.stderr and "The draft is at" in waited.stderr

        query(tmp_path, "DELETE FROM api_token")
        revoked = check(".")
        assert "unknown or revoked" in revoked.stderr and token not in revoked.output

    offline = check(".")
    (notice,) = offline.stderr.splitlines()
    assert found(offline) == [("plain-words", "error")] and notice.endswith("Using the cached rulebook.")
