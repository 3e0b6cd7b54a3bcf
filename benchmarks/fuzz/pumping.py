"""Texts that can be made at any size, by repeating a fragment or two of a seed or of its syntax."""

import re
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from . import tokens

_WORD = re.compile(r"[A-Za-z_]\w*+(?![.\w])", re.ASCII)
_PART = re.compile(r"\w+\W?|\W\w*", re.ASCII)
_NESTS = [*zip("([{<（“*`", ")]}>）”*`", strict=True), ("a(", ")"), ("[", "](a)"), ("<b>", "</b>"), ('{"a":', "}")]


class Pump(NamedTuple):
    """`fragment` is repeated in place of the text from `start` to `end`, and then `closing` is as often."""

    start: int
    end: int
    fragment: str
    closing: str = ""
    # "same"; "numbered", where each copy has a name of its own; or "deeper", where each is indented further.
    manner: str = "same"
    # What follows the copies. A search is slowest where it fails at the very end.
    tail: str = ""

    def made(self, size: int) -> str:
        count = max(1, size // len(self.fragment + self.closing))
        if self.manner == "numbered" and (word := _WORD.search(self.fragment)):
            before, after = self.fragment[: word.end()], self.fragment[word.end() :]
            return "".join(f"{before}{number:05}{after}" for number in range(size // (len(self.fragment) + 5)))
        if self.manner == "deeper":
            lines = self.fragment.splitlines(keepends=True)
            return "".join("  " * depth + line for depth in range(int((size / len(lines)) ** 0.5)) for line in lines)
        return self.fragment * count + self.closing * count + self.tail


def pumped(seed: str, pumps: Sequence[Pump], size: int) -> str:
    for pump in sorted(pumps, reverse=True):
        seed = seed[: pump.start] + pump.made(size // len(pumps)) + seed[pump.end :]
    return seed


def extremes(seed: str) -> list[Pump]:
    """What is always tried: one long line of each kind of character, and deep nesting."""
    at = len(seed) // 2
    lines = [Pump(at, at, character) for character in ("a", "中", " ", "\0", "\ud800")]
    return [*lines, Pump(at, at, "(", ")"), Pump(at, at, "[", "]"), Pump(0, 0, "- a\n", manner="deeper")]


def pumps_for(seed: str, syntax: Sequence[str], random: Random) -> list[Pump]:
    """Two at once find the loop over one part of a page that runs for each item of another."""
    return [_pump(seed, syntax, random) for _ in range(random.choice((1, 1, 2)))]


def _pump(seed: str, syntax: Sequence[str], random: Random) -> Pump:
    parts = [part.span() for part in _PART.finditer(seed)] or [(0, 0)]
    first = random.randrange(len(parts))
    start, end = parts[first][0], parts[min(first + random.choice((0, 0, 1, 2, 4)), len(parts) - 1)][1]
    at = random.choice((start, parts[first][1]))
    tail = random.choice(("", "", "a", "!", "\n"))
    match random.choice(["token"] * 6 + ["space", "tokens", "tokens", "own", "own", "own", "lines", "lines", "nest"]):
        case "space":
            return Pump(at, at, " ", tail=tail)
        case "tokens":
            return Pump(at, at, random.choice(syntax) + random.choice([*syntax, *tokens.ANY]), tail=tail)
        case "own" if start < end:
            return Pump(start, start, seed[start:end], manner=random.choice(("same", "numbered")), tail=tail)
        case "lines":
            at = seed.rfind("\n", 0, at) + 1
            lines = seed[at:].split("\n")[: random.choice((1, 1, 1, 2, 3, 6, 15))]
            return Pump(at, at, "\n".join(lines) + "\n", manner=random.choice(["same", "numbered"] * 3 + ["deeper"]))
        case "nest":
            opening, closing = random.choice(_NESTS)
            return Pump(at, at, opening, closing)
        case _:
            return Pump(
                at, random.choice((at, at, end)), random.choice(random.choice((syntax, syntax, tokens.ANY))), tail=tail
            )
