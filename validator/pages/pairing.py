"""Which PyTorch code goes with which Paddle code, however well or badly the halves are marked."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from equivalence.pair import FRAMEWORKS
from validator.markup.blocks import Code
from validator.pages.snippet import Framework, Half, Pair, halves_of
from validator.patterns import regex

_USE = regex(r"(?<![\w.])(torch|paddle)\.")
# Set-up above the markers is copied into each half, unless that makes a fence this many times as long.
_MAX_GROWTH = 20
_Lines = Sequence[tuple[int, str]]


def pairs_by_fence(fences: Sequence[Code], *, unmarked_too: bool) -> Iterator[tuple[Code, list[Pair]]]:
    """A pair whose halves stand in two fences goes with the first, and the second is left out."""
    found = deque((fence, _halves(fence, unmarked_too)) for fence in fences)
    while found:
        fence, halves = found.popleft()
        if len(halves) == 1 and found and len(found[0][1]) == 1 and found[0][1][0].framework != halves[0].framework:
            halves = [*halves, *found.popleft()[1]]
        yield fence, list(_paired(halves))


def _halves(fence: Code, unmarked_too: bool) -> list[Half]:
    halves = halves_of(fence)
    before = [line for line in fence.lines if not halves or line[0] + len(line[1]) <= halves[0].marker[0]]
    used = _used(before)
    if halves and not used and (set_up := _half("torch", before)).statements:
        if halves[0].framework == "paddle" and len(halves) == 1:
            halves.insert(0, set_up)
        elif len(halves) * (halves[0].marker[0] - fence.start) <= _MAX_GROWTH * (fence.end - fence.start):
            halves = [replace(half, lines=[*before, *half.lines]) for half in halves]
    elif used and (halves[0].framework == "paddle" if halves else unmarked_too):
        halves.insert(0, _half("torch" if halves or len(used) > 1 else next(iter(used)), before))

    mended: list[Half] = []
    for at, half in enumerate(halves):
        following = halves[at + 1].framework if at + 1 < len(halves) else None
        previous = mended[-1].framework if mended else None
        used = _used(half.lines)
        if half.framework == following == "paddle" and used == {"torch"}:
            mended.append(replace(half, framework="torch"))
        elif half.framework == previous == "torch" and used == {"paddle"}:
            mended.append(replace(half, framework="paddle"))
        elif half.framework == "torch" and "paddle" in used and "paddle" not in (following, halves[0].framework):
            mended += _split(half)
        else:
            mended.append(half)
    return mended


def _split(half: Half) -> list[Half]:
    """Paddle code that has lost its marker begins after the last gap or comment before Paddle is first used."""
    uses = (at for at, line in enumerate(half.lines) if "paddle" in _used([line]))
    first_use = next(uses)
    gaps = [at for at in range(first_use) if not _code_of(half.lines[at][1])]
    cut = gaps[-1] if gaps and any(_code_of(line) for _, line in half.lines[: gaps[-1]]) else first_use
    return [replace(half, lines=half.lines[:cut]), _half("paddle", half.lines[cut:])] if cut else [half]


def _paired(halves: Sequence[Half]) -> Iterator[Pair]:
    """Several Paddle halves after one PyTorch half are alternatives to it."""
    frameworks = [half.framework for half in halves]
    if frameworks == ["paddle", "torch"] * (len(halves) // 2):
        yield from map(Pair, halves[1::2], halves[::2])
        return
    torch = None
    for half in halves:
        if half.framework == "torch":
            torch = half
        elif torch:
            yield Pair(torch, half)


def _half(framework: Framework, lines: _Lines) -> Half:
    start = lines[0][0] if lines else 0
    return Half(framework, (start, start), list(lines))


def _used(lines: _Lines) -> set[Framework]:
    names = {name for _, line in lines for name in _USE.findall(_code_of(line))}
    return {framework for framework in FRAMEWORKS if framework in names}


def _code_of(line: str) -> str:
    return line.partition("#")[0].strip()
