from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.validator.drafts import findings, offsets
from validator.catalogue import shipped_rulebook
from validator.checks import has_check
from validator.checks.registry import CHECKS
from validator.engine import MAX_FINDINGS, validate
from validator.examples import failures
from validator.markup.passage import has_han
from validator.rulebook import Example, Rulebook, Status

RULEBOOK = shipped_rulebook()
DRAFTS = [path.read_text(encoding="utf-8") for path in sorted((Path(__file__).parents[2] / "examples").iterdir())]
SPACING = RULEBOOK.by_id["zh-latin-spacing"]


@pytest.mark.parametrize("convention", RULEBOOK.conventions, ids=lambda convention: convention.id)
def test_every_convention_is_complete_and_its_examples_hold(convention):
    assert {example.good for example in convention.examples} == {True, False}
    assert failures(convention) == []
    assert convention.evidence or convention.spec == "stated"
    for text in (
        convention.title,
        convention.rule,
        convention.rationale,
        *(one.summary for one in convention.evidence),
    ):
        assert has_han(text.zh)
        assert text.en not in ("", text.zh)


def test_checks_conventions_and_disputes_name_each_other():
    assert {name for name in RULEBOOK.by_id if has_check(name)} == CHECKS.keys()
    for dispute in RULEBOOK.disputes:
        assert set(dispute.conventions) <= RULEBOOK.by_id.keys()
        assert len(dispute.positions) > 1
        assert all(position.evidence for position in dispute.positions)


def test_examples_that_do_not_hold_are_named():
    swapped = (Example(good=False, path="", content="共 3 层"), Example(good=True, path="", content="共3层"))
    assert [failure.en[:22] for failure in failures(replace(SPACING, examples=swapped))] == [
        "Example 1: this bad ex",
        "Example 2: this good e",
    ]


@pytest.mark.parametrize(("status", "count"), [("active", 1), ("disputed", 1), ("proposed", 0), ("retired", 0)])
def test_only_conventions_in_force_give_findings(status, count):
    assert len(validate("", "共3 层", Rulebook((replace(SPACING, status=Status(status)),))).findings) == count


def test_an_open_dispute_turns_findings_into_notes_that_show_both_sides():
    dispute = replace(RULEBOOK.disputes[0], conventions=(SPACING.id,), ruling=None)
    (finding,) = validate("", "共3 层", Rulebook((SPACING,), (dispute,))).findings
    assert (finding.severity, finding.fix.safe) == ("note", False)
    assert all(position.statement.en in finding.message.en for position in dispute.positions)


def test_a_check_that_crashes_is_our_fault_and_the_rest_still_run(monkeypatch):
    assert has_check(SPACING.id)
    monkeypatch.setitem(CHECKS, SPACING.id, lambda document, parameters: [1 / 0])
    report = validate("", "共3层,很深", RULEBOOK)
    assert [finding.convention for finding in report.findings] == ["zh-punctuation-fullwidth"]
    (error,) = report.errors
    assert "not a fault of your draft: zh-latin-spacing" in error.en


def test_too_many_findings_are_cut_off_mildest_first():
    report = validate("", "词（甲)。\n\n" * (MAX_FINDINGS + 5) + "共3 层", RULEBOOK)
    assert (len(report.findings), report.truncated) == (MAX_FINDINGS, True)
    assert report.findings[-1].convention == "zh-latin-spacing"
    assert not validate("", "共3 层\n\n" * MAX_FINDINGS, RULEBOOK).truncated


def assert_sound(text, path=""):
    for finding in findings(text, path=path):
        for region in (finding.region, *(region for region, _ in (finding.fix.edits if finding.fix else ()))):
            start, end = offsets(text, region)
            assert 0 <= start <= end <= len(text)
        assert "\n" not in finding.message.zh + finding.message.en


@pytest.mark.parametrize("draft", DRAFTS, ids=range(len(DRAFTS)))
def test_a_half_typed_page_never_fails(draft):
    for length in range(len(draft)):
        assert_sound(draft[:length])


noise = st.sampled_from(
    [*"`*|[]()（）<>\\:.,#$-='\"\t\n 中\x0c\u2028\u3000", "\n\n", "\n    ", "```", ".. ", "::", "可选"]
)


@settings(max_examples=300)
@given(st.sampled_from(DRAFTS), st.sampled_from(["", "a.md", "a.rst"]), st.data())
def test_a_mangled_page_never_fails(text, path, data):
    for _ in range(data.draw(st.integers(1, 8))):
        at = data.draw(st.integers(0, len(text)))
        text = text[:at] + data.draw(noise) + text[at + data.draw(st.integers(0, 12)) :]
    assert_sound(text, path)


@pytest.mark.parametrize("path", ["a.md", "a.rst"])
@pytest.mark.parametrize(
    "text",
    [
        "- " * 5000 + "中a",
        "> " * 5000 + "中a",
        "".join(" " * depth + "中a\n\n" for depth in range(1500)),
        "中" + "(" * 5000,
    ],
    ids=["lists", "quotes", "indents", "brackets"],
)
def test_deep_nesting_never_fails(path, text):
    assert_sound(text, path)


@pytest.mark.parametrize("code", ["(" * 500, "-" * 1900 + "1", "x = (\n" + "1 +\n" * 20000 + "1)"], ids=len)
def test_code_that_python_refuses_to_parse_never_fails(code):
    assert_sound(f"### 转写示例\n```python\n# PyTorch 写法\n{code}\n# Paddle 写法\n{code}\n```")
