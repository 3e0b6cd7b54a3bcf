"""How a check is registered, and what it yields."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from validator.document import Document
from validator.language import Text


class Edit(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(slots=True)
class Problem:
    """A fault from offset `start` to `end`. A `minor` one is a note, whatever its convention's severity.

    Problems that name the same `habit` are shown only a few times for a page.
    """

    start: int
    end: int
    message: Text
    edits: tuple[Edit, ...] = ()
    safe: bool = False
    minor: bool = False
    habit: str = ""


@dataclass(slots=True)
class Cue:
    """A sign, at offset `start`, that a convention which needs a person's judgement applies here.

    It yields a reminder. `strength` is roughly the chance, from 0 to 1, that a reviewer would raise the point.
    """

    start: int
    message: Text
    strength: float = 0.3


Parameters = Mapping[str, Any]
Check = Callable[[Document, Parameters], Iterable[Problem | Cue]]
CHECKS: dict[str, Check] = {}


def check(convention_id: str) -> Callable[[Check], Check]:
    def register(function: Check) -> Check:
        CHECKS[convention_id] = function
        return function

    return register


def as_habit(name: str, problems: Iterable[Problem]) -> Iterator[Problem]:
    for problem in problems:
        problem.habit = name
        yield problem


def excerpt(text: str, limit: int = 60) -> str:
    """The draft's own words, short enough to quote on one line of a message."""
    line = " ".join(text[: limit * 4].split())
    return line if len(line) <= limit else f"{line[: limit - 1]}…"
