"""`precedent submit` through what a healthy server does not do. Real verdicts are in tests/jobs/test_drafts.py."""

import json
from types import SimpleNamespace

import pytest

from precedent.remote import drafts
from tests.remote.stage import DRAFT, HANG_UP, RULE, answer, found, precedent, scripted
from validator.catalogue import shipped_rulebook
from validator.engine import validate
from validator.report import as_json
from validator.rulebook import Rulebook

ID = "0b0e7c1e-3f43-4d0c-9d3b-6d1f0c6f7a11"
RULES = Rulebook((RULE,))
ACCEPTED = answer({"id": ID, "status": "queued"}, 202)
SLOW_DOWN = answer({"detail": "Too fast."}, 429, Retry_After="7")


def state(status, **more):
    report = as_json([validate("guide.md", DRAFT, RULES)] if status == "done" else [], RULES, "en")
    return answer({"id": ID, "status": status, "reason": None, "waits_for": None, **report, "examples": []} | more)


@pytest.fixture(autouse=True)
def pauses(team, monkeypatch):
    monkeypatch.setenv("PRECEDENT_SERVER", team.url)
    monkeypatch.setenv("PRECEDENT_TOKEN", "key")
    slept = []
    monkeypatch.setattr(drafts, "time", SimpleNamespace(sleep=slept.append, monotonic=drafts.time.monotonic))
    return slept


def posts(server):
    return [json.loads(request.body) for request in server.requests if request.command == "POST"]


def test_it_waits_through_a_restart_and_the_rate_limit(team, pauses):
    restart = [HANG_UP, HANG_UP, answer(b"<html>", 502)]
    team.drafts = [SLOW_DOWN, ACCEPTED, state("queued"), *restart, SLOW_DOWN, state("running"), state("done")]
    result = precedent("submit", "guide.md")
    assert (result.exit_code, result.stdout) == (1, precedent("check", "guide.md").stdout)
    assert (len(posts(team)), pauses.count(7), result.stderr.count("cannot be reached")) == (2, 2, 1)
    assert f"Sent: {team.url}/drafts/{ID}/" in result.stderr


def test_a_draft_is_sent_again_under_one_key_until_the_server_is_back(team, pauses):
    down = answer({"detail": "No database."}, 503, Retry_After="7")
    team.drafts = [HANG_UP, answer(b"<html>", 502), down, ACCEPTED, state("done")]
    for _ in range(2):
        assert precedent("submit", "guide.md").exit_code == 1
        team.drafts = [ACCEPTED, state("done")]
    keys = [request.headers["Idempotency-Key"] for request in team.requests if request.command == "POST"]
    assert (keys[:4], len(set(keys)), pauses) == (keys[:1] * 4, 2, [1, 2, 7])


def test_a_server_that_stays_down_is_waited_for_once(project, team, pauses):
    project.write("other.md", DRAFT)
    team.drafts = [HANG_UP]
    result = precedent("submit", "guide.md", "other.md")
    assert (result.exit_code, result.stderr.count("If the draft arrived"), sum(pauses)) == (2, 2, 60)


def test_the_settings_hold_and_the_server_is_told_the_place_in_the_repository(project, team):
    project.write("precedent.toml", 'repository = "a/b"\nseverity = { plain-words = "note" }\nexclude = ["guide.md"]')
    page = project.write("docs/page.md", DRAFT.replace("\n", "\r\n").encode("gb18030")).absolute()
    team.drafts = [ACCEPTED, state("done")]
    result = precedent("submit", "*.md", str(page), "--format", "json", "--device", "cpu")
    assert (result.exit_code, found(result)) == (0, [("plain-words", "note")])
    assert json.loads(result.stdout)["findings"][0]["path"] == str(page)
    assert posts(team) == [{"path": "docs/page.md", "content": DRAFT, "device": "cpu", "repository": "a/b"}]


