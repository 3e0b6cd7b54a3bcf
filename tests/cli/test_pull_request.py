import json
import subprocess
import sys

import pytest

from reviews.pulls import fetching, settings
from tests.reviews.pulls.fixtures import hosted  # noqa: F401
from tests.reviews.pulls.hosting import COMMA, FAULTY, SOUND, Link, Submodule, git, page
from tests.reviews.sync.fixtures import TOKEN
from tests.reviews.sync.github import Reply, playing
from tests.reviews.sync.project import Project
from tests.validator.matching.rules import rule
from validator.rulebook import Rulebook
from validator.wire import to_wire

# ruff: noqa: F811
PULL = ("--pr", "example/widgets#7")
ODD = "文档/安装 #1 100%?&=\"'.md"


def commas(project):
    return [(path, line) for path, line, id in project.found(*PULL) if id == COMMA]


def refusal(project, *arguments):
    done = project.check(*arguments or PULL)
    assert (done.exit_code, done.stdout) == (2, "")
    assert TOKEN not in done.stderr
    return done.stderr


def test_only_changed_lines_are_reported_and_as_in_a_checkout(project, hosted):
    after = page(FAULTY, *[SOUND] * 5, FAULTY.replace("示例", "程序"))
    hosted.push({"guide.md": after}, {"guide.md": page(FAULTY, *[SOUND] * 5)})
    project.write("guide.md", after)
    whole = project.report("guide.md")["findings"]
    assert [one["line"] for one in whole] == [3, 15]
    assert project.report("--pr", f"{hosted.url}/files?w=1#diff-1")["findings"] == whole[1:]
    assert {request.headers["Authorization"] for request in hosted.github.requests} == {f"Bearer {TOKEN}"}


def test_each_kind_of_entry(project, hosted):
    long = page(*(f"这是第 {number} 段。\n" for number in range(20)))
    before = {"gone.md": "旧,文\n", "old.md": long, "same.md": "# 不,变\n", "cut.md": page(FAULTY, SOUND), ODD: page()}
    after = {
        "new.md": long + "\n" + FAULTY,
        "moved.md": before["same.md"],
        "cut.md": page(FAULTY),
        ODD: page(FAULTY),
        "gbk.md": page(FAULTY).encode("gb18030"),
        "wide.md": page(FAULTY).encode("utf-16"),
        "crlf.md": "\ufeff" + page(FAULTY).replace("\n", "\r\n"),
        "单行.md": FAULTY.strip(),
        "empty.md": "",
        "link.md": Link("new.md"),
        "dead.md": Link("安装,说明.md"),
        "module.py": Submodule("1" * 40),
        "figure.png": b"\x89PNG\0",
    }
    hosted.push(after, before)
    lines = {"new.md": 43, ODD: 3, "gbk.md": 3, "wide.md": 3, "crlf.md": 3, "单行.md": 1}
    assert dict(commas(project)) == lines
    done = project.check(*PULL)
    assert done.exit_code == 1
    assert "--fix" not in done.stdout
    for said in ("removed (1)", "no line added or changed (3)", "link or a submodule (3)", "such a file (1)"):
        assert said in done.stderr


def test_new_files_cost_no_request_and_pages_are_followed(project, hosted):
    hosted.push({f"{number}.md": page(FAULTY) for number in range(7)} | {"old.md": page(FAULTY)}, {"old.md": page()})
    hosted.github.largest_page = 3
    assert len(commas(project)) == 8
    asked = [len(hosted.github.asked(what)) for what in ("/pulls/7$", "/files", "/contents/", "/blobs/", "")]
    assert asked == [2, 3, 2, 1, 8]


