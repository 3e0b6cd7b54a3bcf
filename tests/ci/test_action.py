import json
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from precedent.action.summary import MAX_ROWS, summary
from tests.ci.runner import Hub, git
from tests.remote.stage import DRAFT, answer, limited, rulebook, scripted, tokens_seen

CLEAN = "# 标题\n\n这是一段没有问题的文字。\n"
OLD = "# 旧的页面\n\n早就有的Kernel 问题。\n\n这一段没有问题，也足够长，改名之后还能认出是同一个文件。\n"
FAULT = "\n新加的Tensor 一行。\n"
NO_COMMIT = "0" * 40


@pytest.fixture
def hub(tmp_path):
    hub = Hub(tmp_path)
    hub.commit({"old.md": OLD, "edited.md": OLD + "\n另一页。\n", "gone.md": "# 删掉的Page\n"})
    return hub


def test_a_pull_request_answers_for_what_it_brought_in(hub):
    new = CLEAN + FAULT
    files = {"edited.md": OLD + "\n另一页。\n" + FAULT, "old.md": None, "新 名字.md": OLD, "gone.md": None}
    files |= {"文档/新 页面.md": new, "--fix.md": new, "a[1]*.md": new, "data.txt": new, ".github/form.md": new}
    event = hub.pull_request(files, meanwhile={"others.md": new})
    expected = [("--fix.md", "5"), ("a[1]*.md", "5"), ("edited.md", "9"), ("文档/新 页面.md", "5")]

    job = hub.run("pull_request", event)
    assert (job.status, job.places, job.outputs) == (1, expected, {"findings": "4"})
    assert f"/team/docs/blob/{hub.git('rev-parse', 'merge')}/%E6%96%87%E6%A1%A3/%E6%96%B0%20" in job.summary
    assert git(job.workspace, "rev-list", "--all", "--count") == "1"

    head = hub.run("pull_request", event, ref="topic", fail_on="never", language="zh")
    assert (head.status, head.places) == (0, expected)
    assert "| 级别 |" in head.summary


def test_reports_are_files_even_when_no_page_changed(hub):
    def report(job):
        return json.loads(Path(job.outputs["report"]).read_bytes())

    job = hub.run("pull_request", hub.pull_request({"gone.md": None, "logo.svg": "<svg/>"}), format="sarif")
    assert (job.status, report(job)["runs"][0]["results"]) == (0, [])
    assert "no page" in job.summary

    job = hub.run("pull_request", hub.pull_request({"a/new.md": CLEAN + FAULT}), format="rdjson", fail_on="error")
    assert (job.status, job.commands) == (0, set())
    assert [one["location"]["path"] for one in report(job)["diagnostics"]] == ["a/new.md"]


def test_pushes_and_merge_groups(hub):
    def pages(*arguments, **inputs):
        return [path for path, _ in hub.run(*arguments, **inputs).places]

    def push(branch, before, forced=False):
        return {"ref": f"refs/heads/{branch}", "before": before, "forced": forced, "repository": repository}

    repository, start = {"default_branch": "main"}, hub.git("rev-parse", "main")
    hub.git("switch", "--quiet", "--create", "topic")
    first = hub.commit({"one.md": CLEAN + FAULT})
    hub.commit({"two.md": CLEAN + FAULT})
    hub.commit({})
    hub.git("switch", "--quiet", "main")
    hub.commit({"old.md": CLEAN})

    assert pages("push", push("topic", first), "topic") == ["two.md"]
    assert pages("push", push("topic", NO_COMMIT), "topic") == ["one.md", "two.md"]
    assert pages("push", push("topic", "1" * 40, forced=True), "topic") == ["one.md", "two.md"]
    assert pages("merge_group", {"merge_group": {"base_sha": start}}, "topic") == ["one.md", "two.md"]
    assert pages("push", push("main", NO_COMMIT), "main") == ["edited.md", "gone.md"]
    assert pages("push", push("main", start), "main", only_changed="false") == ["edited.md", "gone.md"]