def test_a_finding_is_shown_though_the_rulebook_could_not_be_fetched(team):
    team.answers, team.drafts = [answer({"detail": "?"}, 404)], [ACCEPTED, state("done")]
    result = precedent("submit", "guide.md")
    assert result.exit_code == 1 and "[plain-words] Write use." in result.stdout


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        ([answer({"detail": "A bug."}, 500)], "If the draft arrived, it is listed at"),
        ([answer({"detail": "Delete a draft first."}, 429)], "Delete a draft first."),
        ([answer({"detail": "Tomorrow."}, 429, Retry_After="80000")], "Tomorrow."),
        ([answer({"id": "../../admin"}, 202)], "not a draft"),
        ([ACCEPTED, state("failed", reason="It was cancelled.")], "It was cancelled."),
        ([ACCEPTED, answer({"detail": "Gone."}, 404)], "Gone."),
        ([ACCEPTED, answer({"detail": "No."}, 401)], "PRECEDENT_TOKEN is unknown or revoked"),
        ([ACCEPTED, state("done", findings=[{"convention": "plain-words"}])], "not a draft"),
    ],
)
def test_a_draft_that_does_not_finish_gives_2_and_is_sent_once(team, replies, cause):
    team.drafts = list(replies)
    result = precedent("submit", "guide.md")
    assert (result.exit_code, cause in result.stderr, len(posts(team))) == (2, True, 1)


@pytest.mark.parametrize(
    ("device", "status", "said"), [("auto", 0, "still to come"), ("gpu", 1, "Waiting for the GPU's verdicts. No card.")]
)
def test_a_gpu_is_waited_for_only_if_asked(team, device, status, said):
    example = {"line": 1, "reason": "Alike.", "failures": [], **dict.fromkeys(["differs_in", "witness", "script"])}
    waiting = example | {"verdict": "equivalent", "gpu": {"status": "queued", "waits_for": "No card."}}
    ended = example | {"verdict": "broken", "script": "1 / 0", "gpu": {"status": "done", "waits_for": None}}
    team.drafts = [ACCEPTED, *(state("done", findings=[], examples=[one]) for one in (waiting, ended))]
    result = precedent("submit", "guide.md", "--device", device)
    assert (result.exit_code, said in result.stderr) == (status, True)


def test_ctrl_c_says_where_the_draft_is(team, monkeypatch):
    def interrupt(seconds):
        raise KeyboardInterrupt

    monkeypatch.setattr(drafts.time, "sleep", interrupt)
    team.drafts = [ACCEPTED, state("queued")]
    result = precedent("submit", "guide.md")
    assert result.exit_code == 130 and result.stderr.endswith(f"see {team.url}/drafts/{ID}/\n")


def test_nothing_is_sent_unless_everything_can_be(project, team, stranger, monkeypatch):
    assert "missing.md: It cannot be read" in precedent("submit", "guide.md", "missing.md").stderr
    monkeypatch.delenv("PRECEDENT_SERVER")
    assert "No server is named" in precedent("submit", "guide.md").stderr
    project.write("precedent.toml", f'server = "{stranger.url}"')
    refused = precedent("submit", "guide.md")
    assert (refused.exit_code, "You have not logged in" in refused.stderr) == (2, True)
    assert posts(team) == posts(stranger) == []


@pytest.mark.parametrize("output", ["text", "json"])
def test_in_a_workflow_nothing_that_it_quotes_is_a_command(project, team, monkeypatch, output):
    project.write("##[error]a.md", DRAFT)
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    team.drafts = [ACCEPTED, state("done")]
    result = precedent("submit", "##[error]a.md", "--format", output)
    assert result.exit_code == 1 and "error]a.md" in result.stdout and "##[" not in result.output


def test_a_safe_fix_is_offered_by_the_command_that_has_one(project, team):
    page = "请先安装,再运行。\n"
    project.write("guide.md", page)
    report = as_json([validate("guide.md", page, shipped_rulebook())], shipped_rulebook(), "en")
    team.drafts = [ACCEPTED, state("done", **report)]
    assert "precedent check --fix can mend 1" in precedent("submit", "guide.md").stdout


def test_a_server_that_is_down_leaves_no_doubt_about_the_draft(monkeypatch):
    with scripted() as stopped:
        monkeypatch.setenv("PRECEDENT_SERVER", stopped.url)
    result = precedent("submit", "guide.md")
    assert result.exit_code == 2 and "guide.md: It cannot be reached" in result.stderr
    assert "If the draft arrived" not in result.stderr
