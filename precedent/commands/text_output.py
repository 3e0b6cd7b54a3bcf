"""Findings for a terminal: each with its source line, a caret, and the review behind it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import click

from validator.engine import MAX_FINDINGS
from validator.language import Language, Text
from validator.report import Finding, Report
from validator.rulebook import Rulebook, Severity

_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTE: "cyan"}
# A draft must not be able to move the cursor, recolour the terminal or reorder a line.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_CHARACTERS_BEFORE, _CHARACTERS_SHOWN = 24, 60


def print_errors(report: Report, language: Language) -> None:
    for error in report.errors:
        click.echo(_harmless(f"{report.path}: {error[language]}"), err=True)


def print_findings(report: Report, text: str, rulebook: Rulebook, language: Language) -> None:
    lines = text.split("\n") if report.findings else []
    for finding in report.findings:
        region, convention = finding.region, rulebook.by_id[finding.convention]
        place = click.style(_harmless(f"{report.path}:{region.line}:{region.column}:"), bold=True)
        severity = click.style(finding.severity.value, fg=_COLOURS[finding.severity], bold=True)
        source, caret = _excerpt(lines[region.line - 1], finding)
        gutter = " " * len(str(region.line))
        shown = [
            f"{place} {severity} [{convention.id}] {_harmless(finding.message[language])}",
            f" {region.line} | {source}",
            f" {gutter} | {click.style(caret, fg=_COLOURS[finding.severity])}",
        ]
        if convention.sources:
            shown.append(f" {gutter} = {convention.title[language]} · {convention.sources[0]}")
        click.echo("\n".join(shown) + "\n")
    if report.truncated:
        notice = Text(f"只显示了 {MAX_FINDINGS} 条结果。", f"Only {MAX_FINDINGS} findings are shown.")
        click.echo(_harmless(f"{report.path}: {notice[language]}") + "\n")


def print_summary(reports: Sequence[Report], language: Language) -> None:
    counts = Counter(finding.severity for report in reports for finding in report.findings)
    errors, warnings, notes = (counts[severity] for severity in Severity)
    failed = sum(bool(report.errors) for report in reports)
    files = len(reports) - failed
    summary = Text(
        f"检查了 {files} 个文件：{errors} 个错误，{warnings} 个警告，{notes} 条提示。",
        f"Checked {_count(files, 'file')}: {_count(errors, 'error')}, {_count(warnings, 'warning')}, "
        f"{_count(notes, 'note')}.",
    )
    click.echo(summary[language])
    if failed:
        click.echo(Text(f"另有 {failed} 个未能检查完。", f"{failed} more could not be checked in full.")[language])
    if counts:
        name = next(finding.convention for report in reports for finding in report.findings)
        hint = Text("查看理由和评审记录：", "For the reason and the reviews behind a finding: ")
        click.echo(f"{hint[language]}precedent explain {name}")


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _excerpt(line: str, finding: Finding) -> tuple[str, str]:
    """The part of the line around the finding, and the carets that stand under it."""
    region = finding.region
    start = region.column - 1
    end = region.end_column - 1 if region.end_line == region.line else len(line)
    first = max(min(start - _CHARACTERS_BEFORE, len(line) - _CHARACTERS_SHOWN), 0)
    last = first + _CHARACTERS_SHOWN
    before = ("..." if first else "") + _harmless(line[first:start])
    marked = _harmless(line[start : min(end, last)])
    after = _harmless(line[min(end, last) : last]) + ("..." if last < len(line) else "")
    return before + marked + after, " " * _width(before) + "^" * max(_width(marked), 1)


def _harmless(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(char) else 2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text
    )