def test_a_fork_reaches_nothing_outside_its_files(hub, tmp_path):
    private, ran = tmp_path / "private.md", tmp_path / "ran"
    private.write_text("不该读到的Secret 内容。\n", encoding="utf-8")
    code = f"open({str(ran)!r}, 'w')\n"
    with scripted() as server:
        settings = f"""
            server = "{server.url}"
            baseline = "{private}"
            signatures = "link.md"
            paddle-source = "../.."
            severity = {{ "zh-latin-spacing" = "note", "zh-*" = "error" }}
        """
        files = {"precedent/__init__.py": code, "sitecustomize.py": code, "subprocess.py": code}
        files |= {"precedent.toml": settings, "link.md": private, "loop.md": Path("loop.md"), "new.md": CLEAN + FAULT}
        files |= {"a/precedent.toml": private, "a/new.md": CLEAN + FAULT}
        files |= {"b/precedent.toml": Path("../.git/config"), "b/new.md": CLEAN + FAULT}
        files |= {"c/pyproject.toml": "[tool.precedent]\nbaseline = '~/x'", "c/x\n::add-mask::y.md": "\0"}
        job = hub.run("pull_request", hub.pull_request(files), token="for-the-team", fail_on="never")

    assert not ran.exists() and not server.requests
    assert "Secret" not in job.log + job.summary
    assert {("a/new.md", "5"), ("b/new.md", "5"), ("new.md", "5")} <= set(job.places)
    assert "Errors: 3, warnings: 0" in job.summary
    assert job.log.count("is ignored") == job.summary.count("is ignored") == 5
    assert (job.status, job.commands) == (2, {"error", "notice"})
    assert git(job.workspace, "status", "--porcelain") == ""


def test_the_workflows_server_gets_the_token_and_its_refusal_shows(hub):
    with scripted() as team, scripted() as stranger:
        team.answers = [rulebook(limited(repositories=("team/docs",)))]
        event = hub.pull_request({"guide.md": DRAFT, "precedent.toml": f'server = "{stranger.url}"'})
        workspace = hub.checkout("merge", depth=2)
        git(workspace, "remote", "add", "upstream", "https://github.example/team/docs")
        job = hub.run("pull_request", event, workspace=workspace, server=team.url, token="a" * 40)
        assert (job.status, job.places) == (1, [("guide.md", "3")])
        assert (set(tokens_seen(team)), stranger.requests) == ({f"Token {'a' * 40}"}, [])

        team.answers = [answer({}, 401)]
        job = hub.run("pull_request", event, server=team.url)
    assert (job.status, job.commands) == (0, {"warning"})
    assert "Using the shipped rulebook" in job.summary


def test_settings_inside_the_repository_hold_through_links(hub):
    known = json.dumps({"format": 1, "files": {}})
    files = {"config/shared.toml": 'exclude = ["skipped.md"]\nbaseline = "known.json"', "known.json": known}
    files |= {"precedent.toml": Path("config/shared.toml"), "skipped.md": CLEAN + FAULT}
    job = hub.run("pull_request", hub.pull_request(files))
    assert (job.status, job.commands) == (0, set())


def test_more_names_than_a_command_line_holds(hub):
    folder = "/".join(["d" * 250] * 12)
    files = {f"{folder}/{number}.md": CLEAN for number in range(720)} | {"z.md": CLEAN + FAULT}
    assert sum(map(len, files)) > 2 * 1024 * 1024
    job = hub.run("pull_request", hub.pull_request(files))
    assert job.places == [("z.md", "5")]
    assert "Files: 721." in job.summary


def test_what_stops_the_job_says_what_to_do(hub):
    def error(*arguments, **options):
        job = hub.run(*arguments, **options)
        assert (job.status, job.commands, job.outputs) == (2, {"error"}, {})
        return job.log

    event = hub.pull_request({"new.md": CLEAN, "precedent.toml": "fail-on = 3"})
    assert "precedent.toml: fail-on is 3" in error("pull_request", event, fail_on="never")
    assert "not one of github, sarif, rdjson" in error("pull_request", event, format="xml")
    assert "Run actions/checkout first" in error("pull_request", event, checkout="elsewhere")
    assert "Use the pull_request event" in error("pull_request_target", event, ref="main")

    def without_credentials(depth):
        workspace = hub.checkout("merge", depth)
        git(workspace, "remote", "set-url", "origin", str(hub.folder / "nowhere"))
        return workspace

    event = hub.pull_request({"new.md": CLEAN})
    assert "fetch-depth: 0" in error("pull_request", event, workspace=without_credentials(1))
    assert hub.run("pull_request", event, workspace=without_credentials(2)).status == 0


@pytest.mark.parametrize("message", ["a|b `c` ![x](y) <img src=x> **d**\n# e &amp; \\", "很长" * 2000])
def test_the_summary_keeps_text_as_text_and_fits(message):
    note = {"path": "a](b|.md", "line": 1, "convention": "x", "severity": "note", "message": message, "sources": []}
    findings = [note] * MAX_ROWS + [note | {"severity": "error"}]
    text = summary({"findings": findings, "reminders": [], "errors": [], "truncated": []}, 1, [], "https://x", "en")
    assert len(text.encode()) < 1024 * 1024
    assert text.endswith(" more are in the log or the report.\n")

    first_row = "\n".join(text.split("\n")[:7])
    cells = [token.children for token in MarkdownIt("js-default").parse(first_row) if token.type == "inline"][-4:]
    shown = ["".join(part.content for part in cell if part.type == "text") for cell in cells]
    assert shown == ["error", "a](b|.md:1", "x", " ".join(message.split())]
