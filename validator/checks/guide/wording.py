"""The words of a guide: glosses, terms and spelling."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from validator.catalogue import lent_parameters
from validator.checks.guide.outline import is_project_guide
from validator.checks.registry import Edit, Parameters, Problem, check, excerpt
from validator.checks.spelling import Vocabulary
from validator.checks.terms import Entry, wrong_terms
from validator.document import Document
from validator.language import Text
from validator.markup.passage import Mask, Passage, has_han
from validator.patterns import regex

_WORD = regex(r"(?<![\w./\\@-])[A-Za-z][a-z]{3,24}+(?![\w(/=-]|\.\w)", re.ASCII)
_COMMAND = regex(r"python (?=-|[\w./]{1,80}\.py)")
_CALL_OUT = regex(r"[\s*]*+(\w{1,4})\**[:：]")
_SHORTEST_SWAP = 5
_MOST_SLIPS = 2
# A guide may hold any English, and a shorter term is a slip away from too many real words.
_SHORTEST_TERM = 8
# No slash inside, which tells a comment from a glob such as `src/*/include/*/`.
_COMMENT = regex(r"/\\?\*((?:[^/*\n]|(?<=[\w ])/(?=[\w ])){1,300}?)\\?\*/")


@check("guide-no-comment-syntax-in-prose")
def comment_syntax_in_prose(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for passage in document.chinese_passages:
        for comment in _COMMENT.finditer(passage.text):
            if passage.prose[comment.start()] == "/" and has_han(comment[1]):
                gloss = excerpt(comment[1], 30)
                message = Text(
                    f"正文中的「/* … */」不像注释，容易被读成列举的一项：请把解释移到句尾，写成「（注：……{gloss}）」。",
                    'In prose, "/* … */" reads like one more item, not like a comment: move the gloss to the end of '
                    f'the sentence, as in "（注：……{gloss}）".',
                )
                yield Problem(passage.start + comment.start(), passage.start + comment.end(), message)


@check("guide-terminology")
def terminology(document: Document, parameters: Parameters) -> Iterator[Problem]:
    if not is_project_guide(document):
        return
    yield from wrong_terms(document, _terms(document, parameters), map(_own_words, document.chinese_passages))
    for passage in document.chinese_passages:
        label = _CALL_OUT.match(passage.text)
        if label and (right := parameters["call_outs"].get(label[1])):
            start, end = passage.start + label.start(1), passage.start + label.end(1)
            message = Text(
                f"提示语的标签请用惯用的「{right}」，不用「{label[1]}」。",
                f'Label the call-out with the usual "{right}", not "{label[1]}".',
            )
            yield Problem(start, end, message, (Edit(start, end, right),))


def _terms(document: Document, parameters: Parameters) -> list[Entry]:
    """The guides' own terms, and the capitalisation that reference pages keep."""
    names = [
        one for one in _borrowed(document, "term-spelling", "terms") if one["wrong"].lower() == one["right"].lower()
    ]
    # A page whose code has a parameter called `op` means that parameter.
    own = [one for one in parameters["terms"] if not any(code in document.text for code in one.get("unless_code", ()))]
    return [*names, *own]


def _own_words(passage: Passage) -> Passage:
    """Without commands that lack their backticks, and links: their text is another page's title."""
    prose = _COMMAND.sub(lambda command: Mask.CODE * len(command[0]), passage.prose)
    pieces, done = [], 0
    for span in passage.spans_of(Mask.LINK):
        if span.shown and span.shown[0] - passage.start >= done:
            first, last = (offset - passage.start for offset in span.shown)
            pieces += [prose[done:first], Mask.LINK * (last - first)]
            done = last
    return replace(passage, prose="".join(pieces) + prose[done:])


@check("guide-spelling")
def spelling(document: Document, parameters: Parameters) -> Iterator[Problem]:
    confusables = _borrowed(document, "typo", "confusables")
    yield from wrong_terms(document, [one for one in confusables if not one.get("reference_only")])
    words = [
        (passage.start + word.start(), word[0])
        for passage in document.passages
        for word in _WORD.finditer(passage.prose)
    ]
    counts = Counter(word.lower() for _, word in words)
    real = {word for pair in parameters["real_anagrams"] for word in pair.split()}
    common = Vocabulary(word for word in _borrowed(document, "typo", "words") if len(word) >= _SHORTEST_TERM)
    others = _borrowed(document, "typo", "other_words")
    slips = {word: common.meant_by(word) for word in counts if word not in others}
    for start, word in words:
        lower, end = word.lower(), start + len(word)
        is_rare = counts[lower] <= _MOST_SLIPS and lower not in real and len(lower) >= _SHORTEST_SWAP
        listed = parameters["english"].get(lower) or slips.get(lower)
        if right := listed or (_unswapped(lower, counts) if is_rare else None):
            right = right.capitalize() if word[0].isupper() else right
            message = Text(f"「{word}」拼错了：请写成「{right}」。", f'"{word}" is misspelt: write "{right}".')
            if not listed:
                # The commoner spelling is usually the right one, but not always.
                message = Text(
                    f"这里写的是「{word}」，本页别处却是「{right}」：请改正拼错的那一种。",
                    f'This has "{word}" where the rest of the page has "{right}": correct the one that is misspelt.',
                )
            yield Problem(start, end, message, (Edit(start, end, right),))


def _borrowed(document: Document, convention_id: str, key: str) -> Sequence[Any]:
    """A word list of the reference pages."""
    words: Sequence[Any] = lent_parameters(document.rulebook, convention_id).get(key, ())
    return words


def _unswapped(word: str, counts: Counter[str]) -> str | None:
    """A word that the page uses again and again, and that this one is but for two swapped letters."""
    swaps = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(1, len(word) - 1))
    return next((swap for swap in swaps if counts[swap] > counts[word]), None)
