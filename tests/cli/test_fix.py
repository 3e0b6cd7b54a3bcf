import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.validator.drafts import api_page, findings
from validator.catalogue import shipped_rulebook
from validator.checks import has_check
from validator.checks.registry import CHECKS, Edit, Problem
from validator.engine import MAX_FINDINGS
from validator.fixing import mend
from validator.language import Text

FAULTY = "🎉 共3层,很深。\n\n```python\nf(甲,乙a)\n```\n\n见 [第1章](第1章,a.md) 和 $x,中y$"
MENDED = "🎉 共 3 层，很深。\n\n```python\nf(甲,乙a)\n```\n\n见 [第 1 章](第1章,a.md) 和 $x,中y$"
EXAMPLES = [example for convention in shipped_rulebook().conventions for example in convention.examples]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("bom", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be"), ("", "gb18030")],
)
def test_a_file_keeps_its_encoding_and_line_ends(project, bom, encoding, newline):
    page = project.write("a.md", (bom + FAULTY.replace("\n", newline)).encode(encoding))
    result = project.check("--fix", "a.md")
    assert page.read_bytes() == (bom + MENDED.replace("\n", newline)).encode(encoding)
    assert (result.exit_code, "Fixed 5 findings." in result.stdout) == (0, True)


def test_mixed_line_ends_stay_as_they_are(project):
    page = project.write("a.md", "共3 层。\r\n\n共4 层。\r\n")
    project.check("--fix", "a.md")
    assert page.read_bytes().decode() == "共 3 层。\r\n\n共 4 层。\r\n"


def test_permissions_and_links_survive_and_a_second_run_writes_nothing(project):
    page = project.write("real/a.md", FAULTY)
    page.chmod(0o750)
    Path("link.md").symlink_to(page)
    project.check("--fix", "link.md")
    first = page.stat()
    assert (Path("link.md").is_symlink(), first.st_mode & 0o777, page.read_text("utf-8")) == (True, 0o750, MENDED)
    project.check("--fix", "link.md")
    assert (page.stat().st_ino, page.stat().st_mtime_ns) == (first.st_ino, first.st_mtime_ns)


def test_a_fix_that_needs_a_look_is_offered_and_not_applied(project):
    page = project.write("a.md", "## 第1 章\n")
    result = project.check("--fix", "a.md")
    assert page.read_text("utf-8") == "## 第1 章\n"
    assert (result.exit_code, "+ ## 第 1 章  (suggested; needs a look)" in result.stdout) == (1, True)


def test_more_faults_than_are_reported_are_all_fixed(project):
    page = project.write("a.md", "共3 层。\n\n" * (MAX_FINDINGS + 1))
    project.check("--fix", "a.md")
    assert page.read_text("utf-8") == "共 3 层。\n\n" * (MAX_FINDINGS + 1)


def test_a_write_that_fails_leaves_the_file_whole_and_no_litter(project, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    page = project.write("a.md", FAULTY)
    monkeypatch.setattr(os, "fsync", disk_full)
    result = project.check("--fix", "a.md")
    assert (result.exit_code, "No space left" in result.stderr) == (2, True)
    assert (page.read_text("utf-8"), list(Path().iterdir())) == (FAULTY, [page])


def test_a_read_only_file_is_not_replaced(project):
    page = project.write("a.md", FAULTY)
    page.chmod(0o444)
    assert "read-only" in project.check("--fix", "a.md").stderr
    assert page.read_text("utf-8") == FAULTY


def test_a_check_that_would_change_code_is_stopped(project, monkeypatch):
    def reckless(document, parameters):
        if (at := document.text.find("甲,")) >= 0:
            yield Problem(at, at + 2, Text("错", "wrong"), (Edit(at + 1, at + 2, "，"),), safe=True)

    assert has_check("zh-latin-spacing")
    monkeypatch.setitem(CHECKS, "zh-latin-spacing", reckless)
    page = project.write("a.md", FAULTY)
    assert "not a fault of your draft" in project.check("--fix", "a.md").stderr
    assert page.read_text("utf-8") == FAULTY


def fix(path, text):
    return mend(path, text, lambda text: findings(text, path=path))


@settings(max_examples=300)
@given(st.sampled_from(EXAMPLES), st.data())
def test_all_safe_fixes_together_settle_on_any_page(example, data):
    text = example.content
    for _ in range(data.draw(st.integers(0, 3))):
        at = data.draw(st.integers(0, len(text)))
        text = text[:at] + data.draw(st.sampled_from([",", "中a", "(中)", " ", "`", "。", "\n", ":"])) + text[at:]
    mended, _ = fix(example.path, text)
    assert fix(example.path, mended) == (mended, 0)


@pytest.mark.parametrize("separator", [" - ", " ", "：", " -", " - - "])
@pytest.mark.parametrize("signed", ["-inf", "--verbose", "-.5", "-1", "-π", "-∞"])
def test_no_fix_takes_a_sign_for_a_separator(project, separator, signed):
    page = project.write("a.rst", api_page("f(x)", f"**x** (float){separator}{signed} 的替换值。"))
    project.check("--fix", "a.rst")
    assert signed in page.read_text()
