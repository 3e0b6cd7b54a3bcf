"""A line scanner for reStructuredText, because docutils is slow and reports no columns.

It reads well-formed text as docutils does. Where a blank line is missing before a list, a directive or a title,
it reads what the author meant.
"""

import re
from collections.abc import Sequence

from validator.markup.blocks import (
    MAX_DEPTH,
    Block,
    Code,
    Comment,
    Directive,
    Heading,
    Item,
    Label,
    Math,
    Paragraph,
    Quote,
    Table,
)
from validator.markup.passage import Passage, read_passage, width
from validator.markup.rst_inline import scan
from validator.markup.rst_lines import Line, code_lines, end_of_chunk, end_of_indented, split_lines
from validator.markup.rst_tables import csv_rows, framed_table
from validator.patterns import regex

_ADORNMENT = regex(r"([!-/:-@\[-`{-~])\1+")
_BULLET = regex(r"[-*+•](?=\s|$)")
_FIELD = regex(r":[^\s:`][^:`]*:(?=\s|$)")
_ITEM = regex(rf"{_BULLET.pattern}|(?:(?:[0-9]+|[#a-zA-Z])[.)]|\((?:[0-9]+|[#a-zA-Z])\)|\|)(?=\s)|{_FIELD.pattern}")
_DIRECTIVE = regex(r"\.\. +(?:\|[^|]+\| +)?(\w[\w:+.-]{0,80}?) ?::")
_LABEL = regex(r"\.\. +_`?([^:`]+)`?:$")
_FENCE = regex(r"``` ?([\w+-]*)")
_FOOTNOTE = regex(r"\.\. +\[[^\]\s]+\](?=\s|$)")

_CODE = frozenset({"code", "code-block", "sourcecode", "doctest", "testcode", "testoutput", "parsed-literal"})
ADMONITIONS = frozenset(
    {"attention", "caution", "danger", "error", "hint", "important", "note", "seealso", "tip", "warning"}
)
_PROSE_AFTER_ARGUMENT = frozenset(
    {"admonition", "container", "deprecated", "figure", "list-table", "only", "sidebar", "table", "topic"}
    | {"versionadded", "versionchanged"}
)

Lines = Sequence[Line]


def parse(source: str) -> list[Block]:
    return _Reader(source).blocks(split_lines(source), 0)


