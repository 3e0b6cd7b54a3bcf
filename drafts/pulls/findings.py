"""A checked pull request's findings by a reader's rulebook, worked out once for each version of that."""

from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from drafts import storage
from drafts.models import CheckedPull, PullFindings
from drafts.pulls import keeping
from jobs.writing import try_writing
from reviews.pulls.records import Changes
from validator.language import Text
from validator.project.rules import Rules
from validator.report import Report
from validator.rulebook import Rulebook, Severity

MAX_SHOWN = 1000
MAX_VERSIONS = 3


@dataclass(frozen=True)
class Findings:
    reports: list[Report]
    # How many findings lie past MAX_SHOWN.
    not_shown: int
    # Why the repository's settings were passed over.
    notice: Text | None


def findings_of(row: CheckedPull, changes: Changes, rulebook: Rulebook) -> Findings:
    stored = row.findings.filter(rulebook=rulebook.version).values_list("results", flat=True).first()
    if stored is None:
        stored = worked_out(changes, row.repository, rulebook)
        # Another reader or a job may be first, or the row may have gone.
        try_writing(partial(remember, row, rulebook.version, stored))
    data = keeping.unpacked(stored)
    reports = [storage.load_report(path, report) for path, report in data["reports"].items()]
    return Findings(reports, data["not_shown"], data["notice"] and Text(**data["notice"]))


def worked_out(changes: Changes, repository: str, rulebook: Rulebook) -> bytes:
    from reviews.pulls.checking import check  # Most views of a page find its findings stored.

    results, notice = check(changes, repository, Rules(rulebook))
    reports = _gravest([one.report for one in results])
    data: dict[str, Any] = {
        "reports": {report.path: storage.dump_report(report, rulebook) for report in reports},
        "not_shown": max(sum(len(one.report.findings) for one in results) - MAX_SHOWN, 0),
        "notice": notice and asdict(notice),
    }
    return keeping.packed(data)


def remember(row: CheckedPull, version: str, results: bytes) -> None:
    PullFindings.objects.create(pull=row, rulebook=version, results=results)
    older = list(row.findings.order_by("-pk").values_list("pk", flat=True)[MAX_VERSIONS:])
    PullFindings.objects.filter(pk__in=older).delete()


def _gravest(reports: list[Report]) -> list[Report]:
    everything = [finding for report in reports for finding in report.findings]
    kept = set(map(id, sorted(everything, key=lambda one: list(Severity).index(one.severity))[:MAX_SHOWN]))
    shown = [tuple(one for one in report.findings if id(one) in kept) for report in reports]
    return [
        replace(report, findings=its, truncated=report.truncated or len(its) < len(report.findings))
        for report, its in zip(reports, shown, strict=True)
    ]
