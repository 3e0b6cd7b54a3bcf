"""A fault that a page repeats is reported a few times, with every edit, rather than once for each place."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from validator.checks.registry import Problem
from validator.document import Document
from validator.language import Text

_NEARBY_LINES = 3
_MOST_GROUPS = 6


def gathered(document: Document, problems: Iterable[Problem]) -> Iterator[Problem]:
    """Problems of one kind, in reading order. Each takes in those just below it; the last takes in all the rest."""
    groups: list[list[Problem]] = []
    reach = -1
    for problem in problems:
        if groups and (problem.start <= reach or len(groups) == _MOST_GROUPS):
            groups[-1].append(problem)
            continue
        groups.append([problem])
        reach = problem.start
        for _ in range(_NEARBY_LINES + 1):
            reach = document.text.find("\n", reach) + 1 or len(document.text)
        reach -= 1
    return map(_as_one, groups)


def _as_one(group: list[Problem]) -> Problem:
    first, more = group[0], len(group) - 1
    if not more:
        return first
    return replace(
        first,
        message=Text(f"{first.message.zh}其后还有 {more} 处。", f"{first.message.en} The same goes for {more} more."),
        edits=tuple(edit for problem in group for edit in problem.edits),
        safe=all(problem.safe for problem in group),
        minor=all(problem.minor for problem in group),
    )
