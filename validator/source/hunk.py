"""Code that was pasted from a diff, marks and all."""

import re

from validator.patterns import regex

_HEADER = regex(r"^@@ -\d", re.MULTILINE)
_UNMARKED = regex(r"^[^-+ \n]", re.MULTILINE)
_NOT_KEPT = regex(r"^(?:\+\+\+ |[^+ \n]).*", re.MULTILINE)
_ADDED = regex(r"^\+", re.MULTILINE)


def is_diff(text: str) -> bool:
    if text.startswith(("@@ ", "diff ", "--- ")):
        return bool(_HEADER.search(text))
    return bool(_ADDED.search(text)) and not _UNMARKED.search(text)


def new_side(diff: str) -> str:
    """The diff with spaces for its marks, headers and removed lines, so that every offset stays as it was."""
    return _ADDED.sub(" ", _NOT_KEPT.sub(lambda line: " " * len(line[0]), diff))
