"""The drill's figures, as Markdown."""

from collections import Counter
from statistics import median

from .answers import BROKER_DOWN, NO_CONNECTION, OK, UNAVAILABLE, Answer
from .drill import Outcome
from .striking import Strike
from .verifying import during

_COLUMNS = (
    "Killed",
    "Caught in flight",
    "Unfinished drafts",
    "Down, s",
    "Then answers in, s",
    "And works in, s",
    "Answered",
    "503",
    "No connection",
    "Slowest, s",
)


def printed(outcome: Outcome) -> str:
    table = [_COLUMNS, ("---",) * len(_COLUMNS), *(_row(strike, outcome.answers) for strike in outcome.strikes)]
    violations = [f"VIOLATION: {one}" for one in outcome.violations] or ["No violation."]
    return "\n".join([*(f"| {' | '.join(row)} |" for row in table), "", *_totals(outcome), "", *violations])


def _row(strike: Strike, answers: list[Answer]) -> tuple[str, ...]:
    met = during(strike, answers)
    counts = Counter(one.outcome for one in met)
    return (
        str(strike.blow),
        ", ".join(strike.caught),
        str(strike.unfinished_drafts),
        f"{strike.restarted_at - strike.killed_at:.1f}",
        f"{strike.recovered_at - strike.restarted_at:.1f}",
        f"{strike.resumed_at - strike.restarted_at:.1f}",
        *map(str, (counts[OK] + counts[BROKER_DOWN], counts[UNAVAILABLE], counts[NO_CONNECTION])),
        f"{max(one.ended - one.began for one in met):.2f}",
    )


def _totals(outcome: Outcome) -> list[str]:
    results, sent = outcome.results.values(), outcome.sent
    return [
        f"Drafts: {len(sent)} sent, {sum(one.tries > 1 for one in sent)} of them more than once; "
        f"{sum(bool(one.id) for one in sent)} accepted; {sum(one.status == 'done' for one in results)} done, with "
        f"{sum(len(one.findings) for one in results)} findings and "
        f"{sum(len(one.verdicts) for one in results)} verdicts.",
        f"Ingestions of {outcome.rows_an_ingestion} rows: {outcome.uploads} uploads, and `precedent ingest`, "
        f"whose runs ended with {outcome.ingest_endings}.",
        *_validating(outcome),
        f"Requests: {len(outcome.answers)}. Seed: {outcome.plan.seed}. Time: {outcome.seconds:.0f} s.",
    ]


def _validating(outcome: Outcome) -> list[str]:
    outages = [(one.killed_at, one.restarted_at) for one in outcome.strikes if one.blow.service == "redis"]
    seconds: dict[bool, list[float]] = {True: [], False: []}
    for one in outcome.answers:
        if (one.door, one.outcome) == ("validate", OK):
            seconds[any(start < one.began < end for start, end in outages)].append(one.ended - one.began)
    return [
        f"Validations {'without' if is_down else 'with'} Redis: {len(times)}, median {1000 * median(times):.0f} ms."
        for is_down, times in seconds.items()
        if times
    ]
