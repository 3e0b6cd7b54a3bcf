"""The passage that shows why a thread was found.

Placing every term costs far more than listing them, so a stretch is chosen by its list, and only that is marked.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from conventions.search.index import texts
from conventions.search.index.query import Wanted
from conventions.search.index.scope import Row
from conventions.search.results import Snippet
from conventions.search.snippets import snippet
from conventions.search.terms import fold
from reviews.models import Comment, Thread

# Up to a space, if there is one near.
_STRETCH = re.compile(r".{1,240}\S{0,60}", re.DOTALL)
_MARGIN = re.compile(r".{0,120}\S{0,60}", re.DOTALL)
_GAP = ("…", False)


def quote(thread: Thread, comments: Sequence[Comment], row: Row, wanted: Mapping[Wanted, float]) -> Snippet:
    held = _held(row, wanted)
    if not (best := _best_stretch(_stretches(thread, comments), held)):
        return ()
    text = best.string
    start = best.start() - _margin(text[max(0, best.start() - 200) : best.start()][::-1])
    end = best.end() + _margin(text[best.end() : best.end() + 200])
    inner = snippet(text[start:end], held)
    before = [_GAP] if inner and text[:start].strip() and inner[0] != _GAP else []
    after = [_GAP] if inner and text[end:].strip() and inner[-1] != _GAP else []
    return (*before, *inner, *after)


def _held(row: Row, wanted: Mapping[Wanted, float]) -> dict[str, float]:
    """With the thread's own words in place of a word's start."""
    held = {}
    for one, weight in wanted.items():
        if one.needle in row.terms:
            own = [term for term in row.terms.split() if term.startswith(one.term)] if one.is_prefix else [one.term]
            held.update(dict.fromkeys(sorted(own), weight))
    return held


def _best_stretch(stretches: Iterator[re.Match[str]], held: Mapping[str, float]) -> re.Match[str] | None:
    # Stemming changes only a word's end, so a stretch that has none of these has no match.
    starts = {term[: 3 if len(term) > 3 else 1] for term in held}
    best, most = None, 0.0
    for stretch in stretches:
        folded = fold(stretch[0])
        if any(start in folded for start in starts):
            own = texts.terms_of(stretch[0])
            if (worth := sum(weight for term, weight in held.items() if term in own)) > most:
                best, most = stretch, worth
            if own.keys() >= held.keys():
                break
    return best


def _stretches(thread: Thread, comments: Sequence[Comment]) -> Iterator[re.Match[str]]:
    for text in texts.said(comment.body for comment in comments if not comment.is_bot):
        yield from _STRETCH.finditer(text)
    for text in texts.around(thread, thread.pull_request.title):
        yield from _STRETCH.finditer(text)


def _margin(text: str) -> int:
    return next(_MARGIN.finditer(text)).end()