def test_what_cannot_be_checked_is_an_error_and_the_rest_is_checked(project, hosted):
    files = {"binary.md": b"\0\1", "huge.md": b"\0" * 3_000_000, "large.md": b"\0" * 2_100_000, "ok.md": page(FAULTY)}
    hosted.push({**files, "nodiff.md": page(FAULTY), "lost.md": page(SOUND)}, {"nodiff.md": "a\n", "lost.md": page()})
    entries = {entry["filename"]: entry for entry in hosted.entries}
    del entries["nodiff.md"]["patch"], hosted.blobs[entries["lost.md"]["sha"]]
    done = project.check(*PULL, "--format", "json")
    report = json.loads(done.stdout)
    assert (done.exit_code, [one["path"] for one in report["findings"]]) == (2, ["ok.md"])
    errors = {one["path"]: one["message"] for one in report["errors"]}
    causes = {"binary": "not UTF-8", "huge": "2 MB", "large": "2 MB", "nodiff": "no diff", "lost": "its content"}
    assert all(cause in errors.pop(f"{name}.md") for name, cause in causes.items())
    assert errors == {}


def test_limits_on_files_and_bytes(project, hosted, monkeypatch):
    hosted.push({"a.md": page(FAULTY), "b.md": page(FAULTY), "c.md": page(FAULTY)})
    for name, limit in ("MAX_FILES", 2), ("MAX_TOTAL_MB", 2.5 * len(page(FAULTY).encode()) / 2**20):
        with monkeypatch.context() as patched:
            patched.setattr(fetching, name, limit)
            report = project.report(*PULL)
        assert [one["path"] for one in report["findings"]] == ["a.md", "b.md"]
        assert [(one["path"], "past the limit" in one["message"]) for one in report["errors"]] == [("c.md", True)]


def test_files_past_githubs_list_are_counted(project, hosted):
    hosted.push({})
    hosted.entries, hosted.count = [{"filename": f"{n}.png", "status": "added"} for n in range(3000)], 3004
    done = project.check(*PULL)
    assert (done.exit_code, len(hosted.github.asked("/files"))) == (2, 30)
    assert "at most 3,000: 4." in done.stderr


def test_a_push_while_the_files_are_listed_starts_the_list_again(project, hosted):
    hosted.push({"a.md": page(FAULTY), "b.md": page(FAULTY)})
    hosted.github.largest_page = 1
    hosted.first("page=2", lambda _: hosted.push({"c.md": page(FAULTY), "d.md": page(SOUND, FAULTY)}))
    assert commas(project) == [("c.md", 3), ("d.md", 5)]
    hosted.first("/files", lambda _: hosted.push({"a.md": hosted.head}), forever=True)
    assert "kept being pushed to" in refusal(project)


def test_a_push_while_contents_are_read_changes_nothing(project, hosted):
    hosted.push({"a.md": page(FAULTY)}, {"a.md": page()})
    hosted.first("/blobs/", lambda _: hosted.push({"a.md": page(SOUND, SOUND)}, {"a.md": page()}))
    assert commas(project) == [("a.md", 3)]


def test_a_renamed_repository_is_followed(project, hosted):
    hosted.push({"a.md": page(FAULTY)})
    hosted.github.project.former_names.append("example/gadgets")
    assert "example/widgets#7 at " in project.check("--pr", "example/gadgets#7").stderr


def test_changed_files_can_clear_each_other_but_accuse_of_nothing(project, hosted):
    def api_page(name, target):
        head = f".. _cn_api_paddle_{name}:\n\n{name}\n{'-' * 20}\n\n.. py:function:: paddle.{name}(x, name=None)\n\n"
        return f"{head}参见 :ref:`cn_api_paddle_{target}`。\n"

    def dead_links(files):
        hosted.push({f"docs/api/paddle/{name}": text for name, text in files.items()})
        return [path for path, _, id in project.found(*PULL) if id == "rst-ref-target"]

    citing = {"abs_cn.rst": api_page("abs", "broadcast_tenosrs")}
    assert dead_links(citing) == ["docs/api/paddle/abs_cn.rst"]
    assert dead_links(citing | {"broadcast_tenosrs_cn.rst": api_page("broadcast_tenosrs", "abs")}) == []
    # In a checkout of just these two, the reference would look whole and the link dead.
    part = {"abs_cn.rst": api_page("abs", "sin"), "Overview_cn.rst": ":ref:`cn_api_paddle_abs`\n"}
    assert dead_links(part) == []
    for name, text in part.items():
        project.write(f"docs/api/paddle/{name}", text)
    assert project.found("docs", "--select", "rst-ref-target")


