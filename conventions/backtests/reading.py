"""A pattern rule run on one stored hunk."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath

from conventions.mining.hunks import excerpt_of, readable
from reviews.models import Thread
from validator.detection import Syntax, detect, kinds_for
from validator.language import Text
from validator.markup.passage import has_han
from validator.matching.faults import SOURCE_KINDS
from validator.matching.fragments import FragmentRule, after_line, possible_kinds
from validator.matching.rule import covers_path
from validator.report import Finding, Report
from validator.rulebook import Convention, Kind

# The hunk of a new file holds all of it down to the comment. Only its end is read.
MAX_CHARACTERS = 100_000
_STARTS_FILE = re.compile(r"@@ -[01](?:,\d+)? \+[01](?:,\d+)? @@")
_FENCE = re.compile(r"[ >]*+(?:```+|~~~+)\s*+(\S?)")
_REMOVED_ROW = re.compile(r"^-", re.MULTILINE)
_ADDED_ROW = re.compile(r"^\+", re.MULTILINE)


@dataclass(frozen=True)
class Side:
    """The old or the new text of a hunk. Its commented lines are those from the index `commented_from` on."""

    path: str
    lines: Sequence[str]
    commented_from: int
    starts_file: bool
    is_old: bool

    @property
    def commented(self) -> Sequence[str]:
        return self.lines[self.commented_from :]

    def is_commented(self, finding: Finding) -> bool:
        at = finding.region
        return max(at.line, at.end_line - (at.end_column == 1)) > self.commented_from


class HunkReader:
    def __init__(self, convention: Convention) -> None:
        assert convention.pattern
        self._kinds, self._pattern = set(convention.kinds), convention.pattern
        self._rule = FragmentRule(convention)
        self.may_cover = cache(self._may_cover)
        self.errors: list[Text] = []

    def _may_cover(self, path: str) -> bool:
        """By the path alone. A saved page may tell none, and then no limit on paths can be held against it."""
        kinds = possible_kinds(path)
        return not path or (covers_path(self._pattern, path) and (not kinds or not self._kinds.isdisjoint(kinds)))

    def sides(self, thread: Thread) -> list[Side]:
        """The commented one, and the other if it has lines of its own. Neither, if the rule does not cover the file."""
        is_old = thread.side.upper() == "LEFT"
        lines, count = _lines(thread, is_old)
        path = self._label(thread.path, "\n".join(lines)) if self.may_cover(thread.path) else None
        if path is None:
            return []
        starts_file = bool(_STARTS_FILE.match(thread.hunk))
        sides = [Side(path, lines, len(lines) - count, starts_file, is_old)]
        if thread.has_diff_marks and (_ADDED_ROW if is_old else _REMOVED_ROW).search(thread.hunk):
            others, _count = _lines(thread, not is_old)
            sides.append(Side(path, others, len(others), starts_file, not is_old))
        return sides

    def findings(self, side: Side) -> Sequence[Finding]:
        text = "\n".join(side.lines) + "\n"
        is_markdown = side.path.lower().endswith((".md", ".markdown"))
        if is_markdown and not side.starts_file and (fence := _unopened_fence(side.lines)):
            return self._noted(after_line(self._rule.examine(side.path, f"{fence}\n{text}")))
        return self._noted(self._rule.examine(side.path, text))

    def findings_if_bare(self, side: Side) -> Sequence[Finding]:
        """On the commented lines alone, where what would show them to be code or a heading may be cut off."""
        is_rst = side.path.lower().endswith(".rst")
        lacks_fence = not side.starts_file and not any(map(_FENCE.match, side.lines))
        if not (is_rst or (lacks_fence and "code" in self._pattern.places)):
            return ()
        report = self._rule.examine_bare(side.path, "\n".join(side.commented) + "\n")
        return self._noted(report) if report else ()

    def is_mended_by(self, suggestion: str, side: Side, found: Sequence[Finding]) -> bool:
        # Deleting lines clears every finding on them, whatever the reason was.
        if not suggestion.strip():
            return False
        lines = [*side.lines[: side.commented_from], *_cleaned(suggestion.replace("\r\n", "\n").split("\n"))]
        after = Side(side.path, lines, side.commented_from, side.starts_file, side.is_old)
        return sum(map(after.is_commented, self.findings(after))) < sum(map(side.is_commented, found))

    def _noted(self, report: Report) -> Sequence[Finding]:
        self.errors += report.errors
        return report.findings

    def _label(self, path: str, text: str) -> str | None:
        """The path under which to read the text, or None if its kind is not one of the rule's."""
        likely = kinds_for(path)
        if self._kinds.intersection(likely):
            return path
        syntax, kind = detect(PurePosixPath(path), text)
        if path:
            # A few lines of any page read as a guide.
            return path if kind in self._kinds and not (likely and kind is Kind.GUIDE) else None
        if kind is not Kind.GUIDE:
            suffix = {Kind.CPP: ".h", Kind.PYTHON: ".py", Kind.API: ".rst"}.get(kind, ".md")
            return f"fragment{suffix}" if kind in self._kinds else None
        if self._kinds - SOURCE_KINDS:
            return "fragment.rst" if syntax is Syntax.RST or self._kinds == {Kind.API} else "fragment.md"
        return None if has_han(text) else self._rule.default_path()


def _lines(thread: Thread, is_old: bool) -> tuple[list[str], int]:
    """One side's lines, and how many of the last ones are commented on."""
    seen = excerpt_of(thread, "LEFT" if is_old else "RIGHT")
    lines = _cleaned([*seen.before, *seen.commented])
    return lines, min(len(seen.commented), len(lines))


def _cleaned(lines: Sequence[str]) -> list[str]:
    return readable("\n".join(lines)[-MAX_CHARACTERS:]).split("\n") if lines else []


def _unopened_fence(lines: Sequence[str]) -> str | None:
    """The first fence of a hunk, if it closes a code block that was opened above the hunk."""
    fences = [(number, match) for number, line in enumerate(lines) if (match := _FENCE.match(line))]
    if not fences or fences[0][1][1]:
        return None
    number = fences[0][0]
    next_opens = len(fences) > 1 and bool(fences[1][1][1])
    follows_text = number > 0 and bool(lines[number - 1].strip())
    precedes_text = number + 1 < len(lines) and bool(lines[number + 1].strip())
    return lines[number].strip(" >") if next_opens or (not precedes_text and (follows_text or not number)) else None
