"""Showing how two texts differ. The page loads differences.css."""

import re
import unicodedata
from typing import Any

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from conventions.differences import Line, compare

register = template.Library()

_SIGNS = {" ": "·", "\t": "→", "\n": "↵", "\r": "␍", "\u3000": "□", "\xa0": "⍽"}
# Plain spaces between words speak for themselves.
_UNSEEN = re.compile(r"^\s+|\s+$|\s{2,}|[^\S ]|[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


@register.inclusion_tag("frontend/_comparison.html")
def comparison(before: str, after: str) -> dict[str, Any]:
    """Side by side where there is room, else one above the other."""
    return {"blocks": compare(before, after)}


@register.filter
def with_marks(line: Line, element: str) -> SafeString:
    """`element` is del, ins or mark."""
    pieces = (_mark(text, element) if differs else escape(text.removesuffix("\n")) for text, differs in line)
    return SafeString("".join(pieces))


def _mark(text: str, element: str) -> str:
    # The end of a line needs a sign only where it is all that changed.
    text = text.removesuffix("\n") if text.strip() else text
    html, done = [], 0
    for found in _UNSEEN.finditer(text):
        html += [escape(text[done : found.start()]), *map(_sign, found[0])]
        done = found.end()
    return format_html("<{0}>{1}{2}</{0}>", element, SafeString("".join(html)), text[done:])


def _sign(character: str) -> SafeString:
    """The sign is drawn by the style sheet, so that copying gives the text itself."""
    name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
    kept = character if character.isspace() and character not in "\r\n" else ""
    return format_html('<span class="sign" data-sign="{}" title="{}">{}</span>', _SIGNS.get(character, "◌"), name, kept)
