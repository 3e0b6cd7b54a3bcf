"""A thread boiled down to the request that it makes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import PurePosixPath

from conventions.mining.candidates import edits, wording
from conventions.mining.candidates.stance import Clause, clauses
from conventions.mining.candidates.values import Data, Digest, Example
from conventions.mining.hunks import excerpt_of
from conventions.mining.links import Link
from conventions.mining.phrases import ASKING
from conventions.mining.profiles import line_weights
from conventions.mining.requests import requests_in
from conventions.mining.values import Comment, Thread
from conventions.mining.words import parts, terms

# Raise it whenever a thread would get another digest, so that stored ones are made again.
DIGEST_VERSION = 1
# From here up a link is nearly always right. Below it, the thread's group decides.
_SURE_LINK = 0.8
# A request comes early in a comment, and what follows argues for it.
_MOST_READ = 300
_MOST_CLAUSES = 6
_MOST_TERMS = 40
_MOST_LINE_TERMS = 12
_LONGEST_EXAMPLE = 1200
_VERB = re.compile(
    r"(?:(?:maybe|also|just|always) )?([a-z]+)(?<!ed)(?<!ing) (?:the|an?|this|these|all|it|them|`)(?!\w)"
)
# An author's note on their own change, where no source tells who the author is.
_EXPLAINING = re.compile(
    r"\W*(?:note to reviewers?|for reviewers|fyi|self.review"
    r"|(?:note:? |here,? )?i(?:'ve| have| had to| just| also)? "
    r"(?:(?!notic|wonder|expect|tri|test|check|miss)\w+ed|made|kept|took|chose|left|did)\b"
    r"|this (?:is|was) (?:needed|necessary|required|intentional|added|removed) (?:because|for|to|so|since)"
    r"|(?:这里|此处|这个)?(?:我(?:这里|这边)?(?:是|先|把|暂时|已|[加删改用]了)|之所以|.{0,20}是(?:为了|因为)[^?吗]*$))"
)


def digest(thread: Thread, links: Sequence[Link]) -> Data | None:
    """None for a thread that makes no request, or that surely asks for a convention."""
    best = max(links, key=lambda link: link.score, default=None)
    comment = _opening(thread)
    if comment is None or (best and best.score >= _SURE_LINK):
        return None
    words = "\n".join(request.words for request in requests_in(replace(thread, comments=(comment,))))[:_MOST_READ]
    if not thread.pull_request_author and comment.suggestion is None and _EXPLAINING.match(words):
        return None
    lines = excerpt_of(thread).commented
    example = _example(thread.path, lines, comment.suggestion)
    shown = edits.asks_in(example.before, example.after, thread.path) if example else []
    said = list(islice(clauses(words), _MOST_CLAUSES))
    text = parts(comment.body).prose[:_MOST_READ] if words else ""
    worded = [*wording.asks_in(said), *wording.swaps_in(text)]
    # Where the words and the change point opposite ways, the words were misread.
    asks = [*shown, *(ask for ask in worded if (-ask.sign, ask.subject) not in shown)]
    signed = dict(islice(wording.signed_terms(said).items(), _MOST_TERMS))
    if not (asks or signed):
        return None
    line = list(line_weights(lines[-1:])) or ["^"]
    return Digest(
        pull_request=f"{thread.repository.lower()}#{thread.pull_request}",
        reviewer=comment.author.lower(),
        path=thread.path,
        text=text,
        is_asking=bool(asks) or comment.suggestion is not None or _sounds_like_asking(words, said),
        asks=tuple(dict.fromkeys(asks)),
        terms=signed,
        place=PurePosixPath(thread.path).suffix + line[-1],
        line_terms=tuple(line[:-1][:_MOST_LINE_TERMS]),
        near=best.convention if best else "",
        nearness=best.score if best else 0,
        example=example,
        shown=tuple(shown),
    ).as_data()


def text_of(data: Data) -> str:
    """What to embed. For a suggestion with no words, that is what it changes."""
    return str(data["text"] or " ".join(subject for _sign, subject in data["asks"]))


def _opening(thread: Thread) -> Comment | None:
    """The first comment by a reviewer. A reply to a bot or to an unknown person is too often the author's."""
    author = thread.pull_request_author.lower()
    for comment in thread.comments:
        if comment.is_bot:
            return None
        if not author or comment.author.lower() != author:
            return comment
    return None


def _sounds_like_asking(words: str, said: Sequence[Clause]) -> bool:
    return bool(ASKING.search(words)) or any(clause.sign or _is_command(clause.text) for clause in said)


def _is_command(clause: str) -> bool:
    """As in "sort the keys": a word of substance, and then its object."""
    found = _VERB.match(clause)
    return bool(found and list(terms(found[1])))


def _example(path: str, lines: Sequence[str], suggestion: str | None) -> Example | None:
    if suggestion is None or not lines:
        return None
    before, after = "\n".join(lines), suggestion.replace("\r\n", "\n")
    is_fit = before != after and max(len(before), len(after)) <= _LONGEST_EXAMPLE
    return Example(path, before, after) if is_fit else None
