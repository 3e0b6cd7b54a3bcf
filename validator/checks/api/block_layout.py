"""Blocks that their author meant, and that docutils would not read so: a blank line or an indent is wrong."""

import re
from collections.abc import Iterator, Sequence

from validator.checks.api.line_breaks import hanging_wrap, wraps
from validator.checks.registry import Edit, Parameters, Problem, check, excerpt
from validator.detection import Syntax
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import (
    Block,
    Code,
    Comment,
    Directive,
    Heading,
    Item,
    Math,
    Paragraph,
    Quote,
    Table,
    passages_in,
    walk,
)
from validator.markup.passage import width
from validator.markup.rst import ADMONITIONS
from validator.pages.api import Topic
from validator.pages.parameter_item import read_item
from validator.patterns import regex
from validator.rulebook import Kind

_BLANK_LINE = regex(r"\n[^\S\n]*\n")
_HEAD = regex(r"\.\. +([\w:-]+?) ?::")
_MISTYPED = regex(r"\.{1,3} *(math|code-block|code|image|figure|csv-table) *[:：]+", re.IGNORECASE)
_FIRST_OF_LIST = regex(r"\n[ \t]*(1[.)]|\(1\)) ")
_OPTION = regex(r":(?:width|height|alt|align|scale|name|header|widths):")
_PROSE_IN_FORMULA = regex(r"\n[ \t]+([^\x00-\x7f]{2}[^\n\\]*(?:[。：]|:math:`))")
_STRAY_UNDERLINE = regex(r"\s*\n(:{4,}|'{4,})")
_BULLETS = "-*+•"
_MISALIGNED = Text(
    "续行没有与列表项的文字对齐，不会接在上一行后面：请对齐，或并成一行。",
    "This line is not aligned with the item's text, so it does not continue it: align it, or join them.",
)


@check("rst-block-layout")
def block_layout(document: Document, parameters: Parameters) -> Iterator[Problem]:
    if document.syntax is Syntax.RST:
        yield from _siblings(document, None, document.blocks, parameters["stock_lead_ins"])
        if "```" in document.text:
            yield from _fences(document)


def _fences(document: Document) -> Iterator[Problem]:
    # Python in the example section has to go altogether, which api-example-copy-from says.
    sections = document.api.sections_on(Topic.EXAMPLE) if document.kind is Kind.API else []
    written_out = (one for one in sections if all("COPY-FROM" not in said.text for said in passages_in(one.blocks)))
    examples = {block.start for section in written_out for block in walk(section.blocks)}
    for block in document.api.blocks:
        if isinstance(block, Code) and block.is_fenced:
            is_python = block.language.startswith("py") if block.language else "import paddle" in block.text
            if not (is_python and block.start in examples):
                right = f".. code-block:: {excerpt(block.language) or 'text'}"
                message = Text(
                    f"reST 不支持 Markdown 的 ``` 代码块：请写成「{right}」，空一行后缩进写代码。",
                    f'reST has no Markdown fences: write "{right}", a blank line, and the code indented.',
                )
                yield _first_line(document, block.start, message)


def _siblings(document: Document, parent: Block | None, blocks: Sequence[Block], stock: list[str]) -> Iterator[Problem]:
    text = document.text
    previous: Block | None = None
    is_stray = False
    for block in blocks:
        if isinstance(block, Code) and block.is_fenced:
            previous = None
            continue
        fault = _after(document, parent, previous, block) if previous else None
        # A line that fell out of a list also seems to lack a blank line before the next item.
        is_nested = isinstance(parent, Item)
        if fault and isinstance(block, Item) and (is_stray or (not is_nested and _is_unbulleted_item(previous))):
            fault = None
        is_stray = fault is not None and isinstance(previous, Item) and isinstance(block, Paragraph)
        if fault := fault or _own_fault(document, parent, block, stock):
            yield fault
        if len(block.children) > 1 or (block.children and not _is_one_line(text, block)):
            yield from _siblings(document, block, block.children, stock)
        previous = block


def _is_unbulleted_item(block: Block | None) -> bool:
    """A parameter whose bullet is missing or glued to its name, which api-param-line-format reports."""
    if not isinstance(block, Paragraph):
        return False
    item = read_item(block)
    return block.passage.text.startswith("-**") or bool(item and item.bracket)


def _is_one_line(text: str, block: Block) -> bool:
    return text.find("\n", block.start, block.end) < 0


def _column(text: str, offset: int) -> int:
    return len(text[text.rfind("\n", 0, offset) + 1 : offset].expandtabs())


def _first_line(document: Document, start: int, message: Text, *edits: Edit, minor: bool = False) -> Problem:
    return Problem(start, document.end_of_line(start), message, edits, minor=minor)


