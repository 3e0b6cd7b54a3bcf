import json
from urllib.request import Request

import pytest

from tests.server.processes import fetch, run, serving


@pytest.mark.embedded
def test_the_command_makes_the_database_and_prints_only_a_token(tmp_path):
    printed, refused = run(tmp_path, "token", "writer"), run(tmp_path, "token", "two words")
    assert (printed.returncode, len(printed.stdout.split()), printed.stderr) == (0, 1, "")
    assert (refused.returncode, refused.stdout, "valid username" in refused.stderr) == (2, "", True)
    with serving(tmp_path, "--no-workers") as server:
        assert "first maintainer" in server.greeting
        request = Request(
            f"{server.origin}/api/v1/drafts/", headers={"Authorization": f"Token {printed.stdout.strip()}"}
        )
        assert json.load(fetch(request))["count"] == 0