@pytest.mark.parametrize(
    ("name", "table"),
    [("precedent.toml", ""), ("pyproject.toml", "tool.precedent."), ("pyproject.toml", 'tool."precedent".')],
)
def test_the_base_commits_settings_apply_but_name_no_server_or_file(project, hosted, name, table):
    own = (
        f'{table}server = "{hosted.elsewhere.origin}"\n{table}baseline = "no.json"\n{table}signatures = "no.tsv"\n'
        f'{table}exclude = ["old/*", "!old/kept.md"]\n{table}fail-on = "error"\n'
        f'[[{table}overrides]]\npaths = ["笔记/**"]\nignore = ["zh-*"]\n'
    )
    files = dict.fromkeys(("a.md", "old/b.md", "old/kept.md", "笔记/c.md"), page(FAULTY))
    hosted.push({**files, name: f'{table}exclude = ["*"]\n'}, {name: own})
    assert commas(project) == [("a.md", 3), ("old/kept.md", 3)]
    assert [project.check(*PULL, *more).exit_code for more in ([], ["--fail-on", "warning"])] == [0, 1]
    assert project.found(*PULL, "--ignore", "zh-*") == []
    assert len(project.found(*PULL, "--select", COMMA)) == 3


@pytest.mark.parametrize(
    ("own", "cause"),
    [
        ("ignore = [", "not valid TOML"),
        ('ignore = ["no-such"]', "no convention is called"),
        ("exclude = 1", "lists of valid patterns"),
        ('exclude = ["[z-a]"]', "lists of valid patterns"),
        ("overrides = [1]", "needs paths"),
        ("#" * (settings.MAX_BYTES + 9), "over 64 KB"),
    ],
    ids=range(6),
)
def test_bad_settings_are_named_and_passed_over(project, hosted, own, cause):
    hosted.push({"a.md": page(FAULTY), "precedent.toml": own}, {"precedent.toml": own})
    done = project.check(*PULL)
    assert done.exit_code == 1
    assert cause in done.stderr.partition("precedent.toml is not applied")[2]


def test_a_pattern_of_many_stars_is_matched(project, hosted):
    own = {"precedent.toml": f'exclude = ["{"*a" * 30}*b"]'}
    hosted.push({"a" * 200 + ".md": page(FAULTY), **own}, own)
    assert len(commas(project)) == 1


