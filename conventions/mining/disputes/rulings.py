"""What a thread's opener ruled, in a form that lets opposite rulings meet without comparing every pair."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import islice
from typing import TypedDict

from conventions.mining.disputes import clauses, cues
from conventions.mining.disputes.swaps import Swap, swaps
from conventions.mining.disputes.turns import Turn
from conventions.mining.disputes.wording import LONGEST_SUBJECT, shortened, spoken
from conventions.mining.hunks import excerpt_of
from conventions.mining.values import Thread
from conventions.mining.words import fold


class Ground(StrEnum):
    """Why two rulings are taken to be about the same thing. The surest comes first."""

    SAME_LINE = "same-line"
    SAME_ITEM = "same-item"
    UNDONE = "undone"
    SAME_FILE = "same-file"
    SAME_TEXT = "same-text"
    SWAPPED = "swapped"
    GENERAL = "general"


class Ruling(TypedDict):
    subject: str
    title: str
    quotation: str
    # Whether the title says what it is about, as "drop this" does not.
    names_it: bool
    # A ground, a question, and the answer to it. Two rulings clash if they answer one question differently.
    answers: list[tuple[str, str, bool]]


_MOST_RULINGS = 12
_MOST_READ = 1000
_MARKUP = r"(?:<[^<>]*+>|[*`\s])*+"
# The name that a table's row or a list's item is about.
_ITEM = re.compile(rf"\s*+(?:\|?{_MARKUP}([\w.]++){_MARKUP}\|(?!\|).*\||[-*+] ++[*`]++([\w.]++))")
# Fewer letters, as in `return 0;`, make a line that is found everywhere.
_TELLING_LINE = 20


def rulings_in(thread: Thread, turns: Sequence[Turn]) -> list[Ruling]:
    if not turns or _is_withdrawn(turns):
        return []
    opener = next(comment for comment in thread.comments if not comment.is_bot)
    if opener.author and opener.author.lower() == thread.pull_request_author.lower():
        return []
    lines = excerpt_of(thread).commented
    rulings = list(islice(_rulings(thread, turns[0], lines), _MOST_RULINGS))
    # A comment that says both, as in "drop it here and keep it there", takes no side.
    said = {(question, answer) for ruling in rulings for _, question, answer in ruling["answers"]}
    return [one for one in rulings if all((question, not answer) not in said for _, question, answer in one["answers"])]


def _is_withdrawn(turns: Sequence[Turn]) -> bool:
    later = (sentence for turn in turns[1:] if turn.speaker == turns[0].speaker for sentence in turn.sentences)
    return any(cues.MISTAKE.search(spoken(sentence)) for sentence in later)


def _rulings(thread: Thread, turn: Turn, lines: Sequence[str]) -> Iterator[Ruling]:
    text = _joined(lines)
    for sentence in filter(clauses.is_ruling, turn.sentences):
        asked = list(swaps(sentence))
        for swap in asked:
            if swap.is_choice:
                yield _exchange(Ground.SWAPPED, (), swap.old, swap.new, sentence)
            elif _is_telling(text):
                scope = (str(thread.pull_request), thread.path, _without(text, swap))
                yield _exchange(Ground.SAME_LINE, scope, swap.old, swap.new, sentence)
        for verdict in () if asked else clauses.verdicts(sentence):
            if ruling := _ruling(thread, verdict, sentence, text, _item(lines)):
                yield ruling
    if turn.suggestion and _is_telling(text) and text != (new := _joined([turn.suggestion])) and _is_telling(new):
        yield _exchange(Ground.UNDONE, (), text, new, turn.suggestion)


def _exchange(ground: Ground, scope: Sequence[str], old: str, new: str, words: str) -> Ruling:
    question = _key(ground, *scope, *sorted((old, new)))
    return Ruling(
        subject=question,
        title=shortened(words, LONGEST_SUBJECT),
        quotation=shortened(words),
        names_it=True,
        answers=[(ground.value, question, old < new)],
    )


def _ruling(thread: Thread, verdict: clauses.Verdict, sentence: str, text: str, item: tuple[str, ...]) -> Ruling | None:
    thing, pull = verdict.thing or item, str(thread.pull_request)
    verb, answer = verdict.verb, verdict.is_affirmed
    if verb == clauses.KEEP or (verb == clauses.ADD and verdict.thing):
        verb, answer = clauses.REMOVE, not answer
    is_named = bool(verdict.thing and clauses.NAME.search(verdict.clause))
    scopes: dict[Ground, tuple[str, ...]] = {}
    if item and item == thing:
        scopes[Ground.SAME_ITEM] = (pull,)
    if verdict.thing and cues.GENERALITY.search(spoken(sentence)):
        scopes[Ground.GENERAL] = ()
    # Not adding: a file may well need a `const` here and lose one there.
    if is_named and verdict.verb in clauses.COMMON_VERBS - {clauses.ADD}:
        scopes[Ground.SAME_FILE] = (pull, thread.path)
    subject = _key(verb, *thing) if scopes else _key(verb, text, *thing)
    if _is_telling(text):
        scopes[Ground.SAME_LINE] = (pull, thread.path, text)
        if thing and set(thing) <= set(clauses.thing_in(fold(text))):
            scopes[Ground.SAME_TEXT] = (text,)
    if not scopes:
        return None
    return Ruling(
        subject=subject,
        title=shortened(verdict.clause, LONGEST_SUBJECT),
        quotation=shortened(sentence),
        names_it=bool(verdict.thing),
        answers=[(ground.value, _key(ground, *scope, verb, *thing), answer) for ground, scope in scopes.items()],
    )


def _joined(lines: Sequence[str]) -> str:
    """Long text is told apart by its hash, and read only in part."""
    text = " ".join(" ".join(lines).split())
    return text if len(text) <= _MOST_READ else f"{text[:_MOST_READ]} {_key(text)}"


def _without(text: str, swap: Swap) -> str:
    """What a line has in common before and after the swap."""
    longer, shorter = sorted((swap.old, swap.new), key=lambda term: (-len(term), term))
    return fold(text).replace(longer, "").replace(shorter, "")


def _item(lines: Sequence[str]) -> tuple[str, ...]:
    named = _ITEM.match(lines[-1][:_MOST_READ]) if lines else None
    return clauses.thing_in(f"`{fold(named[1] or named[2])}`") if named else ()


def _is_telling(text: str) -> bool:
    return len("".join(filter(str.isalpha, text)).encode()) >= _TELLING_LINE


def _key(*pieces: str) -> str:
    return hashlib.blake2b("\0".join(pieces).encode(errors="replace"), digest_size=8).hexdigest()
