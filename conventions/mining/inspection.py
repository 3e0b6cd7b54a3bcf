"""What the validator makes of the text that a reviewer saw."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from conventions.mining.hunks import excerpt_of, readable
from conventions.mining.values import Thread
from validator.detection import PAGE_SUFFIXES, SOURCE_SUFFIXES, detect, kinds_for
from validator.engine import examine
from validator.language import Text
from validator.report import Report
from validator.rulebook import Kind, Rulebook
from validator.surroundings import Surroundings

_NEAR = 3
# The hunk of a new file holds all of it down to the comment, and every thread on that file has its own copy.
_MOST_CHARACTERS = 100_000


class Sign(NamedTuple):
    """A finding or a reminder, on the commented lines or just above them."""

    message: Text
    is_on_commented: bool
    is_finding: bool


class Inspection:
    """Each answer is worked out when it is first needed, since most threads need few of them."""

    def __init__(self, thread: Thread, rulebook: Rulebook) -> None:
        seen = excerpt_of(thread)
        self.commented = seen.commented
        self._before = "\n".join([*seen.before, ""])[-_MOST_CHARACTERS:]
        self._path = thread.path
        self._rulebook = rulebook
        self._surroundings = Surroundings(repository=thread.repository)

    @cached_property
    def kinds(self) -> frozenset[Kind] | None:
        """The document's kind, if it has one, which an image has not. None if nothing tells."""
        path = PurePosixPath(self._path)
        if self._path and path.suffix.lower() not in (*PAGE_SUFFIXES, *SOURCE_SUFFIXES):
            return frozenset(kinds_for(path))
        # An API page is told by its Chinese, and a few lines of one may have none.
        hint = "文" if path.stem.endswith("_cn") else ""
        _syntax, kind = detect(path, self._text(self.commented) + hint)
        # With no path, any prose reads as a guide, and a page's code block as source code.
        return frozenset({kind}) if self._path or kind in (Kind.API, Kind.MAPPING, Kind.RFC) else None

    def signs(self, convention: str) -> Sequence[Sign]:
        return self._signs.get(convention, ())

    def mended_by(self, suggestion: str) -> set[str]:
        """The conventions that have fewer findings once the suggestion is taken."""
        # Deleting lines clears every finding on them, whatever the reason was.
        if not suggestion.strip():
            return set()
        after = self._examine(suggestion.splitlines())
        return set() if after.errors else set(_counted(self._report) - _counted(after))

    @cached_property
    def _report(self) -> Report:
        return self._examine(self.commented)

    @cached_property
    def _signs(self) -> Mapping[str, Sequence[Sign]]:
        first = self._before.count("\n") + 1
        signs = defaultdict(list)
        for finding in self._report.findings:
            if finding.region.line >= first - _NEAR:
                signs[finding.convention].append(Sign(finding.message, finding.region.line >= first, is_finding=True))
        for reminder in self._report.reminders:
            if reminder.line >= first - _NEAR:
                signs[reminder.convention].append(Sign(reminder.message, reminder.line >= first, is_finding=False))
        return signs

    def _examine(self, commented: Sequence[str]) -> Report:
        return examine(self._path, self._text(commented), self._rulebook, self._surroundings)

    def _text(self, commented: Sequence[str]) -> str:
        return readable(self._before + "\n".join(commented)[:_MOST_CHARACTERS] + "\n")


def _counted(report: Report) -> Counter[str]:
    return Counter(finding.convention for finding in report.findings)
