"""A PyTorch-to-Paddle mapping page: its category and, for each overload, both APIs, the table and the examples."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest

from validator.markup.blocks import Block, Code, Heading, Paragraph, Table, walk
from validator.markup.passage import Mask, Passage, Span
from validator.pages.signature import MAX_NAME, Parameter, Signature, parse_signatures
from validator.pages.snippet import Half, Pair, halves_of, pairs_of
from validator.patterns import regex

_TITLE = regex(r"[\[【]([^\[\]【】.]+)[\]】](?!\()")
_DOTTED = regex(r"[A-Za-z_]\w*(?:\.\w+)+", re.ASCII)
_IDENTIFIER = regex(r"[A-Za-z_]\w*", re.ASCII)
_EXAMPLES_TITLE = regex(r"(?:转写|代码)[示实]例")
_TABLE_TITLE = regex(r"参数(?:映射|差异|对[比应照])")
_MAX_NAMES_IN_CELL = 50
_NO_NAME = frozenset({"-", "None", "N/A"})
PYTHON = frozenset({"", "python", "python3", "py"})


@dataclass(slots=True)
class Side:
    """The heading that names and links one framework's API, and the signature under it."""

    name: str
    link: Span | None
    signature: Signature | None = None
    # Further signatures in the same code block, where a page lists overloads together.
    alternatives: Sequence[Signature] = ()
    block: Heading | Paragraph | None = None


@dataclass
class Row:
    torch: Passage
    paddle: Passage
    remark: Passage
    _said: dict[re.Pattern[str], bool] = field(default_factory=dict, init=False, repr=False, compare=False)

    def says(self, words: re.Pattern[str]) -> bool:
        """Remembered, because a row is asked again for each example."""
        if words not in self._said:
            self._said[words] = bool(words.search(self.remark.plain))
        return self._said[words]

    @cached_property
    def torch_names(self) -> list[str]:
        return _names_in(self.torch)

    @cached_property
    def paddle_names(self) -> list[str]:
        return _names_in(self.paddle)

    @property
    def is_torch_only(self) -> bool:
        return bool(self.torch_names) and not self.paddle_names


def _names_in(cell: Passage) -> list[str]:
    if cell.text in _NO_NAME:
        return []
    if cell.text.isascii() and cell.text.isidentifier():
        return [cell.text]
    return _IDENTIFIER.findall(cell.plain.partition("=")[0])[:_MAX_NAMES_IN_CELL]


@dataclass
class ConversionExample:
    """What stands under one `####` heading of the examples, or before the first."""

    heading: Heading | None
    blocks: list[Block] = field(default_factory=list)

    @cached_property
    def code(self) -> list[Code]:
        return [block for block in walk(self.blocks) if isinstance(block, Code)]

    @cached_property
    def halves(self) -> list[Half]:
        return [half for code in self.code if code.language in PYTHON for half in halves_of(code)]

    @cached_property
    def pairs(self) -> list[Pair]:
        return list(pairs_of(self.halves))

    @property
    def heading_names(self) -> list[str]:
        return _IDENTIFIER.findall(self.heading.passage.plain) if self.heading else []


@dataclass
class Overload:
    torch: Side | None = None
    paddle: Side | None = None
    summary: list[Paragraph] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    # What is said between the table and the examples.
    notes: list[Paragraph] = field(default_factory=list)
    examples: list[ConversionExample] = field(default_factory=list)
    # Code after the signature that is in no example.
    stray_code: list[Code] = field(default_factory=list)

    @property
    def pairs(self) -> Iterator[Pair]:
        return (pair for example in self.examples for pair in example.pairs)

    @property
    def torch_parameters(self) -> Sequence[Parameter]:
        return (self.torch.signature.parameters or ()) if self.torch and self.torch.signature else ()

    @cached_property
    def torch_parameter_names(self) -> set[str]:
        return {parameter.name for parameter in self.torch_parameters}

    def torch_only_row(self, name: str) -> Row | None:
        return next((row for row in self.rows if row.is_torch_only and name in row.torch_names), None)

    def torch_calls(self, half: Half) -> list[ast.Call]:
        return half.calls_to(self.torch.name) if self.torch else []

    def torch_arguments(self, call: ast.Call) -> dict[str, ast.expr]:
        """A call's arguments by name, with the positional ones named after the page's signature."""
        arguments = {}
        for parameter, value in zip(self.torch_parameters, call.args, strict=False):
            arguments[parameter.name] = value
            if parameter.stars or isinstance(value, ast.Starred):
                break
        return arguments | {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}

    def passed(self, pair: Pair) -> dict[str, ast.expr]:
        """What the PyTorch half passes to the page's API."""
        calls = self.torch_calls(pair.torch)
        return {name: value for call in calls for name, value in self.torch_arguments(call).items()}


