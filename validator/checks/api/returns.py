"""What a page says about the value returned."""

import re
from collections.abc import Iterator

from validator.checks.registry import Parameters, Problem, as_habit, check
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Item, Quote, passages_in
from validator.pages.api import Entry, Section, Topic
from validator.pages.parameter_item import read_item
from validator.patterns import regex

_REPEATED = regex(r"返回(?!值?(?:的|类型|结果))")
_CLASS_NAME = regex(r"[A-Z][A-Za-z]|paddle[._]|^[ -~]*[A-Za-z]", re.ASCII)
_ONLY_A_TYPE = regex(r"[`*]*(?:Tensor|Variable|list|tuple|dict|int|float|bool|str)[`* ]*[。.]?")
_TUPLE = regex(r"(?i:tuple|list|dict)|元组|列表|字典")


@check("api-returns")
def returns(document: Document, parameters: Parameters) -> Iterator[Problem]:
    page = document.api
    if page.is_tensor_page:
        return
    repeated = []
    for entry in page.entries:
        has_type_section = False
        for section in entry.sections:
            if section.topic is Topic.OTHER and "返回类型" in section.title and page.declarations:
                has_type_section = True
                message = Text(
                    "不单列「返回类型」：请把类型写在「返回」的开头，如「Tensor，……」。",
                    'There is no separate 返回类型: start 返回 with the type, as in "Tensor，……".',
                )
                yield Problem(section.title_start, section.title_start + len(section.title), message)
        for section in entry.sections:
            if section.topic is not Topic.RETURNS or not (said := list(passages_in(section.body))):
                continue
            if _REPEATED.match(said[0].text):
                message = Text(
                    "标题已经是「返回」，正文不再以「返回」开头：请先写类型，再写含义。",
                    "The title already says 返回, so the text does not: start with the type, then the meaning.",
                )
                repeated.append(Problem(said[0].start, said[0].start + 2, message, minor=not entry.directive))
            elif not has_type_section and (lack := _lack(entry, section, [one.text for one in said], parameters)):
                yield Problem(said[0].start, document.end_of_line(said[0].start), lack, minor=True)
    yield from as_habit("repeated", repeated)


def _lack(entry: Entry, section: Section, said: list[str], parameters: Parameters) -> Text | None:
    if len(said) == 1 and len(said[0]) < 20 and _ONLY_A_TYPE.fullmatch(said[0]):
        return Text(
            "这里只写了类型：请接着说明返回值的含义，如「Tensor，……」。",
            'This gives only the type: go on to say what the value means, as in "Tensor，……".',
        )
    whole = "\n".join(said)
    if not _CLASS_NAME.search(whole):
        lowered = whole.lower().replace("数据类型", "")
        if not any(word in lowered for word in parameters["type_words"]):
            return Text(
                "没有写返回值的类型：请先写类型，再写含义，如「Tensor，……」。",
                'The type of the value is not given: write the type first, then the meaning, as in "Tensor，……".',
            )
    if len(said) > 1 and entry.directive and entry.directive.name == "py:function" and not _TUPLE.search(whole):
        blocks = section.body[0].children if isinstance(section.body[0], Quote) else section.body
        values = [read_item(block) if isinstance(block, Item) else None for block in blocks]
        if len(values) > 1 and all(value and value.bracket for value in values):
            return Text(
                "返回多个值时，返回的是一个 tuple：请先写明「tuple，……」，再逐个说明。",
                'Several values come back as a tuple: say "tuple，……" first, then describe each.',
            )
    return None
