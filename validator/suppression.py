"""Comments in a draft that turn conventions off for a line, a block or the whole file.

    precedent: skip-line | skip-next-line | off | on | skip-file  [ID, ...]

With no id, a comment covers every convention. dochooks' own two comments cover the spacing that it checks.
"""

import fnmatch
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, partial

from validator.catalogue import shipped_rulebook
from validator.detection import Syntax
from validator.document import Document
from validator.language import Text, unknown_name
from validator.markup.blocks import Code, walk
from validator.markup.passage import Mask
from validator.patterns import regex

_ID = r"[a-z][a-z0-9]*+(?:-[a-z0-9]++)*+(?:-\*(?!/))?"
_COMMENT = regex(
    r"(?:<!--|#|//|/\*|\.\.)[ \t]*+(?P<tool>precedent|dochooks):[ ]?"
    r"(?P<action>skip-next-line|skip-line|skip-file|off|on)(?![\w])"
    rf"(?P<ids>[ \t]++{_ID}(?:[ \t]*+[,，][ \t]*+{_ID})*+)?"
)
_BLANK_LINES = regex(r"\s*+")
_EVERY = "*"
_MAX_ERRORS = 10
_DOCHOOKS_CONVENTION = "zh-latin-spacing"


class Suppressions:
    def __init__(self, document: Document) -> None:
        self._ranges: dict[str, list[tuple[int, int]]] = {}
        self.errors: list[Text] = []
        text = document.text
        if "precedent:" not in text and "dochooks:" not in text:
            return
        opened: dict[str, int] = {}
        line_after = cache(partial(_line_after, document))
        for comment, in_code in _comments(document):
            ids = [_DOCHOOKS_CONVENTION] if comment["tool"] == "dochooks" else re.findall(_ID, comment["ids"] or "")
            ids = [one for name in ids for one in self._named(document, name, None if in_code else comment.start())]
            action = comment["action"]
            if action == "skip-line":
                self._add(ids, *_line(document, comment.start()))
            elif action == "skip-next-line":
                self._add(ids, *line_after(document.end_of_line(comment.start())))
            elif in_code or comment["tool"] == "dochooks":
                continue  # A page that shows such a comment in a code block does not mean it.
            elif action == "skip-file":
                self._add(ids, 0, len(text))
            elif action == "off":
                for name in ids or [_EVERY]:
                    opened.setdefault(name, comment.start())
            else:
                for name in [name for name in dict.fromkeys(ids or opened) if name in opened]:
                    self._add([name], opened.pop(name), comment.start())
        for name, start in opened.items():
            self._add([name], start, len(text))
        self._ranges = {name: _merged(ranges) for name, ranges in self._ranges.items()}

    def _named(self, document: Document, name: str, blamed: int | None) -> list[str]:
        """The ids that a name or a pattern such as `zh-*` stands for. An unknown name stays, and covers nothing."""
        if convention := document.rulebook.convention(name):
            return [convention.id]
        # The rulebook at hand may be a selection.
        conventions = (*shipped_rulebook().conventions, *document.rulebook.conventions)
        known = {alias: one.id for one in conventions for alias in (one.id, *one.former_ids)}
        named = [known[alias] for alias in fnmatch.filter(known, name)]
        may_exist = document.surroundings.may_exist
        if not named and blamed is not None and len(self.errors) < _MAX_ERRORS and not (may_exist and may_exist(name)):
            line = document.region(blamed, blamed).line
            why = unknown_name(Text("约定", "convention"), name[:100], sorted(set(known.values())))
            self.errors.append(Text(f"第 {line} 行的注释：{why.zh}", f"The comment on line {line}: {why.en}"))
        return named or [name]

    def _add(self, ids: list[str], start: int, end: int) -> None:
        for name in ids or [_EVERY]:
            self._ranges.setdefault(name, []).append((start, end))

    def covers(self, convention_id: str, offset: int) -> bool:
        return bool(self._ranges) and any(
            _holds(self._ranges.get(name, []), offset) for name in (convention_id, _EVERY)
        )


def _comments(document: Document) -> Iterator[tuple[re.Match[str], bool]]:
    """Each comment that is not merely quoted in prose, and whether it stands in a code block."""
    quoted = _merged([(span.start, span.end) for passage in document.passages for span in passage.spans_of(Mask.CODE)])
    code = _merged([(block.start, block.end) for block in walk(document.blocks) if isinstance(block, Code)])
    for comment in _COMMENT.finditer(document.text):
        if document.syntax is Syntax.SOURCE_CODE or not _holds(quoted, comment.start()):
            yield comment, _holds(code, comment.start())


def _line(document: Document, offset: int) -> tuple[int, int]:
    return offset - document.region(offset, offset).column + 1, document.end_of_line(offset)


def _line_after(document: Document, line_end: int) -> tuple[int, int]:
    """The next one that is not blank: reStructuredText needs a blank one after a comment."""
    blank = _BLANK_LINES.match(document.text, line_end)
    return _line(document, blank.end() if blank else line_end)


def _merged(ranges: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    return merged


def _holds(ranges: list[tuple[int, int]], offset: int) -> bool:
    at = bisect_right(ranges, offset, key=lambda one: one[0])
    return at > 0 and offset <= ranges[at - 1][1]
