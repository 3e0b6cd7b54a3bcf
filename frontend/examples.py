"""Parts of a convention's examples, for its page, its comment and the checklists."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, groupby

from conventions import showcase
from conventions.differences import Block, Line, compare, text_of
from conventions.remembering import derived
from validator.reading import normalise
from validator.rulebook import Convention

_MAX_DIFF_LINES, _MAX_DIFF_WIDTH = 8, 200
_MAX_SHORT_WIDTH = 80

# A checklist asks for every convention's diff.
_compare = lru_cache(maxsize=4096)(compare)


def small_diff(convention: Convention) -> list[str]:
    """The lines of a diff, with a little context, or none if no example is small enough."""
    return derived(convention, "small diff", lambda: _small_diff(convention))


def _small_diff(convention: Convention) -> list[str]:
    for blocks in _mended_in_one_place(convention):
        lines: list[str] = []
        for block in blocks:
            if block.kind == "changed":
                lines += [*_signed("-", block.before), *_signed("+", block.after)]
            elif block.kind == "same":
                lines += _signed(" ", block.before)
        diff = "\n".join(lines).removeprefix(" \n").removesuffix("\n ").split("\n")
        if len(diff) <= _MAX_DIFF_LINES and max(map(len, diff)) <= _MAX_DIFF_WIDTH:
            return diff
    return []


def short_change(convention: Convention) -> tuple[str, str] | None:
    """One line before and after. Enough of it stays for the change to be understood without the lines around."""
    for blocks in _mended_in_one_place(convention):
        [block] = (block for block in blocks if block.kind == "changed")
        if len(block.before) == len(block.after) == 1:
            old, new = text_of(block.before[0]).strip(), text_of(block.after[0]).strip()
            stays = any(text.strip() and not differs for text, differs in block.before[0])
            if stays and old != new and max(len(old), len(new)) <= _MAX_SHORT_WIDTH:
                return old, new
    return None


def _mended_in_one_place(convention: Convention) -> Iterator[list[Block]]:
    for case in sorted(showcase.of(convention).bad, key=lambda case: not case.is_fixed):
        blocks = _compare(case.example.content, case.answer.content) if case.answer else []
        if sum(block.kind == "changed" for block in blocks) == 1:
            yield blocks


def _signed(sign: str, lines: Iterable[Line]) -> list[str]:
    return [sign + text_of(line).rstrip("\r\n") for line in lines]


def with_findings_marked(case: showcase.Case) -> Line:
    """For a bad example that has no answer to be compared with."""
    text = normalise(case.example.content) if case.regions else case.example.content
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    is_marked = bytearray(len(text))
    for at in case.regions:
        start, end = starts[at.line - 1] + at.column - 1, starts[at.end_line - 1] + at.end_column - 1
        is_marked[start:end] = b"\1" * (end - start)
    runs = groupby(zip(text, is_marked, strict=False), key=lambda pair: pair[1])
    return tuple(("".join(character for character, _ in run), bool(marked)) for marked, run in runs)
