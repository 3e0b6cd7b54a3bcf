"""An API reference page: its label, its declarations and methods, their sections and their parameters."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import PurePosixPath

from validator.markup.blocks import Block, Directive, Heading, Item, Label, Paragraph, Quote, passages_in, walk
from validator.pages.parameter_item import ParameterItem, read_item
from validator.pages.signature import Parameter, Signature, parse_signature
from validator.patterns import regex


class Topic(Enum):
    DESCRIPTION = auto()
    PARAMETERS = auto()
    KEYWORD_PARAMETERS = auto()
    SHAPE = auto()
    RETURNS = auto()
    EXAMPLE = auto()
    ATTRIBUTES = auto()
    METHODS = auto()
    OTHER = auto()


_TITLES = {
    "参数": Topic.PARAMETERS,
    "关键字参数": Topic.KEYWORD_PARAMETERS,
    "形状": Topic.SHAPE,
    "返回": Topic.RETURNS,
    "返回值": Topic.RETURNS,
    "代码示例": Topic.EXAMPLE,
    "示例代码": Topic.EXAMPLE,
    "示例": Topic.EXAMPLE,
    "属性": Topic.ATTRIBUTES,
    "方法": Topic.METHODS,
    **dict.fromkeys(("返回类型", "输入", "输出", "变量", "抛出异常", "异常", "Raises"), Topic.OTHER),
    # Left over from the English docstring.
    **dict.fromkeys(("Args", "Parameters"), Topic.PARAMETERS),
    "Returns": Topic.RETURNS,
    "Examples": Topic.EXAMPLE,
}
# These open a section only as a heading: in prose they lead into a worked illustration.
_LOOSE_TITLES = {
    **dict.fromkeys(("输入参数", "参数说明", "参数列表"), Topic.PARAMETERS),
    **dict.fromkeys(("返回结果", "返回说明"), Topic.RETURNS),
}
# A title alone on its line, perhaps bold or numbered, or one that runs into its text after a colon.
_TITLE = regex(rf"\**({'|'.join(_TITLES)}) ?[0-9一二三四五]?\**(?: *(?!:\w+:`)[:：]\**| *$)", re.MULTILINE)
_METHOD = regex(r"[A-Za-z_][\w.\\]*+ ?[(（]", re.ASCII)
_ATTRIBUTE = regex(r"[a-z_][\w\\]*", re.ASCII)
_CASE = regex(
    r"(?<!\w)(\w++)[`* ]*+(?:参数)?(?:的值)?被?(?:不?[为是]|设置?为|取值?为?|=+)[` ]*+(?:None|True|False)", re.ASCII
)
_DECLARATIONS = frozenset({"py:function", "py:class", "py:decorator", "py:method"})


@dataclass(slots=True)
class Section:
    """`title` is as written, with any stars and colon. An `opener` that is a paragraph is the first of `blocks`."""

    topic: Topic
    opener: Block | None
    blocks: list[Block] = field(default_factory=list)
    title: str = ""
    title_start: int = 0

    @property
    def body(self) -> list[Block]:
        """The blocks below the title."""
        return self.blocks[1:] if isinstance(self.opener, Paragraph) else self.blocks


@dataclass
class Entry:
    """One thing that the page documents: a declaration, a member, or text that belongs to neither."""

    signature: Signature | None = None
    directive: Directive | None = None
    sections: list[Section] = field(default_factory=list)
    items: list[ParameterItem] = field(default_factory=list)
    # Items for what is not a parameter, but another name of one.
    alias_items: list[ParameterItem] = field(default_factory=list)
    _explained: frozenset[str] | None = field(default=None, init=False, repr=False, compare=False)

    @cached_property
    def declared(self) -> dict[str, Parameter]:
        return {parameter.name: parameter for parameter in self.signature.parameters or ()} if self.signature else {}

    def explained_above(self) -> frozenset[str]:
        """The names for which the description goes through a case, as in `如果 x 为 None，则…`."""
        if self._explained is None:
            passages = (one for section in self.sections_on(Topic.DESCRIPTION) for one in passages_in(section.blocks))
            self._explained = frozenset(name for passage in passages for name in _CASE.findall(passage.text))
        return self._explained

    def sections_on(self, *topics: Topic) -> list[Section]:
        return [section for section in self.sections if section.topic in topics]


@dataclass
class ApiPage:
    label: Label | None
    title: Heading | None
    entries: Sequence[Entry]
    top_blocks: Sequence[Block] = ()

    @cached_property
    def blocks(self) -> list[Block]:
        """Every block, at any depth."""
        return list(walk(self.top_blocks))

    @cached_property
    def is_tensor_page(self) -> bool:
        """The page of `paddle.Tensor`, whose hundreds of short entries have a layout of their own."""
        signature = self.declarations[0].signature if self.declarations else None
        return signature is not None and signature.name == "paddle.Tensor"

    @cached_property
    def declarations(self) -> list[Entry]:
        """Several on a page that documents overloads."""
        return [entry for entry in self.entries if entry.directive]

    def sections_on(self, *topics: Topic) -> list[Section]:
        return [section for entry in self.entries for section in entry.sections_on(*topics)]

    def documented_parameters(self) -> Iterator[tuple[ParameterItem, Parameter | None]]:
        """Each item with the parameter that it describes, where the page declares one."""
        for entry in self.entries:
            declared = entry.declared
            for item in entry.items:
                yield item, declared.get(item.name)


def name_by_path(path: PurePosixPath) -> str | None:
    """The API whose page belongs at this path of the documentation's tree."""
    _, api, inside = f"/{path}".rpartition("/api/paddle/")
    if not api or not inside.endswith("_cn.rst"):
        return None
    return "paddle." + inside.removesuffix("_cn.rst").removesuffix("__upper").replace("/", ".")


