"""Markdown: markdown-it finds the blocks, and this module gives them exact positions."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from validator.markup.blocks import (
    MAX_DEPTH,
    Block,
    Code,
    FrontMatter,
    Heading,
    Html,
    Item,
    Math,
    Paragraph,
    Quote,
    Table,
)
from validator.markup.markdown_inline import scan, scan_html
from validator.markup.passage import Mask, Passage, read_passage
from validator.patterns import regex

_FRONT_MATTER = regex(r"(---|\+\+\+)[ \t]*\n(?=[\w#-]).*?\n(?:\1|\.\.\.)[ \t]*(?=\n|\Z)", re.DOTALL)
_CELL = regex(r"(?:\\.|[^|\\]|\\$)*+")
# Quote marks and list markers, then the opening bar; a lone dash before a bar is an empty cell, not a marker.
_ROW_START = regex(r"^[>\s]*+(?:(?:[-+*]|[0-9]+[.)])\s[>\s]*+)*+\|(?=.*\|$)|^[>\s]*+\|?")
_SEPARATOR_ROW = regex(r"[\s|:]*+-[\s|:-]*+")
_HTML_BOUNDARY = regex(r"</?(?:t[dhr]|table|li|p|div|br|h[1-6]|d[td]|summary|caption)\b[^<>]*>", re.IGNORECASE)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH}).disable(["normalize", "inline", "text_join"])
    parser.block.ruler.before("code", "rows", _table_block, {"alt": ["paragraph", "reference"]})
    parser.block.ruler.before("fence", "math", _math_block, {"alt": ["paragraph", "blockquote", "list"]})
    return parser


def _table_block(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    """Only a table's extent. markdown-it's own rule spends a third of the parse on cells that have no positions."""
    if first + 2 > limit or state.sCount[first + 1] < state.blkIndent:
        return False
    source, second = state.src, state.bMarks[first + 1] + state.tShift[first + 1]
    if not _SEPARATOR_ROW.fullmatch(source, second, state.eMarks[first + 1]) or source.startswith("- ", second):
        return False
    has_bars = all("|" in source[state.bMarks[line] : state.eMarks[line]] for line in (first, first + 1))
    if not has_bars or state.is_code_block(first) or state.is_code_block(first + 1):
        return False
    if not silent:
        enders = state.md.block.ruler.getRules("blockquote")
        last = first + 2
        while last < limit and not state.isEmpty(last) and state.sCount[last] >= state.blkIndent:
            is_row = source.startswith("|", state.bMarks[last] + state.tShift[last])
            if state.is_code_block(last) or (not is_row and any(ends(state, last, limit, True) for ends in enders)):
                break
            last += 1
        state.line = last
        state.push("table", "", 0).map = [first, last]
    return True


def _math_block(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    """Display math whose `$$` opens on one line and closes on a later one."""
    opening = state.bMarks[first] + state.tShift[first]
    if not state.src.startswith("$$", opening) or state.is_code_block(first):
        return False
    closing = state.src.find("$$", opening + 2, state.eMarks[limit - 1])
    if closing < state.eMarks[first]:
        return False
    if not silent:
        state.line = next(line for line in range(first, limit) if state.eMarks[line] > closing) + 1
        state.push("math", "", 0).map = [first, state.line]
    return True


def parse(source: str) -> list[Block]:
    front_matter = _FRONT_MATTER.match(source)
    if not front_matter:
        return _Reader(source).blocks(iter(_parser().parse(source)))
    body = "\n" * front_matter[0].count("\n") + source[front_matter.end() :]
    return [FrontMatter(0, front_matter.end()), *_Reader(source).blocks(iter(_parser().parse(body)))]


class _Reader:
    def __init__(self, source: str) -> None:
        self.source = source
        self.lines = source.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def blocks(self, tokens: Iterator[Token]) -> list[Block]:
        """The blocks up to the token that closes the enclosing one."""
        blocks: list[Block] = []
        for token in tokens:
            if token.nesting < 0:
                break
            if token.type.endswith("list_open"):
                blocks += self.blocks(tokens)
            elif block := self._block(token, tokens):
                blocks.append(block)
        return blocks

    def _block(self, token: Token, tokens: Iterator[Token]) -> Block | None:
        first, last = token.map or (0, 1)
        start, end = self.starts[first], min(self.starts[last] - 1, len(self.source))
        match token.type:
            case "list_item_open":
                return Item(start, end, children=self.blocks(tokens))
            case "blockquote_open":
                return Quote(start, end, children=self.blocks(tokens))
            case "heading_open" | "paragraph_open":
                content, _closing = next(tokens).content, next(tokens)
                if token.type == "heading_open":
                    return Heading(start, end, int(token.tag[1]), self._passage(content, first, rigid=True))
                if "\n" in content and all(line.lstrip().startswith("|") for line in content.split("\n")):
                    # Rows without a header or a separator are still a table to their author.
                    return self._table(first, last, start, end)
                passage = self._passage(content, first)
                return Paragraph(passage.start, passage.end, passage)
            case "table":
                return self._table(first, last, start, end)
            case "fence":
                language = next(iter(token.info.lower().split()), "")
                return Code(start, end, language, self._located(token.content, first + 1), is_fenced=True)
            case "code_block":
                return Code(start, end, "", self._located(token.content, first))
            case "math":
                return Math(start, end)
            case "html_block":
                return Html(start, end, list(self._html_passages(start, end)))
        return None

    def _located(self, content: str, first: int) -> list[tuple[int, str]]:
        """Each line of a block's content with its offset. Containers only ever take text off a line's start."""
        located = []
        for number, text in enumerate(content.removesuffix("\n").split("\n") if content else (), first):
            core = text.strip()
            margin = len(text) - len(text.lstrip())
            column = self.lines[number].rfind(core) - margin if core else 0
            located.append((self.starts[number] + column, text))
        return located

    def _passage(self, content: str, first: int, rigid: bool = False) -> Passage:
        if "\n" not in content and (column := self.lines[first].rfind(content)) >= 0:
            return read_passage(content, self.starts[first] + column, scan, rigid)
        located = self._located(content, first) or [(self.starts[first], "")]
        start, text = located[0]
        # Quote marks between the lines become spaces, which keeps every offset.
        pieces, end = [text], start + len(text)
        for offset, line in located[1:]:
            core = line.strip()
            if core:
                offset += len(line) - len(line.lstrip())
                pieces += [self.source[end:offset].replace(">", " "), core]
                end = offset + len(core)
        joined = "".join(pieces)
        return read_passage(joined.rstrip(), start, scan, rigid)

    def _table(self, first: int, last: int, start: int, end: int) -> Table:
        rows = [
            list(self._cells(number))
            for number in range(first, last)
            if not (number == first + 1 and _SEPARATOR_ROW.fullmatch(self.lines[number].lstrip("> ")))
        ]
        return Table(start, end, rows)

    def _cells(self, number: int) -> Iterator[Passage]:
        line = self.lines[number].rstrip()
        at = len(line) - len(_ROW_START.sub("", line, count=1))
        while at < len(line) and (cell := _CELL.match(line, at)):
            text = cell[0].lstrip()
            yield read_passage(text.rstrip(), self.starts[number] + cell.end() - len(text), scan)
            at = cell.end() + 1

    def _html_passages(self, start: int, end: int) -> Iterator[Passage]:
        whole = read_passage(self.source[start:end], start, scan_html)
        cuts = [0]
        for span in whole.spans_of(Mask.HTML):
            if _HTML_BOUNDARY.fullmatch(self.source, span.start, span.end):
                cuts += [span.start - start, span.end - start]
        cuts.append(end - start)
        for first, last in zip(cuts[::2], cuts[1::2], strict=True):
            text = whole.text[first:last].lstrip()
            if text:
                yield read_passage(text.rstrip(), start + last - len(text), scan)
