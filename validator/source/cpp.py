"""C++ source, as the checks see it.

Macros and CUDA leave error nodes in a third of Paddle's headers, and a hunk has no whole function. So calls are found
among the parser's tokens, which survive errors, and only functions and variables come from its tree.
A `range` here is a run of tokens, by index.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

# Checks quote a call's arguments, so macros inside one another would each repeat most of the file.
MAX_NESTED_CALLS = 10
_OPENERS = {")": "(", "]": "[", "}": "{"}


class Token(NamedTuple):
    text: str
    start: int
    end: int
    # The grammar's name for the token, and for the node that holds it.
    kind: str
    parent: str


class Call(NamedTuple):
    """A call of a function or macro, whose name is token `at`."""

    name: str
    at: int
    arguments: Sequence[range]
    close: int


class Function(NamedTuple):
    name: str
    # What stands before the parameters, and then all that follows them.
    head: range
    rest: range
    is_virtual: bool


class Variable(NamedTuple):
    """A name, at token `at`, that can be used within `scope`. `type_name` has no namespace or template arguments."""

    role: Literal["parameter", "element", "local"]
    at: int
    declaration: range
    type_name: str
    is_const: bool
    # "", "&", "&&" or "*".
    indirection: str
    value: range
    scope: range


@dataclass
class CppSource:
    text: str
    tokens: list[Token] = field(default_factory=list)
    comments: list[Token] = field(default_factory=list)
    # In order, without those that lie inside another.
    functions: list[Function] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)

    def word(self, at: int) -> str:
        return self.tokens[at].text if 0 <= at < len(self.tokens) else ""

    def words(self, run: range) -> list[str]:
        return [token.text for token in self.tokens[run.start : run.stop]]

    def span(self, run: range) -> tuple[int, int]:
        return self.tokens[run.start].start, self.tokens[run.stop - 1].end

    def quote(self, run: range) -> str:
        return self.text[slice(*self.span(run))] if run else ""

    @cached_property
    def places(self) -> Mapping[str, Sequence[int]]:
        """Where each token's text occurs."""
        places = defaultdict(list)
        for at, token in enumerate(self.tokens):
            places[token.text].append(at)
        return dict(places)

    def find(self, word: str, within: range, most: int | None = None) -> Sequence[int]:
        places = self.places.get(word, ())
        first, last = bisect_left(places, within.start), bisect_left(places, within.stop)
        return places[first : last if most is None else min(last, first + most)]

    def holds(self, words: Collection[str], within: range) -> bool:
        return any(self.find(word, within, 1) for word in words)

    @cached_property
    def _brackets(self) -> Mapping[int, Sequence[int]]:
        """For each bracket that is closed: its own commas, and then its closer."""
        closed: dict[int, list[int]] = {}
        opened: list[list[int]] = []
        for at, token in enumerate(self.tokens):
            if token.text in ("(", "[", "{"):
                opened.append([at])
            elif opened and token.text == ",":
                opened[-1].append(at)
            elif opened and token.text in _OPENERS:
                opener, *commas = opened.pop()
                if self.tokens[opener].text == _OPENERS[token.text]:
                    closed[opener] = [*commas, at]
        return closed

    def closer(self, opener: int) -> int | None:
        return self._brackets[opener][-1] if opener in self._brackets else None

    def outermost(self, run: range) -> Iterator[int]:
        """The tokens of a run, without what its brackets hold."""
        at = run.start
        while at < run.stop:
            yield at
            at = (self.closer(at) or at) + 1

    def call_at(self, at: int) -> Call | None:
        """None unless a whole argument list follows this token."""
        if self.word(at + 1) != "(" or not (ends := self._brackets.get(at + 1)):
            return None
        arguments = [range(before + 1, end) for before, end in zip([at + 1, *ends], ends, strict=False)]
        return Call(self.word(at), at, arguments if any(arguments) else (), ends[-1])

    def calls(self, names: Collection[str]) -> list[Call]:
        """Calls by these bare names, unless the file itself defines them as macros."""
        places = (self.places.get(name, ()) for name in names)
        usable = (found for found in places if not any(self.word(at - 1) == "#define" for at in found))
        free = sorted(at for found in usable for at in found if self.word(at - 1) not in (".", "->", "::"))
        found: list[Call] = []
        around: list[Call] = []
        for call in filter(None, map(self.call_at, free)):
            around = [outer for outer in around if outer.close > call.at]
            if len(around) < MAX_NESTED_CALLS:
                found.append(call)
                around.append(call)
        return found

    def function_at(self, at: int) -> Function | None:
        index = bisect_right(self.functions, at, key=lambda function: function.head.start) - 1
        return self.functions[index] if index >= 0 and at < self.functions[index].rest.stop else None

    def blocks_marked(self, markers: Collection[str]) -> list[range]:
        """From each of these words, such as `__global__`, to the end of the block that it introduces."""
        blocks: list[range] = []
        for start in sorted(at for marker in markers for at in self.places.get(marker, ())):
            if blocks and start in blocks[-1]:
                continue
            ends = (at for at in self.outermost(range(start, len(self.tokens))) if self._ends_head(at))
            end = next(ends, len(self.tokens))
            blocks.append(range(start, (self.closer(end) or len(self.tokens)) if self.word(end) == "{" else end))
        return blocks

    def _ends_head(self, at: int) -> bool:
        return self.word(at) == ";" or (self.word(at) == "{" and self.tokens[at].parent != "initializer_list")

    def comments_between(self, start: int, end: int) -> Sequence[Token]:
        """Those that overlap these offsets; no more than the nearest twenty to the end."""
        first = bisect_left(self.comments, start, key=lambda comment: comment.end)
        last = bisect_right(self.comments, end, key=lambda comment: comment.start)
        return self.comments[max(first, last - 20) : last]

    @cached_property
    def includes(self) -> Sequence[Token]:
        """The path of each `#include`, with its quotes or angle brackets."""
        return [self.tokens[at + 1] for at in self.places.get("#include", ()) if at + 1 < len(self.tokens)]

    @cached_property
    def namespaces(self) -> frozenset[str]:
        """The first name of each namespace that the file opens."""
        return frozenset(self.word(at + 1) for at in self.places.get("namespace", ()) if self.word(at - 1) != "using")


def is_within(at: int, runs: Sequence[range]) -> bool:
    """`runs` are in order and do not overlap."""
    index = bisect_right(runs, at, key=lambda run: run.start) - 1
    return index >= 0 and at in runs[index]
