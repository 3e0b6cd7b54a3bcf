"""The words around a mark, as a message quotes them."""

from validator.checks.registry import excerpt

_REACH = 8
_LONGEST_WORD = 20


def around(text: str, start: int, end: int) -> str:
    """A few characters on either side, without cutting a Latin word in two."""
    first, last = max(start - _REACH, 0), min(end + _REACH, len(text))
    while start - first < _REACH + _LONGEST_WORD and _is_within_word(text, first):
        first -= 1
    while last - end < _REACH + _LONGEST_WORD and _is_within_word(text, last):
        last += 1
    return "…" * (first > 0) + excerpt(text[first:last]) + "…" * (last < len(text))


def _is_within_word(text: str, at: int) -> bool:
    return 0 < at < len(text) and all(
        char.isascii() and (char.isalnum() or char in "_`") for char in text[at - 1 : at + 1]
    )
