"""A thread as mining sees it. An empty or None field is one that no source has told."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Comment:
    body: str
    author: str = ""
    is_bot: bool = False
    created_at: datetime | None = None
    # None if there is none; an empty one deletes the lines.
    suggestion: str | None = None


@dataclass(frozen=True, slots=True)
class Thread:
    root: int
    repository: str
    pull_request: int
    # Oldest first.
    comments: tuple[Comment, ...]
    pull_request_author: str = ""
    path: str = ""
    start_line: int | None = None
    # The last of the commented lines. The hunk ends with it, even where the number says otherwise.
    line: int | None = None
    # "LEFT" for a comment on the old text.
    side: str = ""
    hunk: str = ""
    # A saved page shows old and new lines alike, with no + or -.
    has_diff_marks: bool = True
