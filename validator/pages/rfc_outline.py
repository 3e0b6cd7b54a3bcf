"""The chapters of an RFC and their parts, found by keyword, since accepted RFCs vary the template's wording."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import TypeVar

from validator.markup.blocks import Block, Code, Heading, Paragraph, passages_in, walk
from validator.markup.passage import Mask, Passage
from validator.patterns import regex


class Chapter(IntEnum):
    """Numbered as in the template; the glossary and the references are one appendix."""

    OVERVIEW = 1
    STATUS = 2
    SURVEY = 3
    COMPARISON = 4
    DESIGN = 5
    TESTS = 6
    SCHEDULE = 7
    IMPACT = 8
    APPENDIX = 9


class Part(StrEnum):
    BACKGROUND = "background"
    GOALS = "goals"
    MOTIVATION = "motivation"
    NAMING = "naming"
    OPERATOR = "operator"
    IMPLEMENTATION = "implementation"


# The first that matches wins: 业内方案调研 holds 方案, and 可行性分析 holds 分析.
_CHAPTERS = {
    Chapter.APPENDIX: "名词解释|附件|参考资料|参考文献|glossary|references",
    Chapter.SURVEY: "业[内界]|竞品|调研|survey",
    Chapter.STATUS: "现状|status",
    Chapter.COMPARISON: "对比|比较|comparison",
    Chapter.TESTS: "测试|验收|test",
    Chapter.SCHEDULE: "可行性|排期|schedule|feasibility",
    Chapter.IMPACT: "影响|impact",
    Chapter.OVERVIEW: "概述|概要|overview",
    Chapter.DESIGN: "设计思路|方案设计|设计方案|设计与实现|^设计|^实现方案|^design",
}
_PARTS = {
    Chapter.OVERVIEW: {Part.BACKGROUND: "背景", Part.GOALS: "目标", Part.MOTIVATION: "意义"},
    Chapter.DESIGN: {
        Part.NAMING: "命名|参数设计|接口设计|^api设计",
        Part.OPERATOR: "底层|(?:op|算子|kernel)设计|^c\\+\\+层实现",
        Part.IMPLEMENTATION: "实现方案|(?:api|接口|代码|python层?|layer)实现$|^实现思路|^具体实现",
    },
}
_NUMBER = regex(r"(?:第?(?P<chinese>[一二三四五六七八九十])[、.．，章]|[0-9.]+[、．]?)?")
_WORD = regex(r"[A-Za-z_]\w*", re.ASCII)
_UNSEEN = regex(f"[{Mask.HTML}]+")
_LONGEST_TITLE = 40
Key = TypeVar("Key")


@dataclass(frozen=True)
class Section:
    """A heading and the blocks under it."""

    heading: Passage
    blocks: Sequence[Block]

    @cached_property
    def passages(self) -> Sequence[Passage]:
        """All but headings, and comments that a reader does not see."""
        body = (block for block in self.blocks if not isinstance(block, Heading))
        return [passage for passage in passages_in(body) if _UNSEEN.sub("", passage.prose).strip()]

    @cached_property
    def code(self) -> Sequence[Code]:
        return [block for block in walk(self.blocks) if isinstance(block, Code) and block.lines]

    @cached_property
    def prose(self) -> str:
        """The passages in lower case, with their inline code and without escapes."""
        return "\n".join(passage.text for passage in self.passages).replace("\\", "").lower()

    @cached_property
    def text(self) -> str:
        """Subheadings, prose and code in lower case."""
        headings = (block.passage.text for block in self.blocks if isinstance(block, Heading))
        return "\n".join([*headings, self.prose, *(block.text for block in self.code)]).lower()

    @cached_property
    def words(self) -> frozenset[str]:
        """Every identifier of `text`."""
        return frozenset(_WORD.findall(self.text))

    @property
    def is_empty(self) -> bool:
        return all(isinstance(block, Heading) for block in self.blocks)


def read_chapters(blocks: Sequence[Block]) -> dict[Chapter, Section]:
    """In the order of the draft."""
    starts: dict[Chapter, tuple[int, Passage]] = {}
    top = 0
    for index, level, passage, title, numbered in _headings(blocks):
        chapter = chapter_named(title)
        if chapter is None or chapter in starts or title.endswith("文档"):
            continue
        if numbered or not top or level <= top:
            starts[chapter] = index, passage
            top = top or level
    return _cut(blocks, starts)


def chapter_named(title: str) -> Chapter | None:
    return next((chapter for chapter, keywords in _CHAPTERS.items() if re.search(keywords, title)), None)


def read_parts(chapters: Mapping[Chapter, Section]) -> dict[Part, Section]:
    parts: dict[Part, Section] = {}
    for chapter, keywords in _PARTS.items():
        blocks = chapters[chapter].blocks if chapter in chapters else ()
        starts: dict[Part, tuple[int, Passage]] = {}
        for index, _, passage, title, _ in _headings(blocks):
            part = next((part for part in keywords if re.search(keywords[part], title)), None)
            if part:
                starts.setdefault(part, (index, passage))
        parts |= _cut(blocks, starts)
    return parts


def subsections(section: Section, names: Mapping[str, Sequence[str]]) -> dict[str, Section]:
    """Cut a section at the first subheading that holds one of each name's lower-case spellings."""
    starts: dict[str, tuple[int, Passage]] = {}
    for index, _, passage, title, _ in _headings(section.blocks):
        named = [name for name, spellings in names.items() if any(spelling in title for spelling in spellings)]
        if named:
            starts.setdefault(named[0], (index, passage))
    return _cut(section.blocks, starts)


def _headings(blocks: Sequence[Block]) -> Iterator[tuple[int, int, Passage, str, bool]]:
    """Index, level, passage, bare title, and whether it has a chapter's Chinese number."""
    for index, block in enumerate(blocks):
        if isinstance(block, Heading):
            level = block.level
        elif isinstance(block, Paragraph) and block.passage.text.startswith("#"):
            # Without a space after its marks it is still a heading to its author.
            level = len(block.passage.text) - len(block.passage.text.lstrip("#"))
        else:
            continue
        line = block.passage.text[: 4 * _LONGEST_TITLE].partition("\n")[0]
        title = re.sub(r"[\s#*`]", "", line).lower()
        if len(title) <= _LONGEST_TITLE and (number := _NUMBER.match(title)):
            yield index, level, block.passage, title[number.end() :], bool(number["chinese"])


def _cut(blocks: Sequence[Block], starts: Mapping[Key, tuple[int, Passage]]) -> dict[Key, Section]:
    ends = [*(index for index, _ in starts.values()), len(blocks)][1:]
    return {
        key: Section(heading, blocks[index + 1 : end])
        for (key, (index, heading)), end in zip(starts.items(), ends, strict=False)
    }