class _Reader:
    def __init__(self, source: str) -> None:
        self.source = source
        self.title_styles: list[tuple[str, bool]] = []

    def blocks(self, lines: Lines, depth: int) -> list[Block]:
        margin = min((line.indent for line in lines if line.text), default=0)
        blocks: list[Block] = []
        index = 0
        while index < len(lines):
            line = lines[index]
            if not line.text:
                index += 1
                continue
            block: Block | None
            if depth >= MAX_DEPTH:
                block, index = self._paragraph(lines, index)
            elif blocks and self._announces_literal(blocks[-1]) and line.indent > margin:
                end = end_of_indented(lines, index, margin)
                block, index = Code(line.start, lines[end - 1].end, "", code_lines(lines[index:end])), end
            elif line.indent > margin:
                end = end_of_indented(lines, index, margin)
                children = self.blocks(lines[index:end], depth + 1)
                block, index = Quote(line.start, lines[end - 1].end, children=children) if children else None, end
            else:
                block, index = self._block(lines, index, depth)
            if block:
                blocks.append(block)
        return blocks

    @staticmethod
    def _announces_literal(block: Block) -> bool:
        return isinstance(block, Paragraph) and block.passage.text.endswith("::")

    def _block(self, lines: Lines, index: int, depth: int) -> tuple[Block | None, int]:
        line = lines[index]
        if line.text == ".." or line.text.startswith((".. ", "..\t")):
            return self._explicit(lines, index, depth)
        if line.text.startswith(">>>") and not _ADORNMENT.fullmatch(line.text):
            end = end_of_chunk(lines, index)
            return Code(line.start, lines[end - 1].end, "pycon", code_lines(lines[index:end])), end
        if line.text[0] == "`" and (fence := _fence(lines, index)):
            return fence
        if line.text[0] in "+=" and (table := framed_table(lines, index)):
            return table
        if len(line.text) > 3 and _ADORNMENT.fullmatch(line.text):
            if index + 2 < len(lines) and lines[index + 1].text and lines[index + 2].text == line.text:
                return self._heading(lines[index + 1], lines[index + 2], overline=line), index + 3
            return None, index + 1
        if _is_title(lines, index):
            return self._heading(line, lines[index + 1]), index + 2
        if marker := _ITEM.match(line.text):
            return self._item(lines, index, marker.end(), depth)
        return self._paragraph(lines, index)

    def _heading(self, title: Line, underline: Line, overline: Line | None = None) -> Heading:
        style = (underline.text[0], overline is not None)
        if style not in self.title_styles:
            self.title_styles.append(style)
        passage = self._passage(title.start, title.end, rigid=True)
        return Heading((overline or title).start, underline.end, self.title_styles.index(style) + 1, passage)

    def _paragraph(self, lines: Lines, index: int) -> tuple[Block, int]:
        first, end = lines[index], index + 1
        while end < len(lines):
            line = lines[end]
            if not line.text or line.indent != first.indent:
                break
            if line.text[0] == "`" and _fence(lines, end):
                break
            if _BULLET.match(line.text) or _DIRECTIVE.match(line.text) or _is_title(lines, end):
                break
            end += 1
        last = lines[end - 1]
        return Paragraph(first.start, last.end, self._passage(first.start, last.end)), end

    def _item(self, lines: Lines, index: int, marker_length: int, depth: int) -> tuple[Block, int]:
        line = lines[index]
        end = end_of_indented(lines, index + 1, line.indent)
        children = self.blocks(_hanging(line.after(marker_length), lines[index + 1 : end]), depth + 1)
        return Item(line.start, lines[end - 1].end, children=children), end

    def _explicit(self, lines: Lines, index: int, depth: int) -> tuple[Block, int]:
        line = lines[index]
        if label := _LABEL.match(line.text):
            return Label(line.start, line.end, label[1], line.start + label.start(1)), index + 1
        if footnote := _FOOTNOTE.match(line.text):
            return self._item(lines, index, footnote.end(), depth)
        if directive := _DIRECTIVE.match(line.text):
            return self._directive(lines, index, directive, depth)
        empty = line.text == ".." and end_of_chunk(lines[index : index + 2], 1) == 1
        end = index + 1 if empty else end_of_indented(lines, index + 1, line.indent)
        return Comment(line.start, lines[end - 1].end), end

    def _directive(self, lines: Lines, index: int, match: re.Match[str], depth: int) -> tuple[Block, int]:
        line, name = lines[index], match[1].lower()
        argument = line.after(match.end())
        body_at = _end_of_signature(lines, index) if name.startswith("py:") else index + 1
        argument_text = self.source[argument.start : lines[body_at - 1].end]
        end = end_of_indented(lines, body_at, line.indent)
        start, stop = line.start, lines[end - 1].end
        body = _without_options(lines[body_at:end])
        if name in _CODE:
            return Code(start, stop, argument.text.lower(), code_lines(body)), end
        if name == "math":
            return Math(start, stop), end
        if name == "csv-table":
            return Table(start, stop, csv_rows(self.source, body[0].start, stop) if body else []), end
        children: list[Block] = []
        if name in ADMONITIONS:
            children = self.blocks(_hanging(argument, body, align=True), depth + 1)
        elif name in _PROSE_AFTER_ARGUMENT or name.startswith("py:"):
            children = self.blocks(body, depth + 1)
        return Directive(start, stop, name, argument_text, argument.start, children=children), end

    def _passage(self, start: int, end: int, rigid: bool = False) -> Passage:
        return read_passage(self.source[start:end], start, scan, rigid)


def _fence(lines: Lines, index: int) -> tuple[Code, int] | None:
    """Markdown's fenced code, which reST lacks. Read as prose, each of its lines would seem a fault of its own."""
    if not (opening := _FENCE.fullmatch(lines[index].text)):
        return None
    last = next((at for at in range(index + 1, len(lines)) if lines[at].text.startswith("```")), None)
    if last is None or lines[last].text != "```":
        return None
    body = code_lines(lines[index + 1 : last])
    return Code(lines[index].start, lines[last].end, opening[1].lower(), body, is_fenced=True), last + 1


def _is_title(lines: Lines, index: int) -> bool:
    if index + 1 == len(lines):
        return False
    title, underline = lines[index], lines[index + 1]
    if (
        not underline.text
        or underline.indent != title.indent
        or not _ADORNMENT.fullmatch(underline.text)
        or underline.text == "..."
    ):
        return False
    return len(underline.text) > 2 or (underline.text not in ("::", "..", "$$") and width(title.text) <= 2)


def _hanging(first: Line, rest: Lines, align: bool = False) -> list[Line]:
    """The text after a marker and the lines under it, with the first no deeper than the others."""
    margin = min((line.indent for line in rest if line.text), default=first.indent)
    return [Line(first.start, margin if align else min(first.indent, margin), first.text), *rest]


def _without_options(body: Lines) -> Lines:
    if body and _FIELD.match(body[0].text):
        at = 1
        while at < len(body) and body[at].text and (_FIELD.match(body[at].text) or body[at].indent > body[0].indent):
            at += 1
        return body[at:]
    return body


def _end_of_signature(lines: Lines, index: int) -> int:
    """A declaration goes on, whatever its indent, while one of its brackets is open."""
    depth = 0
    for at in range(index, len(lines)):
        text = lines[at].text
        if not text or (at > index and text.startswith(".. ")):
            break
        depth += text.count("(") + text.count("（") - text.count(")") - text.count("）")
        if depth <= 0:
            return at + 1
    return index + 1
