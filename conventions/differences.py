"""How two texts differ: by lines first, and within the changed lines down to the character."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, product

from rapidfuzz.distance import Indel, Postfix, Prefix

CONTEXT = 2
_LEAST_FOLDED = 3
# Aligning takes time and memory by the product of the lengths. Past it, all between the common ends is one change.
_MAX_PRODUCT = 25_000_000
_MAX_PAIRS = 400
_ALIKE = 0.6
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_WORD = re.compile(r"[A-Za-z0-9]+|.", re.DOTALL)

# Pieces of text in order, each with whether it differs. A line keeps its newline.
Line = tuple[tuple[str, bool], ...]
# What stands in the first text, and what in the second. They are equal where nothing changed.
_Step = tuple[str, str]


@dataclass(frozen=True)
class Block:
    """`kind` is "changed", "same", or "folded" for unchanged lines far from any change."""

    kind: str
    before: tuple[Line, ...]
    after: tuple[Line, ...]


def compare(before: str, after: str) -> list[Block]:
    if not (before.endswith("\n") or after.endswith("\n")):
        before, after = (text and f"{text}\n" for text in (before, after))
    steps = _aligned(_LINE.findall(before), _LINE.findall(after))
    blocks: list[Block] = []
    for place, (old, new) in enumerate(steps):
        if old == new:
            blocks += _unchanged(old, CONTEXT * (place > 0), CONTEXT * (place < len(steps) - 1))
        else:
            blocks.append(_changed(old, new))
    return blocks


def marked(before: str, after: str) -> tuple[Line, Line]:
    """Both texts whole, with what differs marked."""
    steps = [
        part for step in _calmed(_aligned(_WORD.findall(before), _WORD.findall(after))) for part in _refined(*step)
    ]
    return _merged((old, old != new) for old, new in steps), _merged((new, old != new) for old, new in steps)


def text_of(line: Line) -> str:
    return "".join(text for text, _differs in line)


def _unchanged(text: str, head: int, tail: int) -> Iterator[Block]:
    lines = tuple(((line, False),) for line in _LINE.findall(text))
    end = len(lines) - tail
    is_folded = end - head >= _LEAST_FOLDED and head + tail
    parts = [("same", lines[:head]), ("folded", lines[head:end]), ("same", lines[end:])] if is_folded else []
    return (Block(kind, part, part) for kind, part in parts or [("same", lines)] if part)


def _changed(old: str, new: str) -> Block:
    """Line against line reads best, unless lines were joined or split and marking across them needs far less."""
    were, are = _LINE.findall(old), _LINE.findall(new)
    parts = [marked(*step) for step in _paired(were, are)]
    before, after = (_merged(piece for part in parts for piece in part[side]) for side in (0, 1))
    if len(parts) > 1 and len(were) != len(are):
        across = marked(old, new)
        if 2 * _amount_marked(*across) < _amount_marked(before, after):
            before, after = across
    return Block("changed", tuple(_in_lines(before)), tuple(_in_lines(after)))


def _paired(old: Sequence[str], new: Sequence[str]) -> list[_Step]:
    """The two lines that are most alike, and in the same way those above them and those below."""
    whole = "".join(old), "".join(new)
    if not 1 < len(old) * len(new) <= _MAX_PAIRS or len(whole[0]) * len(whole[1]) > _MAX_PRODUCT:
        return [whole]
    pairs = product(range(len(old)), range(len(new)))
    likeness, at, to = max((Indel.normalized_similarity(old[at], new[to]), at, to) for at, to in pairs)
    if likeness < _ALIKE:
        return [whole]
    return [*_paired(old[:at], new[:to]), (old[at], new[to]), *_paired(old[at + 1 :], new[to + 1 :])]


def _amount_marked(*sides: Line) -> int:
    return sum(len(text) for side in sides for text, differs in side if differs)


def _in_lines(pieces: Line) -> Iterator[Line]:
    line: list[tuple[str, bool]] = []
    for text, differs in pieces:
        for part in _LINE.findall(text):
            line.append((part, differs))
            if part.endswith("\n"):
                yield tuple(line)
                line = []
    if line:
        yield tuple(line)


def _aligned(old: Sequence[str], new: Sequence[str]) -> list[_Step]:
    """Unchanged and changed steps in turn."""
    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    were, are = old[head : len(old) - tail], new[head : len(new) - tail]
    middle = [(were, are)]
    if len(were) * len(are) <= _MAX_PRODUCT:
        middle = [
            (were[op.src_start : op.src_end], are[op.dest_start : op.dest_end]) for op in Indel.opcodes(were, are)
        ]
    parts = [(old[:head], new[:head]), *middle, (old[len(old) - tail :], new[len(new) - tail :])]
    return _grouped(("".join(one), "".join(other)) for one, other in parts)


def _grouped(steps: Iterable[_Step]) -> list[_Step]:
    runs = (list(run) for _is_same, run in groupby(filter(any, steps), key=lambda step: step[0] == step[1]))
    return [("".join(old for old, _new in run), "".join(new for _old, new in run)) for run in runs]


def _calmed(steps: list[_Step]) -> list[_Step]:
    """A character or two that happen to agree between larger changes are counted as changed with them."""
    calm: list[_Step] = []
    for step in steps:
        calm.append(step)
        while len(calm) > 2 and _is_accidental(*calm[-3:]):
            calm[-3:] = [("".join(old for old, _new in calm[-3:]), "".join(new for _old, new in calm[-3:]))]
    return calm


def _is_accidental(left: _Step, middle: _Step, right: _Step) -> bool:
    size = len(middle[0])
    return middle[0] == middle[1] and size <= 2 and all(max(map(len, side)) > size for side in (left, right))


def _refined(old: str, new: str) -> list[_Step]:
    """A slip within a word, as in `recieve`, is marked without the rest of the word."""
    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    if old == new or 2 * (head + tail) < min(len(old), len(new)) or head + tail < 3:
        return [(old, new)]
    end, new_end = len(old) - tail, len(new) - tail
    return [(old[:head], new[:head]), (old[head:end], new[head:new_end]), (old[end:], new[new_end:])]


def _merged(pieces: Iterable[tuple[str, bool]]) -> Line:
    runs = groupby((piece for piece in pieces if piece[0]), key=lambda piece: piece[1])
    return tuple(("".join(text for text, _differs in run), differs) for differs, run in runs)