def read_api_page(blocks: Sequence[Block]) -> ApiPage:
    label = next((block for block in _before_body(blocks) if isinstance(block, Label)), None)
    title = next((block for block in blocks if isinstance(block, Heading | Directive)), None)
    if not isinstance(title, Heading) or _opened_by(title) or _METHOD.match(title.passage.text):
        title = None
    entries = _entries(block for block in _unwrapped(blocks) if block is not title)
    for entry in entries:
        declared = set(entry.declared)
        for section in entry.sections_on(Topic.PARAMETERS, Topic.KEYWORD_PARAMETERS):
            for item in _items(section.blocks, declared):
                item.is_under_keywords = section.topic is Topic.KEYWORD_PARAMETERS
                entry.items.append(item)
        if declared and any(item.name not in declared for item in entry.items):
            _set_aliases_aside(entry, declared)
    if not any(entry.directive for entry in entries) and not title:
        # A few items pasted on their own.
        opening = entries[0].sections[0]
        entries[0].items += _items(opening.blocks, set())
        if entries[0].items:
            opening.topic = Topic.PARAMETERS
    return ApiPage(label, title, entries, blocks)


def _set_aliases_aside(entry: Entry, declared: set[str]) -> None:
    aliases = {name for item in entry.items if (clause := item.alias_clause) for name in clause.names}
    items, entry.items = entry.items, []
    for item in items:
        is_alias = item.name not in declared and (item.name in aliases or "的别名" in item.passages[0].text)
        (entry.alias_items if is_alias else entry.items).append(item)


def _before_body(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Heading | Directive):
            return
        yield block


def _unwrapped(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks, with the indented body of a declaration brought to the same level."""
    for block in blocks:
        yield block
        if isinstance(block, Directive) and block.name in _DECLARATIONS:
            yield from _unwrapped(block.children)


def _entries(blocks: Iterable[Block]) -> list[Entry]:
    entries = [Entry(sections=[Section(Topic.DESCRIPTION, None)])]
    for block in blocks:
        entry = entries[-1]
        if isinstance(block, Directive) and block.name in _DECLARATIONS:
            signature = parse_signature(block.argument, block.argument_start)
            entries.append(Entry(signature, block, [Section(Topic.DESCRIPTION, None)]))
        elif section := _opened_by(block):
            if section.topic is Topic.PARAMETERS and _is_past_parameters(entry):
                # These are the parameters of a member whose heading was not recognised.
                entries.append(entry := Entry())
            entry.sections.append(section)
        elif isinstance(block, Heading):
            if _METHOD.match(block.passage.text) or _ATTRIBUTE.fullmatch(block.passage.text):
                signature = parse_signature(block.passage.text, block.passage.start)
                entries.append(Entry(signature, None, [Section(Topic.DESCRIPTION, block)]))
            elif entry.directive:
                entry.sections.append(Section(Topic.OTHER, block))
            else:
                entries.append(Entry(sections=[Section(Topic.OTHER, block)]))
        else:
            entry.sections[-1].blocks.append(block)
    return entries


def _is_past_parameters(entry: Entry) -> bool:
    """A line such as `属性：` in a worked illustration starts no list of members."""
    members = entry.sections_on(Topic.ATTRIBUTES, Topic.METHODS)
    return bool(entry.sections_on(Topic.PARAMETERS)) or any(isinstance(one.opener, Heading) for one in members)


def _opened_by(block: Block) -> Section | None:
    """The section that a heading opens, or a paragraph whose first or last line is a section's title."""
    if isinstance(block, Heading):
        if topic := _LOOSE_TITLES.get(block.passage.text.rstrip(":：")):
            return Section(topic, block, [], block.passage.text, block.passage.start)
        title = _TITLE.fullmatch(block.passage.text)
    elif isinstance(block, Paragraph):
        text = block.passage.text
        title = _TITLE.fullmatch(text, len(text) - len(text.rpartition("\n")[2].lstrip())) or _TITLE.match(text)
    else:
        return None
    if not title:
        return None
    blocks: list[Block] = [block] if isinstance(block, Paragraph) else []
    return Section(_TITLES[title[1]], block, blocks, title[0].rstrip(), block.passage.start + title.start())


def _items(
    blocks: Sequence[Block], declared: set[str], earlier: list[ParameterItem] | None = None
) -> list[ParameterItem]:
    items = [] if earlier is None else earlier
    count = len(items)
    for block in blocks:
        item = read_item(block)
        if item and (item.bracket or item.name in declared or isinstance(block, Item)):
            items.append(item)
            _split_off_misplaced(item, declared, items)
        elif isinstance(block, Quote) and len(items) == count:
            _items(block.children, declared, items)
        elif items:
            items[-1].blocks.append(block)
    return items


def _split_off_misplaced(item: ParameterItem, declared: set[str], items: list[ParameterItem]) -> None:
    """An item that is indented a little too far falls inside the one before it, but is still its own parameter."""
    nested = item.blocks[1:]
    del item.blocks[1:]
    for block in nested:
        inner = read_item(block) if isinstance(block, Item) else None
        if inner and inner.bracket and inner.name in declared and inner.name != item.name:
            items.append(inner)
        else:
            items[-1].blocks.append(block)
