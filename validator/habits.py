"""A fault that a page repeats many times is shown a few times, with every edit, rather than once for each place.

This comes after suppression, --diff and baselines, which have to see each place for itself.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from validator.language import Text
from validator.report import Finding, Fix

MOST_SHOWN = 6
_NEARBY_LINES = 3


def gathered(findings: Sequence[Finding]) -> list[Finding]:
    """The findings, which are in reading order, in no particular one."""
    shown = [finding for finding in findings if not finding.habit]
    habits = defaultdict(list)
    for finding in findings:
        if finding.habit:
            habits[finding.convention, finding.habit, finding.severity].append(finding)
    for places in habits.values():
        shown += places if len(places) <= MOST_SHOWN else map(_as_one, _groups(places))
    return shown


def _groups(places: Sequence[Finding]) -> Iterator[list[Finding]]:
    """Each takes in the places just below it, and the last takes in all the rest."""
    group, done = [places[0]], 1
    for place in places[1:]:
        if done < MOST_SHOWN and place.region.line > group[0].region.line + _NEARBY_LINES:
            yield group
            group, done = [], done + 1
        group.append(place)
    yield group


def _as_one(group: Sequence[Finding]) -> Finding:
    first, more = group[0], len(group) - 1
    if not more:
        return first
    fixes = [finding.fix for finding in group if finding.fix]
    edits = tuple(edit for fix in fixes for edit in fix.edits)
    return replace(
        first,
        message=Text(f"{first.message.zh}其后还有 {more} 处。", f"{first.message.en} The same goes for {more} more."),
        fix=Fix(all(fix.safe for fix in fixes), edits) if fixes else None,
    )
