"""Spacing and full stops in Chinese prose."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from validator.checks.prose.quoting import around
from validator.checks.registry import Edit, Parameters, Problem, check
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Block, Item, Paragraph, Quote, walk
from validator.markup.passage import HAN, Mask, Passage, has_han
from validator.pages.api import Topic
from validator.pages.parameter_item import ParameterItem
from validator.patterns import regex

_JOINT = f"(?<=[{HAN}])(?=[A-Za-z0-9])|(?<=[A-Za-z0-9])(?=[{HAN}])"
# A letter or digit that touches a letter of another script. Most pages have none, and this is quick to rule out.
_MAY_JOIN = regex(r"[A-Za-z0-9](?:(?=[^\W\x00-\xff])|(?<=[^\W\x00-\xff].))")
# Where a space would change a name: a path or a file's name.
_VERBATIM = regex(
    r"(?<![\w./\\~-])(?:\.{0,2}/|~/|[A-Z]:\\)[\w./\\-]++"
    r"|(?<![\w-])[\w-]++\.(?:md|rst|txt|pdf|png|jpg|docx?|xlsx?|zip)\b"
)
_ENDED = regex(r"[。！？：:…!?.][)）”’\"」』】]*$")
_HAN = regex(f"[{HAN}]")
# Shorter text is a label or a bare type, such as 无 or 多维 Tensor.
_SHORTEST_SENTENCE = 4


@check("zh-latin-spacing")
def latin_spacing(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for passage in document.chinese_passages if _MAY_JOIN.search(document.chinese_prose) else ():
        if not _MAY_JOIN.search(passage.prose):
            continue
        prose = _VERBATIM.sub(lambda name: Mask.CODE * len(name[0]), passage.prose)
        for joint in re.finditer(_JOINT, prose):
            at = joint.start()
            left, right = _word(prose[max(at - 20, 0) : at][::-1])[::-1], _word(prose[at : at + 20])
            message = Text(
                f"中文与英文、数字之间要有一个空格：请在「{left}」和「{right}」之间加上。",
                f'Chinese stands apart from Latin letters and digits: put a space between "{left}" and "{right}".',
            )
            at += passage.start
            yield Problem(at - 1, at + 1, message, (Edit(at, at, " "),), safe=not passage.rigid)


def _word(text: str) -> str:
    word = re.match(f"[{HAN}]|[A-Za-z0-9_]+(?:\\.[A-Za-z0-9_]+)*", text)
    return word[0] if word else ""


@check("zh-sentence-period")
def sentence_period(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for entry in document.api.entries:
        for section in entry.sections_on(Topic.DESCRIPTION, Topic.RETURNS):
            # Reviewers let it pass in the one-line texts of members and of return values.
            minor = section.topic is Topic.RETURNS or not entry.directive
            for paragraph in _closing_paragraphs(section.blocks):
                if (
                    paragraph is not section.opener
                    and not paragraph.passage.text.endswith("。")
                    and _is_sentence(paragraph.passage)
                ):
                    yield from _unended(paragraph.passage, minor)
        for item in entry.items:
            if passage := _last_passage(item):
                yield from _unended(passage)
    for overload in document.overloads:
        for row in overload.rows:
            if row.remark.is_chinese:
                yield from _unended(row.remark)
        if overload.summary and not overload.rows and _is_sentence(overload.summary[-1].passage):
            yield from _unended(overload.summary[-1].passage)


def _last_passage(item: ParameterItem) -> Passage | None:
    """An item that goes on into a list or a formula has no single end."""
    blocks = [block for block in walk(item.blocks) if not isinstance(block, Quote)]
    last = blocks[-1]
    if not isinstance(last, Paragraph) or not all(isinstance(block, Paragraph) for block in blocks):
        return None
    return last.passage if has_han(last.passage.prose[max(item.description_start - last.start, 0) :]) else None


def _closing_paragraphs(blocks: Sequence[Block]) -> Iterator[Paragraph]:
    """The paragraphs that lead into nothing else, and are more than a label for the next one."""
    if len(blocks) == 1 and isinstance(blocks[0], Quote | Item):
        yield from _closing_paragraphs(blocks[0].children)
    for block, following in zip_longest(blocks, blocks[1:]):
        if not isinstance(block, Paragraph):
            continue
        prose = block.passage.prose
        stands_alone = (block is blocks[0] or "，" in prose or "。" in prose) and not prose.endswith(("，", "；"))
        if following is None or (isinstance(following, Paragraph) and stands_alone):
            yield block


def _is_sentence(passage: Passage) -> bool:
    prose = passage.prose
    is_bold_line = prose.startswith(Mask.DELIMITER) and prose.endswith(Mask.DELIMITER)
    tail = _HAN.split(prose[-200:])[-1]
    ends_in_formula = "=" in tail or ("\n" in tail and tail.endswith(Mask.MATH))
    return len(_HAN.findall(prose)) >= _SHORTEST_SENTENCE and not is_bold_line and not ends_in_formula


def _unended(passage: Passage, minor: bool = False) -> Iterator[Problem]:
    if passage.text.endswith("。"):
        return
    visible = passage.prose.rstrip(f" \n{Mask.DELIMITER}{Mask.HTML}")
    last = passage.spans[-1] if passage.spans and passage.spans[-1].end >= passage.start + len(visible) else None
    if _ENDED.search(visible[-8:]) or passage.text.endswith("::"):
        return
    if last and (last.text.startswith(("COPY-FROM", "http")) or last.text.rstrip().endswith(("。", "."))):
        return
    tail = around(passage.text, max(len(passage.text) - 6, 0), len(passage.text))
    wrong = visible[-1] if visible[-1] in "，；、,;" else ""
    # An ASCII mark, and a stray one after the full stop, have their own findings.
    if wrong in (",", ";") or (wrong and visible[:-1].endswith("。")):
        return
    if wrong:
        end = passage.start + len(visible)
        edit = Edit(end - 1, end, "。")
        message = Text(
            f"「{tail}」以「{wrong}」结尾，请改为句号「。」。", f'"{tail}" ends in "{wrong}"; end it with "。".'
        )
    else:
        end = passage.end
        edit = Edit(end, end, "。")
        message = Text(f"「{tail}」之后缺少句号，请补上「。」。", f'The full stop is missing after "{tail}"; add "。".')
    yield Problem(end - 1, end, message, (edit,), safe=not (passage.rigid or wrong), minor=minor)
