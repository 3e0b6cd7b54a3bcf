"""Inline markup of reStructuredText.

docutils ignores markup that touches a Chinese character on the outside. Here it still counts, because its author
meant it as code or math, and prose checks must leave it alone.
"""

import re
from collections.abc import Iterator

from validator.markup.passage import BARE_URL, Mask, Span, tokens
from validator.patterns import regex

_TOKEN = regex(
    rf"""
      (?P<escape>\\)[\W_]
    | ``(?P<literal>.+?)``(?!`(?!`))
    | (?::(?P<role>[a-zA-Z][a-zA-Z0-9_+.:-]{{0,40}}):\ ?)?`(?P<content>[^`]+)`(?P<reference>__?)?
    | (?P<url>{BARE_URL})
    | (?P<copy>COPY-FROM[^\n]*)
    | (?P<footnote>\[[\w\#*.-]{{1,80}}\]_)
    | (?<![^\s(（])(?P<substitution>\|[^\s|][^|\n]{{0,80}}(?<!\s)\|)(?!\w)
    | (?P<literal_follows>::\Z)
    """,
    re.VERBOSE | re.DOTALL,
)
_SIGN = regex(r"\\|`|:|\[|\||htt|ftp|COPY")
_CODE_ROLES = frozenset({"code", "literal"})


def scan(text: str, start: int) -> Iterator[Span]:
    for match in tokens(_SIGN, _TOKEN, text):
        first, last = start + match.start(), start + match.end()
        if match["escape"]:
            yield Span(Mask.DELIMITER, first, first + 1)
            if match[0][1] in "*`":
                yield Span(Mask.CODE, first + 1, last, match[0][1])
        elif match["content"]:
            yield _interpreted(match, start)
        elif match["url"]:
            yield Span(Mask.LINK, first, last, match[0], match[0], first)
        elif match["literal"] or match["copy"]:
            yield Span(Mask.CODE, first, last, match["literal"] or match["copy"])
        else:
            yield Span(Mask.ROLE, first, last)


def _interpreted(match: re.Match[str], start: int) -> Span:
    first, last = start + match.start(), start + match.end()
    content, role = match["content"], match["role"]
    if role == "math":
        return Span(Mask.MATH, first, last, content)
    if role in _CODE_ROLES or not (role or match["reference"]):
        return Span(Mask.CODE, first, last, content)
    span = Span(Mask.ROLE if role else Mask.LINK, first, last, content, content, start + match.start("content"))
    title, bracket, target = content.rpartition("<")
    if bracket and target.endswith(">"):
        span.text, span.target = title.strip(), target[:-1]
        span.shown = (span.target_start, span.target_start + len(title.rstrip()))
        span.target_start += len(title) + 1
    return span
