"""The text that a reviewer saw, rebuilt from a thread's hunk."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from conventions.mining import values
    from reviews import models

_HEADER = re.compile(r"@@ -(\d{1,9})(?:,\d+)? \+(\d{1,9})(?:,\d+)? @@")
# A page shows this many lines above a comment on one line, and the whole range above a comment on more.
_LINES_SHOWN = 4


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A stretch of a file that ends with the commented lines."""

    before: tuple[str, ...]
    commented: tuple[str, ...]


def excerpt_of(thread: "models.Thread | values.Thread", side: str = "") -> Excerpt:
    """By default, of the side that was commented on."""
    return excerpt(thread.hunk, thread.start_line, thread.line, side or thread.side, thread.has_diff_marks)


def excerpt(hunk: str, start_line: int | None, line: int | None, side: str, has_diff_marks: bool) -> Excerpt:
    rows = hunk.replace("\r\n", "\n").removesuffix("\n").split("\n") if hunk else []
    is_old = side.upper() == "LEFT"
    header = _HEADER.match(rows[0]) if rows else None
    if header:
        del rows[0]
    if has_diff_marks:
        # "\" starts git's remark that the file has no final newline.
        rows = [row[1:] for row in rows if not row.startswith(("+" if is_old else "-", "\\"))]
    if start_line and header and has_diff_marks:
        # GitHub's number for the last line often lies beyond the hunk, while that for the first one fits it.
        count = max(1, int(header[1 if is_old else 2]) + len(rows) - start_line)
    elif start_line and line:
        count = max(1, line - start_line + 1)
    else:
        count = len(rows) if not has_diff_marks and len(rows) > _LINES_SHOWN else 1
    return Excerpt(tuple(rows[:-count]), tuple(rows[-count:]))


def readable(text: str) -> str:
    """Without what the validator would refuse, or count as a line's end."""
    return text.removeprefix("\ufeff").replace("\r", "").replace("\0", " ").encode(errors="replace").decode()