@dataclass(slots=True)
class MappingPage:
    """`category` is empty where the title has none."""

    title: Heading | None
    category: str
    overloads: Sequence[Overload]


def read_mapping_page(blocks: Sequence[Block]) -> MappingPage:
    page = MappingPage(None, "", overloads := [Overload()])
    side: Side | None = None
    in_table_section = in_aside = False
    for block, following in zip_longest(blocks, blocks[1:]):
        overload = overloads[-1]
        if isinstance(block, Heading) and not (page.title or side) and (title := _TITLE.match(block.passage.plain)):
            page.title, page.category = block, " ".join(title[1][:MAX_NAME].split())
        elif block is blocks[0] and isinstance(block, Heading) and _is_title_without_category(block):
            page.title = block
        elif named := _side(block):
            side, in_table_section, in_aside = named, False, False
            is_paddle = side.name.startswith(("paddle", "numpy.")) or _is_misnamed_paddle_side(overload, following)
            if not is_paddle and (overload.torch or overload.examples):
                overloads.append(overload := Overload())
            if overload.torch or is_paddle:
                overload.paddle = overload.paddle or side
            else:
                overload.torch = side
        elif isinstance(block, Heading):
            in_table_section = bool(_TABLE_TITLE.match(words := block.passage.plain)) and not overload.rows
            if block.level <= 3:
                # The subheadings of a section on something else open no examples.
                in_aside = bool(overload.rows) and not any(word in words for word in ("转写", "例", "参数"))
            if _EXAMPLES_TITLE.match(words):
                overload.examples.append(ConversionExample(None))
            elif not in_table_section and (overload.examples or (overload.rows and block.level > 3 and not in_aside)):
                overload.examples.append(ConversionExample(block))
        elif isinstance(block, Table) and (in_table_section or not overload.examples):
            overload.rows += _rows(block)
        elif overload.examples:
            overload.examples[-1].blocks.append(block)
        elif isinstance(block, Code):
            if halves_of(block):
                overload.examples.append(ConversionExample(None, [block]))
            elif side and not side.signature and block.lines:
                signatures = parse_signatures(block.text, block.lines[0][0])
                side.signature, side.alternatives = next(iter(signatures), None), signatures[1:]
            elif side and side.signature:
                overload.stray_code.append(block)
        elif isinstance(block, Paragraph) and side:
            (overload.notes if in_table_section or overload.rows else overload.summary).append(block)
    for overload in overloads:
        overload.examples = [example for example in overload.examples if example.blocks]
    return page


def _is_misnamed_paddle_side(overload: Overload, following: Block | None) -> bool:
    """Whether a heading copied from the PyTorch side stands over Paddle's signature."""
    is_awaited = overload.torch and not (overload.paddle or overload.summary or overload.rows or overload.examples)
    return bool(is_awaited) and isinstance(following, Code) and following.text.startswith("paddle")


def _rows(table: Table) -> Iterator[Row]:
    if not table.rows or len(table.rows[0]) < 3:
        return
    for cells in table.rows[_header_rows(table) :]:
        if len(cells) > 1 and any(cell.text.strip("-: ") for cell in cells):
            yield Row(cells[0], cells[1], cells[2] if len(cells) > 2 else Passage(cells[1].end, "", "", ()))


def _is_title_without_category(heading: Heading) -> bool:
    is_linked = any(span.target for span in heading.passage.spans_of(Mask.LINK))
    return heading.level < 3 and not is_linked and bool(_DOTTED.search(heading.passage.plain[:200]))


def _header_rows(table: Table) -> int:
    """One, unless rows were pasted without their header."""
    first = table.rows[0]
    return int("paddle" in first[1].text.lower() or len(first[2].text) < 6)


def _side(block: Block) -> Side | None:
    """The API that a heading names; a lone link counts too, for authors who forget the `###`."""
    if not isinstance(block, Heading | Paragraph):
        return None
    passage = block.passage
    link = next(passage.spans_of(Mask.LINK), None)
    if link and link.start == passage.start and (isinstance(block, Heading) or link.end == passage.end):
        name = _DOTTED.match(link.text.replace("\\", "").strip("`* "))
        return Side(name[0], link, block=block) if name and name.end() <= MAX_NAME else None
    if not isinstance(block, Heading) or block.level > 3:
        return None
    name = _DOTTED.fullmatch(passage.plain.partition("(")[0].strip("[] "))
    return Side(name[0], None, block=block) if name and name.end() <= MAX_NAME else None
