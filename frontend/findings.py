"""What `_findings.html` shows of a report."""

from collections import Counter
from typing import Any

from django.template.loader import render_to_string

from frontend.excerpts import excerpt
from validator.report import Report
from validator.rulebook import Rulebook, Severity


def findings_context(report: Report, text: str, rulebook: Rulebook) -> dict[str, Any]:
    lines = text.split("\n")
    reasons: dict[str, str] = {}
    rows = []
    for finding in report.findings:
        cited = rulebook.by_id[finding.convention]
        is_first = cited.id not in reasons
        if is_first:
            reasons[cited.id] = render_to_string("frontend/_reason.html", {"convention": cited})
        rows.append(
            {
                "finding": finding,
                "excerpt": excerpt(lines, finding.region),
                "convention": cited,
                "disputes": rulebook.disputes_about(cited.id),
                "reason": reasons[cited.id],
                "is_first": is_first,
            }
        )
    counts = Counter(finding.severity for finding in report.findings)
    tally = [(severity, counts[severity]) for severity in Severity if counts[severity]]
    reminders = [(reminder, rulebook.by_id[reminder.convention]) for reminder in report.reminders]
    return {"report": report, "rows": rows, "tally": tally, "reminders": reminders}
