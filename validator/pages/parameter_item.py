"""One item of an API page's parameter list: `- **name** (type，可选) - description`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from validator.markup.blocks import Block, Item, Paragraph, passages_in
from validator.markup.passage import Passage
from validator.patterns import regex

_DECORATION = r"[\s*\\`]*+"
_NAME = r"[A-Za-z_](?:\w|\\_)*+"
_NAMES = regex(
    rf"(?P<lead>{_DECORATION})(?P<names>{_NAME}(?:{_DECORATION}[,，、/]{_DECORATION}{_NAME})*+){_DECORATION}", re.ASCII
)
_WORD = regex(r"\w+")
_BRACKET = regex(r"[(（]|[)）]")
_SEPARATOR = regex(r"[\s*]*+((?:[-–—：]|:(?!\w+:`))*+)\s*")
_MARKER = regex(r"(?:(?<![\s,，、|;；])[\s,，、|;；]++|^)?(可选(?:项|的|参数)?|(?i:\boptional\b)(?!\s*[\[(]))")
_ALIAS = r"(?::\w+:)?[`'\"]*+[A-Za-z_]\w*+[`'\"]*+"
_ALIAS_CLAUSE = regex(rf"别名(?:为|是)?[ :：]*+({_ALIAS}(?: *+(?:或者?|和|、|,|，) *+{_ALIAS})*+)", re.ASCII)


@dataclass(slots=True)
class AliasClause:
    """The words that give a parameter's other names, in a passage that ends at `passage_end`."""

    names: tuple[str, ...]
    start: int
    end: int
    passage_end: int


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
    is_bulleted: bool = True
    is_under_keywords: bool = False

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def is_marked_optional(self) -> bool:
        return bool(self.bracket and self.bracket.marker)

    @property
    def passages(self) -> Sequence[Passage]:
        return passages_in(self.blocks)

    @property
    def alias_clause(self) -> AliasClause | None:
        for passage in self.passages:
            if "别名" in passage.text and (found := _ALIAS_CLAUSE.search(passage.text)):
                names = tuple(re.findall(r"(?<![:\w])\w++(?!:)", found[1], re.ASCII))
                return AliasClause(names, passage.start + found.start(), passage.start + found.end(), passage.end)
        return None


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
    names = tuple(_WORD.findall(head["names"].replace("\\", "")))
    start, end = passage.start + head.start("names"), passage.start + head.end("names")
    is_variadic = head["lead"].count("*") not in (0, 2) or "\\*" in head["lead"]
    description_start = passage.start + separator.end()
    return ParameterItem(names, start, end, bracket, description_start, blocks, is_variadic, isinstance(block, Item))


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
