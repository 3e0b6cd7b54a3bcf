"""What a validation yields, and its JSON form, which every door shares."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from validator.language import Language, Text
from validator.neighbours import Answer, Question
from validator.rulebook import Convention, Rulebook, Severity


class Region(NamedTuple):
    """Lines and columns start at 1, columns count code points, and the end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int

    def as_json(self) -> dict[str, int]:
        return {"line": self.line, "column": self.column, "end_line": self.end_line, "end_column": self.end_column}


@dataclass(frozen=True, slots=True)
class Fix:
    """Replacements that mend a finding. A safe fix needs no second look."""

    safe: bool
    edits: tuple[tuple[Region, str], ...]


@dataclass(frozen=True, slots=True)
class Finding:
    region: Region
    convention: str
    severity: Severity
    message: Text
    fix: Fix | None = None
    habit: str = ""


@dataclass(frozen=True, slots=True)
class Reminder:
    """A point that only a person can judge, and the line that brings it to mind."""

    line: int
    convention: str
    message: Text
    strength: float


@dataclass(frozen=True, slots=True)
class Report:
    """The result for one file. `errors` says what could not be checked, and why."""

    path: str
    findings: tuple[Finding, ...] = ()
    reminders: tuple[Reminder, ...] = ()
    truncated: bool = False
    errors: tuple[Text, ...] = ()
    # What the checks asked about other files, with the answers. It is not part of the JSON.
    consulted: Mapping[Question, Answer] = field(default_factory=dict, compare=False)


def as_json(
    reports: Iterable[Report], rulebook: Rulebook, language: Language, also_cited: Iterable[str] = ()
) -> dict[str, Any]:
    reports = list(reports)
    cited = {*also_cited, *(finding.convention for report in reports for finding in report.findings)}
    cited |= {reminder.convention for report in reports for reminder in report.reminders}
    return {
        "findings": [finding for report in reports for finding in findings_json(report, rulebook, language)],
        "reminders": [
            {"path": report.path, "line": one.line, "convention": one.convention, "message": one.message[language]}
            for report in reports
            for one in report.reminders
        ],
        "truncated": [report.path for report in reports if report.truncated],
        "errors": [{"path": report.path, "message": error[language]} for report in reports for error in report.errors],
        "conventions": {name: _reason_json(rulebook.by_id[name], rulebook, language) for name in sorted(cited)},
    }


def findings_json(report: Report, rulebook: Rulebook, language: Language) -> list[dict[str, Any]]:
    return [_finding_json(report.path, finding, rulebook, language) for finding in report.findings]


def _finding_json(path: str, finding: Finding, rulebook: Rulebook, language: Language) -> dict[str, Any]:
    fix = finding.fix
    return {
        "path": path,
        **finding.region.as_json(),
        "convention": finding.convention,
        "severity": finding.severity.value,
        "message": finding.message[language],
        "sources": list(rulebook.by_id[finding.convention].sources),
        "fix": fix and {"safe": fix.safe, "edits": [{**region.as_json(), "text": text} for region, text in fix.edits]},
    }


def _reason_json(convention: Convention, rulebook: Rulebook, language: Language) -> dict[str, Any]:
    return {
        "title": convention.title[language],
        "rule": convention.rule[language],
        "rationale": convention.rationale[language],
        "evidence": [
            {
                "repository": evidence.repository,
                "pull_request": evidence.pull_request,
                "url": evidence.url,
                "summary": evidence.summary[language],
            }
            for evidence in convention.evidence
        ],
        "disputes": [
            {"id": dispute.id, "question": dispute.question[language], "open": dispute.is_open}
            for dispute in rulebook.disputes_about(convention.id)
        ],
    }
