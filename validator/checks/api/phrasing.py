"""How an API page words things: its subject, and what it leaves unfinished."""

import re
from collections.abc import Iterator
from itertools import pairwise

from validator.checks.api.terms import any_of
from validator.checks.registry import Cue, Parameters, Problem, as_habit, check
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Block, Directive, Paragraph, Quote, passages_in
from validator.markup.passage import Passage, has_han
from validator.markup.rst import ADMONITIONS
from validator.pages.api import Entry, Topic
from validator.pages.parameter_item import ParameterItem
from validator.patterns import regex

_PART_OF_A_PHRASE = regex(r"[\w./'\"的-]", re.ASCII)
_ENGLISH_ITEM = regex(r"[A-Za-z][a-z]*(?:,? [a-z]+){2}")
_ONLY_FACTS = regex(r"(?:默认值?[为是：]|数据类型[为是：])[ -~、或：]{1,100}。?")
_NOT_BLANK = regex(r"\S")
_ENGLISH_SENTENCE = regex(r"(?:[A-Za-z][a-z]*,? ){6}")


def _is_empty_note(block: Block) -> bool:
    return isinstance(block, Directive) and block.name in ADMONITIONS and not block.children


def _description(entry: Entry) -> list[Passage]:
    blocks = entry.sections[0].blocks if entry.signature and entry.sections else []
    # What follows an empty note was meant to be in it.
    blocks = blocks[:1] + [one for before, one in pairwise(blocks) if not _is_empty_note(before)]
    inner = (one for block in blocks for one in (block.children if isinstance(block, Quote) else (block,)))
    return [block.passage for block in inner if isinstance(block, Paragraph)]


@check("api-no-op-wording")
def no_op_wording(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    operators = parameters["operator_words"]
    subject = any_of(tuple(parameters["pointers"]), (*operators, *parameters["api_words"]), tail="(?![A-Za-z_])")
    if not subject.search(document.text):
        return
    described = [_description(entry) for entry in document.api.entries]
    openings = {passages[0].start for passages in described if passages}
    descriptions = {passage.start for passages in described for passage in passages}
    main = _description(document.api.declarations[0])[:1] if document.api.declarations else []
    sections = (one for entry in document.api.entries for one in entry.sections if one.topic is not Topic.DESCRIPTION)
    below = {passage.start for section in sections for passage in passages_in(section.blocks)}
    problems = []
    for passage in document.passages:
        for found in subject.finditer(passage.prose):
            is_first = found.start() == (2 if passage.text.startswith("**") else 0)
            opens = passage.start in openings and is_first
            starts_sentence = is_first or passage.prose[found.start() - 1] in "。，\n"
            is_subject = starts_sentence and not passage.prose[found.end() : found.end() + 3].lstrip().startswith(
                ("的", "中")
            )
            is_operator = found[2].lower() in operators
            if passage.text.startswith(tuple(parameters["stock_openings"]), found.start()):
                continue
            if opens:
                message = Text(
                    f"描述直接从功能写起，不用「{found[0]}」作主语：如「计算……」。",
                    f'Start with what it does, as in "计算……", not with "{found[0]}" as the subject.',
                )
            elif is_operator and (found[2].isascii() or (is_subject and passage.start in descriptions)):
                message = Text(
                    f"文档介绍的是 API 而不是算子：请删去「{found[0]}」，或改用 API 的名字。",
                    f'The page is about an API, not an operator: drop "{found[0]}", or use the name of the API.',
                )
                if not is_subject or passage.start in below:
                    yield Cue(passage.start + found.start(), message, 0.3)
                    continue
            elif is_subject and found[2].isascii() and passage in main:
                message = Text(
                    f"描述不用「{found[0]}」作主语：请删去，直接写它做什么。",
                    f'A description does not take "{found[0]}" as its subject: drop it, and say what is done.',
                )
            else:
                continue
            is_grave = opens and found[2].isascii() and passage in main
            start = passage.start + found.start()
            problems.append(Problem(start, start + len(found[0]), message, minor=not is_grave))
    yield from as_habit("subject", problems)


@check("api-wording")
def wording(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    text, page = document.text, document.api
    if placeholders := tuple(word for word in parameters["placeholders"] if word in text):
        yield from _placeholders(document, placeholders)
    for entry in page.entries:
        for item in entry.items:
            if len(item.blocks) == 1 and item.bracket and (problem := _undescribed(text, entry, item)):
                yield problem
    for entry in page.declarations[:1]:
        passages = _description(entry)
        if passages and passages[0].text.isascii() and _ENGLISH_SENTENCE.match(passages[0].prose):
            message = Text("功能描述还是英文：请译成中文。", "The description is still in English: translate it.")
            yield Problem(passages[0].start, document.end_of_line(passages[0].start), message)
        elif len(entry.sections[0].blocks) == len(passages) == 1 and len(entry.items) > 1:
            is_short = len(passages[0].text) < parameters["shortest_description"]
            if is_short and has_han(passages[0].text):
                message = Text(
                    "功能描述只有几个字：没有背景知识的读者能看出它做什么、何时使用吗？",
                    "The description is only a few words: can a reader with no background tell what it does, and when?",
                )
                yield Cue(passages[0].start, message, 0.15)


def _undescribed(text: str, entry: Entry, item: ParameterItem) -> Problem | Cue | None:
    end = item.blocks[0].end
    said = text[item.description_start : end]
    if said.isascii() and _ENGLISH_ITEM.match(said):
        message = Text(
            f"{item.name} 的说明还是英文：请译成中文。", f"The text on {item.name} is still in English: translate it."
        )
        return Problem(item.start, item.end, message)
    # The last item of a draft may just be half typed.
    is_empty = len(said) < 2 and bool(_NOT_BLANK.search(text, end))
    if not is_empty and said.strip("`*。. ") != item.name and not _ONLY_FACTS.fullmatch(said):
        return None
    message = Text(
        f"这一项没有说明 {item.name} 是什么：请在这里写明它的含义和作用。",
        f"This item does not say what {item.name} is: give its meaning and its effect here.",
    )
    if not is_empty and item.name in entry.explained_above():
        return Cue(item.start, message, 0.3)
    return Problem(item.start, item.end, message, minor=not is_empty)


def _placeholders(document: Document, words: tuple[str, ...]) -> Iterator[Problem]:
    for passage in document.passages:
        for found in any_of(words).finditer(passage.prose):
            around = (
                passage.prose[max(found.start() - 1, 0) : found.start()] + passage.prose[found.end() : found.end() + 1]
            )
            if not _PART_OF_A_PHRASE.search(around):
                message = Text(
                    f"「{found[0]}」是没写完的占位文字：请补上内容，或删去。",
                    f'"{found[0]}" is a placeholder: write the text, or remove it.',
                )
                yield Problem(passage.start + found.start(), passage.start + found.end(), message)
