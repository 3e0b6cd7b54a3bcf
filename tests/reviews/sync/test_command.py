"""The command, and a real worker."""

import json
import subprocess
import threading
from contextlib import nullcontext

import pytest
from click.testing import CliRunner

from precedent.commands.sync import sync
from precedent.commands.syncing import Console
from reviews.models import PullRequest
from tests.jobs.live import QUICK, query, working
from tests.reviews.sync.fixtures import TOKEN, held_by
from tests.reviews.sync.github import Reply
from tests.server.processes import COMMAND, environment, run, with_database
from tests.waiting import until


@pytest.fixture
def invoke(db, github, monkeypatch):
    monkeypatch.setattr("precedent.startup.prepared", nullcontext)
    monkeypatch.setattr(Console, "sleep", lambda *_: None)
    return lambda *arguments: CliRunner().invoke(sync, ["--lang", "en", *arguments])


def test_json_goes_to_standard_output_and_progress_to_standard_error(invoke, github):
    github.on("/pulls/2/reviews", github.spent(1800))
    result = invoke("example/widgets", "--format", "json", "--since", "2019-12-31T00:00:00Z")
    assert [json.loads(result.stdout)[name] for name in ("pull_requests", "threads", "comments")] == [4, 4, 8]
    assert all(words in result.stderr for words in ("Estimated finish", "rate limit until"))
    assert "\r" not in result.stderr


def test_a_url_takes_one_pull_request(invoke, github):
    result = invoke(f"{github.origin}/example/widgets/pull/3/files", "--lang", "zh")
    assert ("新增 1 个 PR" in result.stdout, PullRequest.objects.get().number) == (True, 3)
    assert result.exit_code == 0


def test_a_skipped_record_gives_status_1(invoke, project):
    project.inline[1]["body"] = 7
    result = invoke("example/widgets", "--pr", "1")
    assert (result.exit_code, "Skipped 1 bad record" in result.stdout) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("widgets", "OWNER/NAME"),
        ("example/widgets --since soon", "not a date"),
        ("example/widgets --since 9999-01-01", "not begun"),
        ("example/widgets --since 2020-01-01 --pr 1", "does not apply"),
        ("{origin}/example/widgets/pull/3 --pr 4", "different"),
        ("{origin}/example/widgets/pull/x", "OWNER/NAME"),
    ],
)
def test_bad_arguments_ask_nothing(invoke, github, arguments, cause):
    result = invoke(*arguments.format(origin=github.origin).split())
    assert (bool(result.exit_code), cause in result.stderr, github.requests) == (True, True, [])


def test_a_killed_command_is_carried_on_by_a_worker(github, project, tmp_path):
    with_database(tmp_path)
    settings = {"PRECEDENT_GITHUB_API_URL": github.url, "GH_TOKEN": TOKEN, **QUICK}
    is_stalled, is_killed = threading.Event(), threading.Event()

    def stall(_request):
        is_stalled.set()
        is_killed.wait(120)
        return Reply(0)

    def comments():
        return {tuple(row.values()) for row in query(tmp_path, "SELECT kind, github_id, body FROM reviews_comment")}

    github.on(r"/pulls/comments\?.*page=3", stall)
    with subprocess.Popen([*COMMAND, "sync", project.name], env=environment(tmp_path, **settings)) as first:
        try:
            assert is_stalled.wait(120)
            second = run(tmp_path, "sync", project.name, "--lang", "en", **settings)
        finally:
            first.kill()
            is_killed.set()
    assert (second.returncode, "another process" in second.stderr, len(comments())) == (2, True, 6)

    query(tmp_path, "UPDATE reviews_sync SET is_scheduled = TRUE")
    with working(tmp_path, "--queues", "reviews", **settings):
        until(lambda: query(tmp_path, "SELECT 1 FROM jobs_job WHERE kind = 'reviews.sync' AND state = 'done'"))
    assert comments() == held_by(project)
    assert {request.headers["Authorization"] for request in github.requests} == {f"Bearer {TOKEN}"}
    assert (tmp_path / "worker.txt").read_text() == ""
