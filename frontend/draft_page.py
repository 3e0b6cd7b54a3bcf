"""What a draft's page shows, to its author, a maintainer, or whoever has the shared link."""

from collections import Counter
from typing import Any

from django.http import HttpRequest

from drafts import expiry
from drafts.models import Draft
from drafts.results import ExampleResult, results
from equivalence.verdict import Kind
from frontend import live, voices
from frontend.findings import findings_context


def draft_context(request: HttpRequest, draft: Draft) -> dict[str, Any]:
    heard = voices.hear(request)
    shown = results(draft, request.user)
    report = shown.report
    progress = shown.progress
    kinds = Counter(map(_kind, shown.examples))
    pace = live.pace(outcome for one in shown.examples for outcome in one.outcomes)
    # After a GPU run, one more check brings its verdicts into the findings.
    if progress.is_active or (progress.unfinished and pace == live.NEVER):
        pace = live.BUSY
    findings = report and findings_context(request, report, draft.content, shown.rulebook, draft.submitted_at, heard)
    return {
        "draft": draft,
        "deleted_at": expiry.deleted_at(draft),
        "progress": progress,
        "waits_for": progress.waits_for,
        "pace": pace,
        "examples": [
            (one.example, list(zip(one.example.pairs, one.outcomes, one.example.lines, strict=True)))
            for one in shown.examples
        ],
        "judged": len(shown.examples) - kinds[None],
        "verdict_tally": [(kind.value, kinds[kind]) for kind in reversed(Kind) if kinds[kind]],
        **(findings or {}),
        "removed": shown.removed,
    }


def _kind(result: ExampleResult) -> Kind | None:
    if result.verdicts is None:
        return None
    return max((verdict.kind for verdict in result.verdicts), key=list(Kind).index, default=Kind.INCONCLUSIVE)
