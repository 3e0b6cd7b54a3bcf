"""Showing what a search found."""

import re
from html import escape

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from conventions import abilities, differences
from conventions.search.results import Snippet
from validator.rulebook import Convention

register = template.Library()

_HAN = re.compile("[\u3400-\u9fff]")
_LATIN_WORD = re.compile("[A-Za-z]+")
_RUN = re.compile(b"\0+|\1+")
_CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)")


@register.filter
def highlighted(snippet: Snippet) -> SafeString:
    return SafeString("".join(f"<mark>{escape(text)}</mark>" if hit else escape(text) for text, hit in snippet))


@register.filter
def passage(snippet: Snippet) -> SafeString:
    """A snippet of Markdown, with its code spans as code."""
    text = "".join(piece for piece, _is_hit in snippet)
    hits = b"".join(bytes([is_hit]) * len(piece) for piece, is_hit in snippet)

    def part(start: int, end: int) -> SafeString:
        return highlighted(
            tuple((text[run.start() : run.end()], bool(run[0][0])) for run in _RUN.finditer(hits, start, end))
        )

    parts, done = [], 0
    for start, end, ticks in _code_spans(text):
        parts += [part(done, start), format_html("<code>{}</code>", part(start + ticks, end - ticks))]
        done = end
    return SafeString("".join([*parts, part(done, len(text))]))


def _code_spans(text: str) -> list[tuple[int, int, int]]:
    """A cut may fall inside a span, so backticks are paired from an end that is whole, if there is one."""
    if not text.startswith("…"):
        return [(*span.span(), len(span[1])) for span in _CODE_SPAN.finditer(text)]
    backwards = [] if text.endswith("…") else _code_spans(text[::-1])
    return [(len(text) - end, len(text) - start, ticks) for start, end, ticks in reversed(backwards)]


@register.filter
def within(snippet: Snippet, text: str) -> Snippet:
    """The whole of the text with the snippet's marks, or nothing if the snippet comes from elsewhere."""
    pieces = [piece for piece in snippet if piece != ("…", False)]
    excerpt = "".join(piece for piece, _is_hit in pieces)
    before, found, after = " ".join(text.split()).partition(excerpt) if excerpt else ("", "", "")
    return ((before, False), *pieces, (after, False)) if found else ()


@register.filter
def mended_as(line: str, mended: str) -> tuple[Snippet, Snippet]:
    return differences.marked(line, mended.removesuffix("\n"))


@register.filter
def language_of(text: str | Snippet) -> str:
    """For `lang`, by which a browser picks the forms of Han characters and a screen reader its voice."""
    whole = text if isinstance(text, str) else "".join(piece for piece, _is_hit in text)
    return "zh-hans" if len(_HAN.findall(whole)) * 2 > len(_LATIN_WORD.findall(whole)) else "en"


@register.filter
def is_fixable(convention: Convention) -> bool:
    return abilities.is_fixable(convention)
