import json
from pathlib import Path

from tests.drafts.race import REVISIONS
from tests.server.processes import run, with_database


def test_racing_users_and_workers_keep_the_quota_and_lose_nothing(tmp_path):
    settings = {"PYTHONPATH": str(Path(__file__).parents[2])}
    with_database(tmp_path)
    race = "from tests.drafts.race import main; main()"
    result = run(tmp_path, "manage", "shell", "--no-imports", "--command", race, **settings)
    assert (result.returncode, "Traceback" in result.stderr) == (0, False), result.stderr
    expected = {"statuses": ["done"] * 3, "texts": 1 + 2 * REVISIONS, "experiments": 3, "fetches": 2}
    assert json.loads(result.stdout) == expected
