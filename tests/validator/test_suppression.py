from dataclasses import replace

import pytest

from tests.validator.drafts import findings
from validator.catalogue import shipped_rulebook
from validator.checks import has_check
from validator.checks.registry import CHECKS, Cue
from validator.engine import validate
from validator.language import Text
from validator.rulebook import Rulebook

BAD = "共3 层,很深。"
BOTH = ["spacing", "fullwidth"]


@pytest.mark.parametrize(
    ("path", "text", "left"),
    [
        ("a.md", f"{BAD} <!-- precedent: skip-line -->\n{BAD}", {2: BOTH}),
        ("a.md", f"{BAD} <!-- precedent: skip-line zh-latin-spacing -->", {1: ["fullwidth"]}),
        (
            "a.md",
            f"<!-- precedent: skip-next-line zh-latin-spacing, zh-punctuation-fullwidth -->\n{BAD}\n{BAD}",
            {3: BOTH},
        ),
        ("a.rst", f".. precedent: skip-next-line\n\n{BAD}\n{BAD}", {4: BOTH}),
        ("a.rst", f"{BAD}\n\n.. precedent: off\n\n{BAD}\n\n.. precedent: on\n\n{BAD}", {1: BOTH, 9: BOTH}),
        ("a.md", f"{BAD}\n\n<!-- precedent: off zh-latin-spacing -->\n\n{BAD}", {1: BOTH, 5: ["fullwidth"]}),
        ("a.md", f"{BAD}\n\n<!-- precedent: skip-file zh-punctuation-fullwidth -->", {1: ["spacing"]}),
        ("a.md", f"{BAD} <!-- precedent: skip-line zh-latin-* -->", {1: ["fullwidth"]}),
        ("a.md", f"{BAD} <!-- dochooks: skip-line -->", {1: ["fullwidth"]}),
        ("a.rst", f".. dochooks: skip-next-line\n{BAD}", {2: ["fullwidth"]}),
        ("a.md", f"{BAD} `<!-- precedent: skip-file -->`\n\n```\n<!-- precedent: skip-file -->\n```", {1: BOTH}),
    ],
)
def test_comments_turn_conventions_off(path, text, left):
    by_line = {}
    for finding in findings(text, path=path):
        by_line.setdefault(finding.region.line, []).append(finding.convention.rpartition("-")[2])
    assert by_line == left


def test_the_three_strongest_reminders_are_given_once_each_unless_suppressed(monkeypatch):
    spacing = shipped_rulebook().by_id["zh-latin-spacing"]
    assert has_check(spacing.id)
    strengths = {"zh-a": 0.1, "zh-b": 0.9, "zh-c": 0.5, "zh-d": 0.7, "zh-e": 0.3}
    for name, strength in strengths.items():
        cues = [Cue(0, Text("想一想", "think"), strength)] * 2
        monkeypatch.setitem(CHECKS, name, lambda document, parameters, cues=cues: cues)
    rulebook = Rulebook(tuple(replace(spacing, id=name) for name in strengths))
    report = validate("a.md", "正文。\n\n<!-- precedent: skip-file zh-d -->", rulebook)
    assert ([reminder.convention for reminder in report.reminders], report.findings) == (["zh-b", "zh-c", "zh-e"], ())


def test_an_unknown_id_is_named_and_covers_nothing():
    report = validate("a.md", f"\n{BAD} <!-- precedent: skip-line zh-latin-spacng -->", shipped_rulebook())
    assert len(report.findings) == 2
    [error] = report.errors
    assert all(part in error.en for part in ("line 2", "zh-latin-spacng", "zh-latin-spacing"))


def test_an_id_outside_the_selection_is_no_error():
    selection = Rulebook((shipped_rulebook().by_id["typo"],))
    assert not validate("a.md", f"{BAD} <!-- precedent: skip-line zh-latin-spacing -->", selection).errors
