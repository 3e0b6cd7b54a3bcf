"""Signatures as pages write them, which is often not valid Python: escaped stars, Chinese commas, curly quotes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from validator.patterns import regex

# Longer is no name. A name is repeated in messages and look-ups, for each member or example of its page.
MAX_NAME = 300
_HEAD = regex(r"\s*(?:(?:class|def)\s+)?([A-Za-z_][\w.\\ ]*+)([(（])?", re.ASCII)
_TOKEN = regex(r"""'[^'\n]*'|"[^"\n]*"|[(\[{（]|[)\]}）]|[,，=]""")
_STRING_OR_COMMENT = regex(r"""'[^'\n]*'|"[^"\n]*"|(#.*)""")
_PARAMETER = regex(r"(\*{0,2})\s*([A-Za-z_]\w*)\s*(?::(.*))?", re.ASCII | re.DOTALL)


@dataclass(slots=True, unsafe_hash=True)
class Parameter:
    name: str
    start: int
    end: int
    default: str | None = None
    annotation: str | None = None
    stars: str = ""
    keyword_only: bool = False


@dataclass(slots=True, unsafe_hash=True)
class Signature:
    """`parameters` is None where there are no brackets, or their content cannot be read with confidence."""

    name: str
    start: int
    end: int
    parameters: tuple[Parameter, ...] | None


def parse_signature(text: str, start: int) -> Signature | None:
    """Read `name(parameters)` from `text`, which begins at offset `start` of the source."""
    head = _HEAD.match(text)
    if not head or len(name := head[1].rstrip()) > MAX_NAME:
        return None
    parameters = _parameters(text, head.end(), start) if head[2] else None
    first = start + head.start(1)
    return Signature(name.replace("\\", "").replace(" ", ""), first, first + len(name), parameters)


def parse_signatures(text: str, start: int) -> list[Signature]:
    """Those of a code block, which may have comments, and may list overloads one under another."""
    if "#" in text:
        text = _STRING_OR_COMMENT.sub(lambda found: " " * len(found[0]) if found[1] else found[0], text)
    first = parse_signature(text, start)
    if not first:
        return []
    cuts = [0]
    while (cut := text.find(f"\n{first.name}(", max(cuts[-1] + 1, first.end - start))) >= 0:
        cuts.append(cut)
    others = (parse_signature(text[cut:end], start + cut) for cut, end in pairwise([*cuts[1:], len(text)]))
    return [first, *filter(None, others)]


def _parameters(text: str, at: int, start: int) -> tuple[Parameter, ...] | None:
    parameters: list[Parameter] = []
    keyword_only = False
    for first, equals, last, closed in _pieces(text, at):
        written = text[first : last if equals is None else equals]
        name = written.replace("\\", "").strip()
        if match := _PARAMETER.fullmatch(name):
            first += start + len(written) - len(written.lstrip())
            default = None if equals is None else text[equals + 1 : last].strip()
            annotation = match[3].strip() if match[3] else None
            end = first + len(text[first - start : last].rstrip())
            parameters.append(Parameter(match[2], first, end, default, annotation, match[1], keyword_only))
        elif name not in ("", "*", "/"):
            return None
        keyword_only = keyword_only or name.startswith("*")
        if closed:
            return tuple(parameters)
    return None


def _pieces(text: str, first: int) -> Iterator[tuple[int, int | None, int, bool]]:
    """For each parameter: its start, its equals sign, its end, and whether the closing bracket follows."""
    depth, equals = 0, None
    for token in _TOKEN.finditer(text, first):
        mark = token[0]
        if mark in "([{（":
            depth += 1
        elif depth:
            depth -= mark in ")]}）"
        elif mark == "=":
            equals = token.start() if equals is None else equals
        elif mark in ",，)）":
            yield first, equals, token.start(), mark in ")）"
            first, equals = token.end(), None
