"""Running a pattern rule on a few lines that lack their page: an example, or a review's hunk."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from validator.detection import PAGE_SUFFIXES, kinds_for
from validator.engine import examine
from validator.matching.faults import SOURCE_KINDS
from validator.matching.languages import GRAMMARS
from validator.pattern_rule import Pattern, Place
from validator.patterns import regex
from validator.report import Finding, Report
from validator.rulebook import Convention, Kind, Rulebook, Status
from validator.surroundings import NOWHERE

_SUFFIXES = {Kind.API: ".rst", Kind.CPP: ".cc", Kind.PYTHON: ".py", Kind.OTHER: ".cfg"}
_MARKED_CODE = regex(r"(?m)^[^\S\n]*+(?:```|~~~|\.\. (?:code|sourcecode)|>>> )")
_STRUCTURE = regex(r"\s*(?:#{1,6} |\||[-*+] )")


class FragmentRule:
    """A convention's pattern without its limits on kinds, paths and repositories, which the caller judges."""

    def __init__(self, convention: Convention) -> None:
        assert convention.pattern
        self._convention, self._pattern = convention, replace(convention.pattern, paths=(), repositories=())
        self._as_written = self._rulebook(self._pattern)
        self._in_any_prose = self._rulebook(replace(self._pattern, places=(Place.PROSE,)))

    def default_path(self) -> str:
        """For a fragment that came with none."""
        kind = next(iter(self._convention.kinds), Kind.GUIDE)
        if kind in SOURCE_KINDS and (grammar := GRAMMARS.get(self._pattern.language)):
            return f"example{grammar.suffixes[0]}"
        return f"example{_SUFFIXES.get(kind, '.md')}"

    def examine(self, path: str, text: str) -> Report:
        if _is_page(path) and text.lstrip(" ").startswith("|"):
            # One row alone would not be read as a table.
            return after_line(examine(path, f"| |\n{text}", self._as_written, NOWHERE))
        return examine(path, text, self._as_written, NOWHERE)

    def examine_bare(self, path: str, text: str) -> Report | None:
        """Taking the fragment itself for the heading, item, cell or code. None if its markup says what it is."""
        places = self._pattern.places
        if not _is_page(path) or _MARKED_CODE.search(text):
            return None
        if Place.CODE in places and not _STRUCTURE.match(text):
            return after_line(examine("fragment.md", f"```\n{text}", self._as_written, NOWHERE))
        if set(places) - {Place.CODE} and "\n" not in text.strip() and not _STRUCTURE.match(text):
            return examine(path, text, self._in_any_prose, NOWHERE)
        return None

    def _rulebook(self, pattern: Pattern) -> Rulebook:
        return Rulebook((replace(self._convention, status=Status.ACTIVE, kinds=tuple(Kind), pattern=pattern),))


def possible_kinds(path: str) -> Sequence[Kind]:
    """A page's kind shows in its content, of which a fragment has too little."""
    return [kind for kind in Kind if kind not in SOURCE_KINDS] if _is_page(path) else kinds_for(path)


def after_line(report: Report) -> Report:
    """The findings as they lie without a first line that was put before the text. Their fixes are dropped."""

    def moved(finding: Finding) -> Finding:
        at = finding.region
        return replace(finding, region=at._replace(line=at.line - 1, end_line=at.end_line - 1), fix=None)

    return replace(report, findings=tuple(moved(one) for one in report.findings if one.region.line > 1))


def _is_page(path: str) -> bool:
    return PurePosixPath(path).suffix.lower() in PAGE_SUFFIXES
