"""What `_findings.html` shows of a report."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import get_language

from conventions.discussions import named_threads
from conventions.remembering import derived
from drafts import feedback
from drafts.storage import cited
from frontend import fixes, voices
from validator.report import Report
from validator.rulebook import Convention, Evidence, Rulebook, Severity


def findings_context(
    request: HttpRequest,
    report: Report,
    text: str,
    rulebook: Rulebook,
    found_at: datetime,
    heard: voices.Buttons | None,
) -> dict[str, Any]:
    return Cards(request, [report], rulebook, found_at, heard).on(report, text)


class Cards:
    """For the reports of one page, in a few queries however many they are.

    `heard` is the state of the buttons that sent this request, if any did.
    """

    def __init__(
        self,
        request: HttpRequest,
        reports: Sequence[Report],
        rulebook: Rulebook,
        found_at: datetime,
        heard: voices.Buttons | None,
    ) -> None:
        self._rulebook, self._found_at, self._heard = rulebook, found_at, heard
        ids = {id for report in reports for id in cited(report)}
        self._citations = _citations(request, (rulebook.by_id[id] for id in ids))
        self._reasons = {id: _reason(rulebook.by_id[id], its) for id, its in self._citations.items()}
        found = {finding.convention for report in reports for finding in report.findings}
        self._marks = feedback.marks_of(voices.voter_of(request), found) if found else {}

    def on(self, report: Report, text: str) -> dict[str, Any]:
        rulebook, reasons, heard = self._rulebook, self._reasons, self._heard
        lines, sealed = text.split("\n"), fixes.seal(text)
        rows = []
        for number, finding in enumerate(report.findings, 1):
            id, subject = finding.convention, feedback.Subject.of(finding, lines, self._found_at)
            is_heard = heard and (heard.subject.convention, heard.subject.digest) == (id, subject.digest)
            mark = self._marks.get((id, subject.digest), "")
            rows.append(
                {
                    "number": number,
                    "finding": finding,
                    "text": text,
                    "excerpt": subject.excerpt,
                    "convention": rulebook.by_id[id],
                    "disputes": rulebook.disputes_about(id),
                    "reason": reasons[id],
                    "source": next(iter(self._citations[id]), None),
                    "offer": finding.fix and fixes.offer(finding.fix, lines, sealed),
                    "buttons": heard if is_heard else voices.Buttons(subject, mark),
                }
            )
        counts = Counter(finding.severity for finding in report.findings)
        tally = [(severity, counts[severity]) for severity in Severity if counts[severity]]
        reminders = [(one, rulebook.by_id[one.convention], reasons[one.convention]) for one in report.reminders]
        return {"report": report, "text": text, "rows": rows, "tally": tally, "reminders": reminders, "removed": ()}


def _reason(convention: Convention, citations: list[tuple[Evidence, int | None]]) -> str:
    context = {"convention": convention, "citations": citations}
    name = "reason", get_language(), *(thread for _evidence, thread in citations)
    return derived(convention, name, lambda: render_to_string("frontend/_reason.html", context))


def _citations(request: HttpRequest, conventions: Iterable[Convention]) -> dict[str, list[tuple[Evidence, int | None]]]:
    known = list(conventions)
    threads = named_threads([evidence for one in known for evidence in one.evidence], request.user)
    return {one.id: [(evidence, threads.get(evidence)) for evidence in one.evidence] for one in known}