def test_every_format_has_the_repositorys_paths_wherever_it_runs(project, hosted, monkeypatch):
    hosted.push({"docs/a.md": page(FAULTY)})
    git(".", "init")
    monkeypatch.chdir(project.write("inner/file", "").parent)
    sarif, rdjson, github = (project.check(*PULL, "--format", name).stdout for name in ("sarif", "rdjson", "github"))
    [result] = json.loads(sarif)["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "docs/a.md"
    [diagnostic] = json.loads(rdjson)["diagnostics"]
    assert diagnostic["location"]["path"] == "docs/a.md"
    assert diagnostic["location"]["range"]["start"] == {"line": 3, "column": 13}
    assert "::warning file=docs/a.md,line=3," in github


def test_a_servers_rulebook_applies_and_the_server_gets_no_github_token(project, hosted):
    hosted.push({"a.go": "// utilize\n", "b.md": page(FAULTY)})
    own = rule("utilize", "code", repositories=("example/widgets",))
    with playing(Project()) as server:
        server.on("/api/v1/rulebook/", Reply(body=to_wire(Rulebook((own,)))), forever=True)
        assert project.found(*PULL, "--server", server.origin) == [("a.go", 1, own.id)]
    assert [request.headers["Authorization"] for request in server.requests] == [None]


def test_names_and_titles_cannot_drive_the_terminal(project, hosted):
    hosted.push({"a\x1b[2J\n::error::b.md": page(FAULTY)})
    hosted.title = "\x1b]0;title\a\n::error::forged"
    for format in ("text", "github"):
        output = project.check(*PULL, "--format", format).output
        assert "\x1b" not in output
        assert "\n::error::" not in output


def test_addresses_that_are_refused_cost_no_request(project, hosted):
    assert "Only pull requests on 127.0.0.1" in refusal(project, "--pr", f"{hosted.elsewhere.origin}/a/b/pull/7")
    for text in ("", "a/b", "a/b#0", "a/..#1", f"a/b#{2**31}", f"{hosted.github.origin}/a/b/issues/7", "7"):
        assert "not a pull request's URL" in refusal(project, "--pr", text)
    assert "no convention is called" in refusal(project, *PULL, "--select", "no-such")
    for more in ("a.md", "--fix", "--run", "--diff=HEAD", "--baseline=b", "--write-baseline=b", "--repository=a/b"):
        assert "cannot go with" in refusal(project, *PULL, more)
    assert hosted.github.requests == []


@pytest.mark.parametrize("pattern", ["/pulls/7$", "/files", "/contents/", "/blobs/"])
def test_refusals_are_told_at_once(project, hosted, pattern):
    hosted.push({"a.md": page(FAULTY)}, {"a.md": page()})
    replies = {
        "Try again in 20 min": hosted.github.spent(1190),
        "rate limit is reached. Try again in 1 min": Reply(429, {}, {"Retry-After": 5}),
        "rejects the token": Reply(401, {}),
        "was not followed": Reply(302, {}, {"Location": f"{hosted.elsewhere.origin}/raw"}),
    }
    for cause, reply in replies.items():
        hosted.first(pattern, reply)
        assert cause in refusal(project)
        assert hosted.github.requests[-1].status == reply.status


def test_answers_that_cannot_be_used(project, hosted, monkeypatch):
    hosted.push({"a.md": page(FAULTY)})
    hosted.first("/files", Reply(body=[], headers={"Link": f'<{hosted.elsewhere.url}/x>; rel="next"'}))
    assert "was not followed" in refusal(project)
    for pattern, body in ("/pulls/7$", {"head": None}), ("/files", [{"filename": "../../../user"}]), ("/files", [1]):
        hosted.first(pattern, Reply(body=body))
        assert "incomplete" in refusal(project)
    assert "example/widgets#8 was not found" in refusal(project, "--pr", "example/widgets#8")
    hosted.github.project.private = True
    assert project.check(*PULL).exit_code == 1
    monkeypatch.delenv("PRECEDENT_GITHUB_TOKEN")
    assert "private repository" in refusal(project)


def test_a_quota_that_will_not_last_is_not_spent(project, hosted, monkeypatch):
    monkeypatch.delenv("PRECEDENT_GITHUB_TOKEN")
    hosted.push(dict.fromkeys(("a.md", "b.md", "c.md"), page(FAULTY)), dict.fromkeys(("a.md", "b.md", "c.md"), page()))
    hosted.github.headers = hosted.github.spent(590).headers | {"X-RateLimit-Remaining": 2}
    said = refusal(project)
    assert "needs 3 more requests" in said
    assert "10 min. Without a token" in said
    assert hosted.github.asked("/blobs/") == []


def test_it_needs_no_django_and_runs_nothing(project, hosted, tmp_path):
    hosted.push({"conftest.py": f"open({str(tmp_path / 'ran')!r}, 'w')\n", "a.md": page(FAULTY)})
    program = "import sys; sys.modules['django'] = None; from precedent.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", program, "check", *PULL], capture_output=True)
    assert (done.returncode, b"a.md:3:5" in done.stdout) == (1, True), done.stderr
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(("language", "hint"), [("en", "give --pr URL"), ("zh", "请用 --pr URL")])
def test_a_url_in_place_of_a_path_is_pointed_to_the_option(project, hosted, language, hint):
    assert hint in refusal(project, hosted.url, "--lang", language)
    assert hosted.github.requests == []
