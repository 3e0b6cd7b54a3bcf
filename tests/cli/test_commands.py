import codecs
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from precedent.cli import main
from validator.reading import MAX_BYTES

ROOT = Path(__file__).parents[2]
DRAFT = (ROOT / "examples/api-page.rst").read_text(encoding="utf-8")
NO_LOCALE = dict.fromkeys(("LANGUAGE", "LC_ALL", "LC_MESSAGES"), None) | {"LANG": "C.UTF-8"}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, **env):
    return CliRunner().invoke(main, arguments, env=NO_LOCALE | env, catch_exceptions=False)


def check(content, *options, name="page.md", **env):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return run("check", name, *options, **env)


def test_text_shows_the_line_a_caret_and_the_review():
    result = check("# 标题\n\n先编译,再测试。\n", "--lang", "en")
    first, line, caret, source = result.stdout.split("\n")[:4]
    assert first.startswith("page.md:3:4: warning [zh-punctuation-fullwidth] ")
    assert (line, caret) == (" 3 | 先编译,再测试。", "   |       ^")
    assert source.endswith("https://github.com/PaddlePaddle/docs/pull/7245")
    assert "Checked 1 file: 0 errors, 1 warning, 0 notes, 0 reminders." in result.stdout
    assert result.exit_code == 1


def test_json_follows_the_contract_and_carries_the_reasons():
    report = json.loads(check("🎉 共3 层", "--format", "json", name="./page.md").stdout)
    (finding,) = report["findings"]
    assert finding.pop("message").endswith("请在「共」和「3」之间加上。")
    assert finding.pop("sources") == [one["url"] for one in report["conventions"]["zh-latin-spacing"]["evidence"]]
    assert finding == {
        "path": "./page.md",
        **{"line": 1, "column": 3, "end_line": 1, "end_column": 5},
        "convention": "zh-latin-spacing",
        "severity": "warning",
        "fix": {"safe": True, "edits": [{"line": 1, "column": 4, "end_line": 1, "end_column": 4, "text": " "}]},
    }
    assert (report["reminders"], report["truncated"], report["errors"]) == ([], [], [])


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + DRAFT.encode(),
        codecs.BOM_UTF16_LE + DRAFT.replace("\n", "\r\n").encode("utf-16-le"),
        codecs.BOM_UTF16_BE + DRAFT.encode("utf-16-be"),
        DRAFT.encode("gb18030"),
        ("\ufeff" + DRAFT).encode("gb18030"),
        DRAFT.replace("\n", "\r\n").encode(),
        DRAFT.replace("\n", "\r").encode(),
        DRAFT.rstrip("\n").encode(),
    ],
    ids=["bom", "utf16le-crlf", "utf16be", "gb18030", "gb18030-bom", "crlf", "cr", "no-last-newline"],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(saved):
    clean = check(DRAFT, "--format", "json", name="a.rst")
    assert json.loads(clean.stdout)["findings"]
    assert check(saved, "--format", "json", name="a.rst").stdout == clean.stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\x00\x00", "binary"),
        (b"abc\x00def", "NUL"),
        ("中文".encode() + b"\xff\xff", "not UTF-8"),
        (b"a" * (MAX_BYTES + 1), "2 MB"),
        (None, "No such file"),
    ],
    ids=["png", "nul", "damaged", "oversized", "missing"],
)
def test_a_file_that_cannot_be_read_gets_one_line_and_the_others_are_checked(content, cause):
    if content:
        Path("bad.md").write_bytes(content)
    Path("good.md").write_text("共3 层", encoding="utf-8")
    result = run("check", "bad.md", "good.md", "--format", "json", "--lang", "en")
    report = json.loads(result.stdout)
    (line,) = result.stderr.splitlines()
    assert line == f"bad.md: {report['errors'][0]['message']}"
    assert cause in line
    assert ([finding["path"] for finding in report["findings"]], result.exit_code) == (["good.md"], 2)


def test_a_file_at_the_limit_is_checked():
    assert check(b"a" * MAX_BYTES).exit_code == 0


def test_a_folder_gives_its_pages_in_order_and_once():
    for name in ("docs/b.md", "docs/子/a.RST", "docs/a.png", "docs/.git/c.md"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("共3 层", encoding="utf-8")
    report = json.loads(run("check", "docs", "docs/b.md", "--format", "json").stdout)
    assert [finding["path"] for finding in report["findings"]] == ["docs/b.md", "docs/子/a.RST"]


def test_a_folder_with_no_pages_is_not_reported_as_clean():
    result = run("check", ".", "--lang", "en")
    assert (result.exit_code, result.stderr) == (2, ".: This folder holds no page or source file to check.\n")


@pytest.mark.parametrize(
    ("content", "options", "status"),
    [
        ("", [], 0),
        ("结果(可为空)。", [], 0),
        ("结果(可为空)。", ["--fail-on", "note"], 1),
        ("共3 层", ["--fail-on", "error"], 0),
        ("共3 层", ["--ignore", "api-label, zh-latin-spacing"], 0),
        ("共3 层", ["--select", "api-label"], 0),
        ("共3 层", ["--select", "api-label", "--select", "zh-latin-spacing"], 1),
        ("共3 层", ["--select", "zh-latin"], 2),
    ],
)
def test_the_exit_status(content, options, status):
    assert check(content, *options).exit_code == status


@pytest.mark.parametrize(
    ("options", "env", "start"),
    [
        ([], {}, "中文"),
        ([], {"LANG": "en_GB.UTF-8"}, "Chinese"),
        ([], {"LANG": "de_DE.UTF-8"}, "Chinese"),
        ([], {"LANG": "en_US.UTF-8", "LC_ALL": "zh_TW.UTF-8"}, "中文"),
        (["--lang", "zh"], {"LANG": "en_US.UTF-8"}, "中文"),
    ],
)
def test_the_language_follows_the_flag_and_then_the_locale(options, env, start):
    report = json.loads(check("共3 层", "--format", "json", *options, **env).stdout)
    assert report["findings"][0]["message"].startswith(start)


def test_a_draft_cannot_control_the_terminal():
    result = check("甲\x1b]0;x\x07,乙\u202e丙")
    assert result.exit_code == 1
    assert not set(result.stdout) & set("\x1b\x07\u202e")


def test_explain_shows_the_rule_its_reviews_and_its_dispute():
    shown = run("explain", "mapping-inplace", "--lang", "en").stdout
    for part in (
        "can simply be dropped",
        "Bad (",
        "Good (",
        "/pull/5860",
        "Position 2 (upheld)",
        "Ruling (2023-05-25)",
    ):
        assert part in shown
    assert "mapping-inplace " in run("explain").stdout


def test_explain_suggests_the_id_that_was_meant():
    result = run("explain", "api-lable")
    assert result.exit_code == 2
    assert "Did you mean api-label" in result.stderr


def test_check_needs_neither_django_nor_a_console_that_can_show_chinese():
    command = [sys.executable, "-X", "importtime", "-m", "precedent", "check", ROOT / "examples"]
    env = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, capture_output=True, env=env, encoding="cp1252")
    assert done.returncode == 1
    assert "[guide-no-deprecated]" in done.stdout
    assert "django" not in done.stderr