def _after(document: Document, parent: Block | None, previous: Block, block: Block) -> Problem | None:
    """What is wrong in how `block` follows `previous`."""
    text = document.text
    if text[previous.start] == "." and (name := _empty_directive(text, previous)):
        message = Text(
            f"「.. {name}::」下面没有缩进的内容，所以它是空的：请把属于它的内容缩进到它之下。",
            f'Nothing is indented under ".. {name}::", so it is empty: indent what belongs to it.',
        )
        return _first_line(document, previous.start, message)
    adjoins = text.count("\n", previous.end, block.start) == 1
    blank_line = Edit(previous.end, previous.end, "\n")
    if isinstance(previous, Paragraph):
        first = block.children[0] if isinstance(block, Quote) else block
        if isinstance(parent, Item) and isinstance(first, Item) and previous is parent.children[0]:
            return _nested_list(document, previous, first, adjoins)
        if adjoins and isinstance(block, Quote) and isinstance(parent, Item) and text[parent.start] in _BULLETS:
            is_wrapped = document.kind is Kind.API and hanging_wrap(text, previous, block)
            return None if is_wrapped else _first_line(document, block.start, _MISALIGNED, minor=True)
        if adjoins and isinstance(block, Quote) and not _is_one_line(text, previous):
            message = Text(
                "多行的段落后面紧跟缩进的内容，构建文档时会报缩进错误：请在它前面空一行。",
                "An indent directly after a paragraph of several lines is an error in the build: add a blank line.",
            )
            return _first_line(document, block.start, message, blank_line, minor=True)
        if not adjoins and not parent and (underline := _STRAY_UNDERLINE.match(text, previous.end, block.start)):
            message = Text(
                "标题和它的下划线之间不能有空行，否则不会被识别为标题：请删去空行。",
                "With a blank line between them, this does not underline the title above: remove the blank line.",
            )
            return _first_line(document, underline.start(1), message, Edit(previous.end, underline.start(1), "\n"))
        if adjoins and not isinstance(block, Paragraph | Quote) and not previous.passage.text.startswith("COPY-FROM"):
            if _column(text, block.start) != _column(text, previous.start):
                return None
            what = Text("列表", "list") if isinstance(block, Item) else Text("指令", "directive")
            what = Text("标题", "title") if isinstance(block, Heading) else what
            message = Text(
                f"{what.zh}前面缺少空行，会被并入上一段，当作普通文字显示：请在它前面空一行。",
                f"With no blank line above it, this {what.en} is shown as more text of the paragraph: add one.",
            )
            return _first_line(document, block.start, message, blank_line)
    elif isinstance(previous, Heading) and (underline := _STRAY_UNDERLINE.match(text, previous.end, block.start)):
        message = Text(
            "标题下面多了一条下划线，构建文档时会报错：请删去。",
            "The title has a second underline, which is an error in the build: remove it.",
        )
        return _first_line(document, underline.start(1), message, Edit(previous.end, underline.end(), ""))
    elif adjoins and isinstance(previous, Item) and isinstance(block, Paragraph) and text[previous.start] in _BULLETS:
        if block.passage.text.startswith(("COPY-FROM", "-")):
            return None
        message = Text(
            "这一行紧跟列表却没有缩进，不属于上面的列表项：若是续行，请接到上一行末尾；否则请在它前面空一行。",
            "This line follows a list without an indent, so it is outside the item: join it to the line above, "
            "or put a blank line before it.",
        )
        return _first_line(document, block.start, message, minor=True)
    elif (
        isinstance(previous, Directive | Code | Table) and isinstance(block, Item) and _OPTION.match(text, block.start)
    ):
        message = Text(
            "指令的选项要紧跟在指令下面并缩进，否则不起作用。",
            "A directive's option has no effect unless it is indented, directly under the directive.",
        )
        return _first_line(document, block.start, message)
    return None


def _empty_directive(text: str, block: Block) -> str | None:
    if isinstance(block, Code):
        is_empty = not block.lines
    elif isinstance(block, Directive):
        is_empty = block.name in ADMONITIONS and not block.children
    else:
        is_empty = isinstance(block, Math) and text.endswith("::", 0, block.end)
    head = _HEAD.match(text, block.start) if is_empty else None
    return head[1] if head else None


