"""The blocks of a document. Offsets count code points from the start of the text, and ends are exclusive."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from validator.markup.passage import Passage

MAX_DEPTH = 40


@dataclass(slots=True)
class Block:
    start: int
    end: int
    children: Sequence["Block"] = field(default=(), kw_only=True)


@dataclass(slots=True)
class Heading(Block):
    level: int
    passage: Passage


@dataclass(slots=True)
class Paragraph(Block):
    passage: Passage


@dataclass(slots=True)
class Item(Block):
    """One item of a bulleted, numbered or field list."""


@dataclass(slots=True)
class Quote(Block):
    """A block quote; in reStructuredText, any indented block."""


@dataclass(slots=True)
class Code(Block):
    """`lines` holds each line without the block's own indent, with the offset at which it starts."""

    language: str
    lines: Sequence[tuple[int, str]]
    is_fenced: bool = False

    @property
    def text(self) -> str:
        return "\n".join(line for _, line in self.lines)


@dataclass(slots=True)
class Math(Block):
    pass


@dataclass(slots=True)
class Directive(Block):
    """A directive that is neither code, math nor a table. Its body is in `children` only where that is prose."""

    name: str
    argument: str
    argument_start: int


@dataclass(slots=True)
class Label(Block):
    """A reStructuredText target, `.. _name:`."""

    name: str
    name_start: int


@dataclass(slots=True)
class Table(Block):
    """The first row is the header."""

    rows: Sequence[Sequence[Passage]]


@dataclass(slots=True)
class Html(Block):
    """Raw HTML; `passages` are the texts of its cells, items and paragraphs."""

    passages: Sequence[Passage]


@dataclass(slots=True)
class Comment(Block):
    pass


@dataclass(slots=True)
class FrontMatter(Block):
    pass


def walk(blocks: Iterable[Block]) -> list[Block]:
    """Every block, at any depth, in reading order."""
    found = []
    for block in blocks:
        found.append(block)
        if block.children:
            found += walk(block.children)
    return found


def passages_in(blocks: Iterable[Block]) -> list[Passage]:
    found = []
    for block in blocks:
        if block.children:
            found += passages_in(block.children)
        elif isinstance(block, (Paragraph, Heading)):
            found.append(block.passage)
        elif isinstance(block, Table):
            found += [cell for row in block.rows for cell in row]
        elif isinstance(block, Html):
            found += block.passages
    return found
