"""--diff and baselines: nobody is blamed for an old fault."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.validator.drafts import api_page
from validator.project.checker import Checker
from validator.project.plan import Request

OLD = "开头。\n\n共3 层，这一句写得很长很长，还没有写完。\n\n结尾。\n"
SPACING = "zh-latin-spacing"


def git(*arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


def commit():
    git("add", "-A")
    git("commit", "-m", "change")


@pytest.fixture
def checkout(project):
    git("init", "-b", "main")
    project.write("页 a.md", OLD)
    commit()
    return project


@pytest.fixture(params=["diff", "baseline"])
def only_new(request, checkout):
    if request.param == "diff":
        return "--diff", "HEAD"
    assert checkout.check("--write-baseline", "known.json", ".").exit_code == 0
    return "--baseline", "known.json"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (OLD, []),
        (f"前言。\n\n{OLD}", []),
        (OLD.replace("还没有写完", "终于写完了"), []),
        (OLD.replace("\n", "\r\n"), []),
        (OLD.replace("结尾", "共4 层"), [5]),
        (OLD.replace("还没有写完", "另有5 层"), [3]),
        (f"{OLD}\n{OLD.split()[1]} {OLD.split()[2]}\n", [7]),
    ],
    ids=["same", "moved", "edited", "crlf", "new-line", "same-line", "copied"],
)
def test_only_a_new_fault_is_reported(checkout, only_new, text, lines):
    checkout.write("页 a.md", text)
    assert checkout.found(*only_new, "页 a.md") == [("页 a.md", line, SPACING) for line in lines]
    assert checkout.check(*only_new, "页 a.md").exit_code == len(lines)


def test_a_new_file_is_reported_whole(checkout, only_new):
    checkout.write("b.md", OLD)
    assert checkout.found(*only_new, ".") == [("./b.md", 3, SPACING)]


def test_one_more_place_of_an_old_habit_is_new_and_one_fewer_is_not(checkout):
    def page(count):
        return api_page("glide()", rest="".join(f"\n取 `x{number}` 值。\n" for number in range(count)))

    checkout.write("a.rst", page(30))
    commit()
    arguments = ("--diff", "HEAD", "--select", "rst-code-literal", "a.rst")
    checkout.write("a.rst", page(29))
    assert checkout.found(*arguments) == []
    checkout.write("a.rst", page(31))
    assert checkout.found(*arguments) == [("a.rst", page(31).count("\n"), "rst-code-literal")]


def test_fix_leaves_old_faults_alone(checkout, only_new):
    page = checkout.write("页 a.md", OLD.replace("结尾", "共4 层"))
    checkout.check("--fix", *only_new, ".")
    assert page.read_text("utf-8") == OLD.replace("结尾", "共 4 层")


def test_a_change_can_bring_a_fault_to_a_line_that_it_did_not_touch(checkout):
    item = "**step** (int，可选) - 步数，默认值为 1。"
    checkout.write("a.rst", api_page("glide(step=1)", item))
    commit()
    checkout.write("a.rst", api_page("glide(step=2)", item))
    assert checkout.found("--diff", "HEAD", "a.rst") == [("a.rst", 12, "api-default-stated")]


def test_a_renamed_file_keeps_its_past_and_the_base_may_have_moved_on(checkout):
    git("switch", "-c", "topic")
    git("mv", "页 a.md", "b.md")
    commit()
    git("switch", "main")
    checkout.write("页 a.md", OLD.replace("共3", "共 3"))
    commit()
    git("switch", "topic")
    assert checkout.found("--diff", "main", ".") == []


def test_a_deleted_neighbour_is_part_of_the_change(checkout):
    rows = "".join(f'    " :ref:`paddle.{name} <cn_api_paddle_{name}>` ", "说明"\n' for name in ("glide", "drift"))
    overview = f"paddle\n------\n\n.. csv-table::\n\n{rows}"
    checkout.write("docs/api/paddle/Overview_cn.rst", overview)
    for name in ("glide", "drift"):
        checkout.write(f"docs/api/paddle/{name}_cn.rst", api_page(f"{name}()"))
    commit()
    arguments = ("--diff", "HEAD", "--select", "api-overview-entry", "docs")
    assert checkout.found(*arguments) == []
    checkout.write("docs/api/paddle/Overview_cn.rst", overview.replace(rows.splitlines()[1], ""))
    assert [path for path, _, _ in checkout.found(*arguments)] == ["docs/api/paddle/drift_cn.rst"]


@pytest.mark.parametrize("ref", ["no-such-branch", "--output=written"])
def test_a_bad_ref_is_named(checkout, ref):
    result = checkout.check(f"--diff={ref}", ".")
    assert (result.exit_code, f"no commit called '{ref}'" in result.stderr, result.stdout) == (2, True, "")
    assert not Path("written").exists()


def test_diff_outside_a_checkout_says_so(project):
    project.write("a.md", OLD)
    assert "needs a git checkout" in project.check("--diff", "HEAD", "a.md").stderr


def test_a_baseline_works_from_any_folder_and_keeps_what_was_not_checked(project, monkeypatch):
    project.write("docs/a.md", "共3 层,很深。")
    project.write("docs/b.md", OLD)
    project.write("precedent.toml", 'baseline = "known.json"')
    project.check("--write-baseline", "known.json", "docs")
    project.check("--write-baseline", "known.json", "--select", SPACING, "docs/a.md")
    monkeypatch.chdir("docs")
    assert project.found(".") == []


def test_a_baseline_of_format_1_still_reads_and_outlives_a_reworded_message(project):
    project.write("a.md", "共3 层。")
    project.write("known.json", json.dumps({"format": 1, "files": {"a.md": [f"{SPACING} 00000000 00000000 fc844585"]}}))
    assert project.found("--baseline", "known.json", "a.md") == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), ("<<<<<<< HEAD", "damaged"), ("[]", "damaged"), ('{"format": 2}', "newer")],
)
def test_a_bad_baseline_is_named_and_never_overwritten(project, content, cause):
    project.write("a.md", OLD)
    if content:
        project.write("known.json", content)
        assert project.check("--write-baseline", "known.json", "a.md").exit_code == 2
        assert Path("known.json").read_text() == content
    result = project.check("--baseline", "known.json", "a.md")
    assert (result.exit_code, cause in result.stderr, "known.json" in result.stderr) == (2, True, True)


def test_before_the_first_commit_everything_is_new(project):
    subprocess.run(["git", "init", "--quiet"], check=True)
    project.write("a.md", "使用Paddle训练。\n")
    assert project.found("a.md", "--diff", "HEAD") == project.found("a.md") != []
    assert project.check("a.md", "--diff", "main").exit_code == 2


def test_a_baseline_is_read_once_however_many_paths_have_settings_of_their_own(project):
    project.write("known.json", '{"format": 1, "files": {}}')
    project.write("precedent.toml", 'baseline = "known.json"\n[[overrides]]\npaths = ["b.md"]\nignore = ["typo"]\n')
    checker = Checker(Request())
    first, second = checker.plan("a.md"), checker.plan("b.md")
    assert first is not second
    assert first.baseline is second.baseline is not None
