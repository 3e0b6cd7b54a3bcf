"""What a draft's page shows, to its author, a maintainer, or whoever has the shared link."""

from collections import Counter
from typing import Any

from drafts.models import Draft
from drafts.results import ExampleResult, results
from equivalence.verdict import Kind
from frontend import live
from frontend.findings import findings_context


def draft_context(draft: Draft) -> dict[str, Any]:
    shown = results(draft)
    progress = shown.progress
    kinds = Counter(map(_kind, shown.examples))
    pace = live.pace(outcome for one in shown.examples for outcome in one.outcomes)
    # After a GPU run, one more check brings its verdicts into the findings.
    if progress.is_active or (progress.unfinished and pace == live.NEVER):
        pace = live.BUSY
    return {
        "draft": draft,
        "progress": progress,
        "waits_for": progress.waits_for,
        "pace": pace,
        "examples": [
            (one.example, list(zip(one.example.pairs, one.outcomes, one.example.lines, strict=True)))
            for one in shown.examples
        ],
        "verdict_tally": [(kind.value, kinds[kind]) for kind in reversed(Kind) if kinds[kind]],
        "removed": shown.removed,
        **(findings_context(shown.report, draft.content, shown.rulebook) if shown.report else {}),
    }


def _kind(result: ExampleResult) -> Kind | None:
    if result.verdicts is None:
        return None
    return max((verdict.kind for verdict in result.verdicts), key=list(Kind).index, default=Kind.INCONCLUSIVE)
