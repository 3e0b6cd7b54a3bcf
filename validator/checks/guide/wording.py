"""Developer guides."""

import re
from collections.abc import Iterator, Sequence

from validator.checks.registry import Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Block, Code, Heading, passages_in, walk
from validator.markup.passage import Mask, has_han

# No slash inside, which tells a comment from a glob such as `src/*/include/*/`.
_COMMENT = re.compile(r"/\\?\*((?:[^/*\n]|(?<=[\w ])/(?=[\w ])){1,300}?)\\?\*/")


@check("guide-no-comment-syntax-in-prose")
def comment_syntax_in_prose(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for passage in document.chinese_passages:
        for comment in _COMMENT.finditer(passage.text):
            if passage.prose[comment.start()] == "/" and has_han(comment[1]):
                gloss = excerpt(comment[1], 30)
                message = Text(
                    f"正文中的「/* … */」不像注释，容易被读成列举的一项：请把解释移到句尾，写成「（注：……{gloss}）」。",
                    'In prose, "/* … */" reads like one more item, not like a comment: move the gloss to the end of '
                    f'the sentence, as in "（注：……{gloss}）".',
                )
                yield Problem(passage.start + comment.start(), passage.start + comment.end(), message)


@check("guide-no-deprecated")
def deprecated(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for entry in parameters["deprecated"]:
        name = entry["name"]
        if name not in document.text:
            continue
        pattern = re.compile(rf"(?<![\w/]){re.escape(name)}(?!\w)", re.ASCII)
        message = Text(
            f"{name} 已废弃或正在退场（{entry['since']} 起），指南不应再介绍它："
            f"请删去相关内容，改用{entry['instead']['zh']}。",
            f"{name} is deprecated or being retired (since {entry['since']}), so a guide should not teach it: "
            f"remove the passage, and use {entry['instead']['en']}.",
        )
        for section in _sections(document.blocks):
            prose = " ".join(passage.text for passage in passages_in(section)).lower()
            at = min(_mentions(section, pattern), default=None)
            if at is not None and not any(phrase in prose for phrase in parameters["warning_phrases"]):
                yield Problem(at, at + len(name), message)


def _sections(blocks: Sequence[Block]) -> list[list[Block]]:
    sections: list[list[Block]] = [[]]
    for block in blocks:
        if isinstance(block, Heading):
            sections.append([])
        sections[-1].append(block)
    return sections


def _mentions(section: Sequence[Block], pattern: re.Pattern[str]) -> Iterator[int]:
    for passage in passages_in(section):
        for match in pattern.finditer(passage.text):
            if passage.prose[match.start()] != Mask.LINK:
                yield passage.start + match.start()
    for block in walk(section):
        if isinstance(block, Code):
            yield from (start + match.start() for start, line in block.lines for match in pattern.finditer(line))
