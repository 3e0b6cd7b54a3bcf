"""One item of an API page's parameter list: `- **name** (type，可选) - description`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from validator.markup.blocks import Block, Item, Paragraph, passages_in
from validator.markup.passage import Passage

_DECORATION = r"[\s*\\`]*+"
_NAME = r"[A-Za-z_](?:\w|\\_)*+"
_NAMES = re.compile(
    rf"(?P<lead>{_DECORATION})(?P<names>{_NAME}(?:{_DECORATION}[,，、/]{_DECORATION}{_NAME})*+){_DECORATION}", re.ASCII
)
_BRACKET = re.compile(r"[(（]|[)）]")
_SEPARATOR = re.compile(r"[\s*]*+([-–—:：]*+)\s*")
_MARKER = re.compile(r"(?:(?<![\s,，、|;；])[\s,，、|;；]++|^)?(可选(?:项|的|参数)?|(?i:\boptional\b)(?!\s*\[))")


@dataclass(slots=True)
class TypeBracket:
    """The brackets after a name. `start` and `end` are those of the content."""

    start: int
    text: str
    marker: re.Match[str] | None

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def type(self) -> str:
        """The content without the optional marker."""
        if not self.marker:
            return self.text.strip()
        return (self.text[: self.marker.start()] + self.text[self.marker.end() :]).strip(" ,，|")


@dataclass(slots=True)
class ParameterItem:
    """`blocks` are the item's own and those that follow it without a proper indent."""

    names: tuple[str, ...]
    start: int
    end: int
    bracket: TypeBracket | None
    description_start: int
    blocks: list[Block]
    is_variadic: bool

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def is_marked_optional(self) -> bool:
        return bool(self.bracket and self.bracket.marker)

    @property
    def passages(self) -> Sequence[Passage]:
        return list(passages_in(self.blocks))


def read_item(block: Block) -> ParameterItem | None:
    """The parameter that a list item, or a paragraph that lacks its bullet, describes."""
    blocks = list(block.children) if isinstance(block, Item) else [block]
    if not blocks or not isinstance(blocks[0], Paragraph):
        return None
    passage = blocks[0].passage
    head = _NAMES.match(passage.text)
    if not head:
        return None
    bracket = _bracket(passage, head.end())
    separator = _SEPARATOR.match(passage.text, bracket.end + 1 - passage.start if bracket else head.end())
    assert separator  # The pattern matches the empty string.
    signs = ("**" in head["lead"], bracket is not None, bool(separator[1]), isinstance(block, Item))
    if sum(signs) < 2:
        return None
    names = tuple(re.findall(r"\w+", head["names"].replace("\\", "")))
    start, end = (passage.start + offset for offset in head.span("names"))
    is_variadic = head["lead"].count("*") not in (0, 2) or "\\*" in head["lead"]
    return ParameterItem(names, start, end, bracket, passage.start + separator.end(), blocks, is_variadic)


def _bracket(passage: Passage, at: int) -> TypeBracket | None:
    if not passage.text.startswith(("(", "（"), at):
        return None
    depth = 0
    for bracket in _BRACKET.finditer(passage.text, at):
        depth += 1 if bracket[0] in "(（" else -1
        if not depth:
            text = passage.text[at + 1 : bracket.start()]
            return TypeBracket(passage.start + at + 1, text, _MARKER.search(text))
    return None
