"""Why a thread was linked to a convention, in words that a maintainer can check against the thread."""

import re
from collections.abc import Sequence
from itertools import groupby

from conventions.mining.inspection import Sign
from conventions.mining.ranking import Weights
from conventions.mining.synonyms import plain_terms
from conventions.mining.words import HAN
from validator.language import Text, joined

_MOST_QUOTED = 3
_LONGEST_QUOTE = 40
# Under this, a term is common or the convention has it only in passing.
_TELLING = 0.8
_PIECE = re.compile(rf"(?=([{HAN}]{{2}}))|([a-z0-9_]+(?:[.-][a-z0-9_]+)*)")


def reason(words: str, worth: Weights, signs: Sequence[Sign], is_mended: bool) -> Text:
    """`words` are folded, and `worth` is how much each of their terms speaks for the convention."""
    reasons = []
    if quotes := _quotes(words, worth):
        zh, en = "".join(f"「{quote}」" for quote in quotes), ", ".join(f"“{quote}”" for quote in quotes)
        reasons.append(Text(f"评论提到了{zh}。", f"The comment mentions {en}."))
    if is_mended:
        reasons.append(Text("采纳修改建议后，问题就消失了。", "Taking the suggestion clears a finding."))
    elif any(sign.is_finding and sign.is_on_commented for sign in signs):
        reasons.append(Text("被评论的行违反了此约定。", "The commented lines break the convention."))
    elif signs:
        reasons.append(Text("此约定的检查指向这几行附近。", "The convention's check points at or near these lines."))
    if not reasons:
        return Text("评论的用词与此约定相近。", "The comment is worded much like the convention.")
    return joined(*reasons)


def _quotes(words: str, worth: Weights) -> list[str]:
    """The writer's own words, since a stem or half of a Chinese word would puzzle a reader."""
    marks = [0.0] * len(words)
    for piece in _PIECE.finditer(words):
        start, end = piece.span(1 if piece[1] else 2)
        value = max((worth.get(term, 0) for term in plain_terms(words[start:end])), default=0)
        if value >= _TELLING:
            marks[start:end] = [max(mark, value) for mark in marks[start:end]]
    runs: dict[str, float] = {}
    for is_marked, group in groupby(range(len(words)), key=lambda place: marks[place] > 0):
        if is_marked:
            places = list(group)
            runs[words[places[0] : places[-1] + 1][:_LONGEST_QUOTE]] = max(marks[place] for place in places)
    return sorted(runs, key=lambda quote: -runs[quote])[:_MOST_QUOTED]
