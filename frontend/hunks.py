"""A thread's hunk as the rows of a diff. GitHub cuts a hunk off at the commented line, so its counts mean nothing."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from reviews.models import Thread

CONTEXT_ROWS = 4
MAX_ROWS_IN_VIEW = 40
# Fewer rows than this are not worth a click.
MIN_FOLDED_ROWS = 5

_HEADER = re.compile(r"@@+\s*-(\d{1,10})(?:,\d*)?\s+\+(\d{1,10})(?!\d)", re.ASCII)
_KINDS = {"+": "added", "-": "removed", " ": "context"}


@dataclass
class Row:
    kind: str
    text: str
    old: int | None = None
    new: int | None = None
    is_commented: bool = False


@dataclass(frozen=True)
class Hunk:
    folded: list[Row]
    in_view: list[Row]
    # What a suggestion would replace. Empty where that is not known.
    commented_lines: list[str]

    @cached_property
    def is_numbered(self) -> bool:
        return any(row.old or row.new for row in self.in_view)


def hunk_of(thread: Thread) -> Hunk:
    lines = thread.hunk.replace("\r\n", "\n").removesuffix("\n").split("\n") if thread.hunk else []
    rows = _diff_rows(lines) if thread.has_diff_marks else [_unmarked_row(line) for line in lines]
    commented = _commented(rows, thread)
    for index in commented:
        rows[index].is_commented = True
    start = max(min(commented, default=len(rows)) - CONTEXT_ROWS, len(rows) - MAX_ROWS_IN_VIEW)
    start = start if start >= MIN_FOLDED_ROWS else 0
    # A saved page does not tell where the range begins.
    replaced = [row.text for row in rows if row.is_commented] if thread.has_diff_marks else []
    return Hunk(rows[:start], rows[start:], replaced)


def _unmarked_row(line: str) -> Row:
    return Row("header" if _HEADER.match(line) else "context", line)


def _diff_rows(lines: list[str]) -> list[Row]:
    rows = []
    old: count[int] | None = None
    new: count[int] | None = None
    for line in lines:
        if line.startswith("@@"):
            header = _HEADER.match(line)
            old, new = (count(int(header[1])), count(int(header[2]))) if header else (None, None)
            rows.append(Row("header", line))
        elif line.startswith("\\ "):
            rows.append(Row("remark", line))
        else:
            kind = _KINDS.get(line[:1])
            row = Row(kind, line[1:]) if kind else Row("context", line)
            row.old = next(old) if old and kind != "added" else None
            row.new = next(new) if new and kind != "removed" else None
            rows.append(row)
    return rows


def _commented(rows: list[Row], thread: Thread) -> list[int]:
    """From the first line of the range to the hunk's end, which is right even where GitHub's `line` has drifted."""
    code = [index for index, row in enumerate(rows) if row.kind not in ("header", "remark")]
    if not (code and thread.start_line):
        return code[-1:]
    is_old = thread.side.upper() == "LEFT" or rows[code[-1]].kind == "removed"
    numbers = ((index, rows[index].old if is_old else rows[index].new) for index in code)
    return [index for index, number in numbers if number and number >= thread.start_line] or code[-1:]
