"""Patterns made from the word lists of a convention."""

import re
from functools import cache


@cache
def any_of(*groups: tuple[str, ...], tail: str = "") -> re.Pattern[str]:
    """One word of each group, in turn, in any case and with or without a space between them."""
    return re.compile(" ?".join(f"({'|'.join(map(re.escape, words))})" for words in groups) + tail, re.IGNORECASE)
