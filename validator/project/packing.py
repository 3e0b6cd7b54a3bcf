"""A report as nested tuples of plain values, which are quick to store and to send to another process."""

from typing import Any

from validator.language import Text
from validator.report import Finding, Fix, Region, Reminder, Report
from validator.rulebook import Severity


def pack(report: Report) -> Any:
    findings = [
        (
            *one.region,
            one.convention,
            one.severity.value,
            one.message.zh,
            one.message.en,
            one.fix and (one.fix.safe, [(*region, text) for region, text in one.fix.edits]),
            one.habit,
        )
        for one in report.findings
    ]
    reminders = [(one.line, one.convention, one.message.zh, one.message.en, one.strength) for one in report.reminders]
    errors = [(error.zh, error.en) for error in report.errors]
    return report.path, findings, reminders, report.truncated, errors, dict(report.consulted)


def unpack(packed: Any) -> Report:
    path, findings, reminders, truncated, errors, consulted = packed
    return Report(
        path,
        tuple(
            Finding(
                Region(*region),
                convention,
                Severity(severity),
                Text(zh, en),
                fix and Fix(fix[0], tuple((Region(*where), text) for *where, text in fix[1])),
                habit,
            )
            for *region, convention, severity, zh, en, fix, habit in findings
        ),
        tuple(Reminder(line, name, Text(zh, en), strength) for line, name, zh, en, strength in reminders),
        truncated,
        tuple(Text(*error) for error in errors),
        consulted,
    )
