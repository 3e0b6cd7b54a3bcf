"""The passage of a text that shows best why it was found."""

import re
from collections.abc import Collection, Iterable, Mapping

from conventions.search.results import Snippet
from conventions.search.terms import Passage, Token

WIDTH = 160
# What lies further into a comment is a log or a patch.
_MOST_READ = 10_000
_SPACE = re.compile(r"[\s\0\ud800-\udfff]+")

# Terms, each with a weight or all with the same.
Wanted = Collection[str] | Mapping[str, float]


def snippet(text: str, wanted: Wanted, width: int = WIDTH) -> Snippet:
    """About `width` characters, on one line, around the most matches. Empty if nothing matches."""
    return best_snippet([passage_of(text)], wanted, width)


def passage_of(text: str) -> Passage:
    return Passage(_SPACE.sub(" ", text[:_MOST_READ]).strip())


def best_snippet(passages: Iterable[Passage], wanted: Wanted, width: int = WIDTH) -> Snippet:
    """From the text that matches best, and the first of equals."""
    found = best_passage(passages, wanted, width)
    return found[1] if found else ()


def best_passage(passages: Iterable[Passage], wanted: Wanted, width: int = WIDTH) -> tuple[int, Snippet] | None:
    """The same, with the number of its text."""
    weights = wanted if isinstance(wanted, Mapping) else dict.fromkeys(wanted, 1.0)
    best: tuple[float, int, str, list[Token], Token] | None = None
    for number, passage in enumerate(passages):
        if matches := passage.places(weights):
            worth, first = _richest(matches, weights, width * 3 // 4)
            if best is None or worth > best[0]:
                best = worth, number, passage.text, matches, first
    if best is None:
        return None
    _worth, number, text, matches, first = best
    return number, _marked(text, matches, *_window(text, first.start, width))


def _richest(matches: list[Token], weights: Mapping[str, float], reach: int) -> tuple[float, Token]:
    """The match that starts the stretch whose different terms weigh most."""
    best, end = (-1.0, matches[0]), 0
    for number, first in enumerate(matches):
        while end < len(matches) and matches[end].start <= first.start + reach:
            end += 1
        worth = sum(weights[term] for term in sorted({match.term for match in matches[number:end]}))
        if worth > best[0]:
            best = worth, first
    return best


def _window(text: str, first_match: int, width: int) -> tuple[int, int]:
    start = max(0, min(first_match - width // 5, len(text) - width))
    end = min(len(text), start + width)
    # Words stay whole where a space is near.
    if start and (space := text.find(" ", start - 1, min(first_match, start + 15))) >= 0:
        start = space + 1
    if end < len(text) and (space := text.rfind(" ", max(first_match + 1, end - 15), end + 1)) >= 0:
        end = space
    return start, end


def _marked(text: str, matches: list[Token], start: int, end: int) -> Snippet:
    is_marked = bytearray(len(text))
    for match in matches:
        is_marked[match.start : match.end] = b"\1" * (match.end - match.start)
    stretches = re.compile(b"\0+|\1+").finditer(is_marked, start, end)
    pieces = [(text[stretch.start() : stretch.end()], bool(stretch[0][0])) for stretch in stretches]
    return (*[("…", False)] * (start > 0), *pieces, *[("…", False)] * (end < len(text)))