def _nested_list(document: Document, lead: Paragraph, first: Item, adjoins: bool) -> Problem | None:
    text = document.text
    offset = _column(text, first.start) - _column(text, lead.start)
    if offset < 0:
        message = Text(
            "这一项的缩进既不与上一项对齐，也不与上一项的文字对齐：同级的项请对齐符号，子列表请对齐上一项的文字。",
            "This item lines up neither with the one above nor with its text: align the bullets of siblings, "
            "and a nested list with its parent's text.",
        )
        return _first_line(document, first.start, message, minor=True)
    if not adjoins:
        return None
    if offset:
        effect = Text("上一行会被当成术语而加粗", "the line above is set in bold as a term")
    else:
        effect = Text("它会被并入上一行，当作普通文字显示", "it is shown as more text of the line above")
    if offset and not _is_one_line(text, lead):
        effect = Text("构建文档时会报缩进错误", "the build reports an unexpected indent")
    message = Text(
        f"子列表前面缺少空行，{effect.zh}：请在子列表前后各空一行，并与上一项的文字对齐。",
        f"This nested list has no blank line above it, so {effect.en}: put one above and below it, "
        "and align it with its parent's text.",
    )
    return _first_line(document, first.start, message, Edit(lead.end, lead.end, "\n"), minor=offset > 0)


def _own_fault(document: Document, parent: Block | None, block: Block, stock: list[str]) -> Problem | None:
    text = document.text
    if text[block.start] == ".":
        return _directive(document, block)
    if isinstance(block, Paragraph):
        return _paragraph(document, parent, block, stock) if "\n" in block.passage.text else None
    if not isinstance(block, Heading):
        return None
    if parent:
        message = Text(
            "标题不能缩进，否则不会被识别：请把标题和它的下划线顶格写。",
            "An indented title is not read as one: start it and its underline in the first column.",
        )
        return _first_line(document, block.passage.start, message)
    if block.end - block.passage.end < 20:
        underline = text[block.passage.end : block.end].strip()
        if len(underline) < min(4, width(block.passage.text[:4])):
            message = Text(
                "下划线太短，这一行不会被识别为标题：请让下划线不短于标题。",
                "The underline is too short for this to be read as a title: make it at least as long.",
            )
            return _first_line(document, block.passage.start, message)
    return None


def _directive(document: Document, block: Block) -> Problem | None:
    text = document.text
    mistyped = _MISTYPED.match(text, block.start)
    if mistyped and (isinstance(block, Comment | Paragraph) or text[mistyped.end() : mistyped.end() + 1].strip()):
        right = f".. {mistyped[1].lower()}::"
        message = Text(
            f"「{excerpt(mistyped[0])}」不会被识别为指令：请写成「{right}」，两个点和两个冒号之后都要有空格或换行。",
            f'"{excerpt(mistyped[0])}" is not read as a directive: write "{right}", with a space after the dots, '
            "and a space or a new line after the colons.",
        )
        return Problem(block.start, mistyped.end(), message)
    body = None
    if isinstance(block, Code) and block.lines and block.language and _HEAD.match(text, block.start):
        body = block.lines[0][0] + len(block.lines[0][1]) - len(block.lines[0][1].lstrip())
    elif isinstance(block, Directive) and block.children and block.name.startswith("py:"):
        body = block.children[0].start
    if body and not _BLANK_LINE.search(text, block.start, body):
        message = Text(
            "指令和它的内容之间缺少空行，内容会被当成指令的参数：请在这一行前面空一行。",
            "With no blank line after the directive, this is taken for its argument: add one above this line.",
        )
        at = text.rfind("\n", 0, body)
        return _first_line(document, body, message, Edit(at, at, "\n"))
    if isinstance(block, Math) and (prose := _PROSE_IN_FORMULA.search(text, block.start, block.end)):
        message = Text(
            "这段文字缩进在「.. math::」之下，会被当成公式的一部分：请取消缩进，并在前面空一行。",
            'This prose is indented under ".. math::", so it becomes part of the formula: unindent it, '
            "after a blank line.",
        )
        return _first_line(document, prose.start(1), message)
    return None


def _paragraph(document: Document, parent: Block | None, block: Paragraph, stock: list[str]) -> Problem | None:
    text, passage = document.text, block.passage
    lead, _, rest = passage.text.partition("\n")
    numbered = _FIRST_OF_LIST.search(passage.text)
    if numbered and not any(phrase in lead for phrase in stock):
        start = passage.start + numbered.start(1)
        if _column(text, start) == _column(text, passage.start):
            message = Text(
                "编号列表前面缺少空行，各项会连成一段：请在它前面空一行。",
                "With no blank line above it, this numbered list runs on as one paragraph: add one.",
            )
            at = passage.start + numbered.start()
            return _first_line(document, start, message, Edit(at, at, "\n"))
    if isinstance(parent, Item) and text[parent.start] in _BULLETS and block is parent.children[0]:
        second = passage.end - len(rest.lstrip())
        # Joining the lines, which rst-no-hard-wrap asks for, mends the indent too.
        if _column(text, second) != _column(text, passage.start) and not any(wraps(passage, in_item=True)):
            return _first_line(document, second, _MISALIGNED, minor=True)
    return None
