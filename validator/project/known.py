"""Telling the findings that were there before from new ones, though lines have moved or been edited since."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from validator.report import Finding, Reminder, Report


class Trace(NamedTuple):
    """Three digests of one finding, which are tried in this order."""

    convention: str
    in_place: str  # The same message on the same line, between the same lines.
    by_message: str  # The same message, on a line that may have been edited.
    by_line: str  # The same words on the same line, in a message that an upgrade may have reworded.


def traces(report: Report, text: str) -> list[Trace]:
    results: list[Finding | Reminder] = [*report.findings, *report.reminders]
    if not results:
        return []
    lines = text.split("\n")
    digests = ["", *(_digest(line.strip()) for line in lines), ""]
    found = []
    for result in results:
        if isinstance(result, Finding):
            region = result.region
            number, end = region.line, region.end_column - 1 if region.end_line == region.line else None
            words = lines[number - 1][region.column - 1 : end][:200]
        else:
            number, words = result.line, "reminder"
        said = _digest(result.message.en)
        in_place = _digest(said, words, *digests[number - 1 : number + 2])
        found.append(Trace(result.convention, in_place, said, _digest(words, digests[number])))
    return found


def without_known(report: Report, text: str, known: Sequence[Trace], reworded: bool) -> Report:
    """Each known finding excuses one. `reworded` allows for messages that another version wrote."""
    if not known:
        return report
    new, unused = dict(enumerate(traces(report, text))), dict(enumerate(known))
    for digest in (1, 2, 3) if reworded else (1, 2):
        waiting = defaultdict(list)
        for at, trace in unused.items():
            waiting[trace.convention, trace[digest]].append(at)
        for at, trace in list(new.items()):
            if matches := waiting.get((trace.convention, trace[digest])):
                del new[at], unused[matches.pop()]
    count = len(report.findings)
    return replace(
        report,
        findings=tuple(finding for at, finding in enumerate(report.findings) if at in new),
        reminders=tuple(reminder for at, reminder in enumerate(report.reminders, count) if at in new),
    )


def _digest(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(errors="replace"), digest_size=4).hexdigest()
