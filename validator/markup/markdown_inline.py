"""Inline markup of Markdown and HTML. markdown-it gives inline tokens no positions, so they are found here."""

import re
from collections.abc import Iterator

from validator.markup.passage import BARE_URL, Mask, Span, tokens
from validator.patterns import regex

# Elements whose content is not prose.
_VERBATIM = "code|pre|kbd|samp|tt|script|style|math"
_HTML = rf"""
      <(?P<element>(?i:{_VERBATIM}))\b[^<>]*>(?P<verbatim>.*?)(?:</(?i:(?P=element))\s*>|\Z)
    | (?P<tag><!--.*?(?:-->|\Z)|</?[A-Za-z][A-Za-z0-9-]*(?:\s[^<>]*)?/?>|&\#?[A-Za-z0-9]{{1,32}};)
    | <(?P<autolink>[A-Za-z][A-Za-z0-9+.-]{{1,31}}:[^\s<>]*)>
    | (?P<url>{BARE_URL})
"""
_MARKDOWN = rf"""
      (?P<escape>\\)[!-/:-@\[-`{{-~]
    | (?<!`)(?P<ticks>`{{1,8}}+)(?!`)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)
    | (?P<math>\$\$[^$]+\$\$|\$[^$\n]+\$(?![0-9]))
    | (?P<image>!)?\[(?P<title>(?:[^\[\]\\]|\\.|\[[^\[\]]*+\])*+)\]
      (?:\((?P<target>(?:[^()\n]|\([^()\n]*+\))*+)\)|\[(?P<reference>[^\[\]\s,]*+)\])
    | {_HTML}
"""
_MARKDOWN_TOKEN = regex(_MARKDOWN, re.VERBOSE | re.DOTALL)
_SIGN = regex(r"\\|`|\$|!|\[|<|&|htt|ftp")
_SUBSCRIPT = regex(r"[\w\]]", re.ASCII)


def scan(text: str, start: int) -> Iterator[Span]:
    for match in tokens(_SIGN, _MARKDOWN_TOKEN, text):
        first, last = start + match.start(), start + match.end()
        if match["escape"]:
            yield Span(Mask.DELIMITER, first, first + 1)
            if match[0][1] in "*`":
                yield Span(Mask.CODE, first + 1, last, match[0][1])
        elif match["code"]:
            yield Span(Mask.CODE, first, last, match["code"].strip())
        elif match["math"]:
            yield Span(Mask.MATH, first, last, match[0].strip("$"))
        elif match["title"] is not None:
            yield from _link(match, start)
        else:
            yield _html(match, start)


def scan_html(text: str, start: int) -> Iterator[Span]:
    return (_html(match, start) for match in re.finditer(_HTML, text, re.VERBOSE | re.DOTALL))


def _link(match: re.Match[str], start: int) -> Iterator[Span]:
    first, last = start + match.start(), start + match.end()
    if match["target"] is None and first > start and _SUBSCRIPT.match(match.string, match.start() - 1):
        yield Span(Mask.CODE, first, last, match[0])  # x[0][1]
        return
    group = "reference" if match["target"] is None else "target"
    span = Span(Mask.LINK, first, last, match["title"], match[group], start + match.start(group))
    # The text of `[name][]` is also its key, and an image shows none.
    if not match["image"] and match["reference"] != "":
        span.shown = (start + match.start("title"), start + match.end("title"))
    yield span
    if span.shown:
        yield from scan(span.text, span.shown[0])


def _html(match: re.Match[str], start: int) -> Span:
    first, last = start + match.start(), start + match.end()
    if match["element"]:
        return Span(Mask.CODE, first, last, match["verbatim"])
    if match["tag"]:
        return Span(Mask.HTML, first, last)
    group = "url" if match["url"] else "autolink"
    return Span(Mask.LINK, first, last, match[group], match[group], start + match.start(group))
