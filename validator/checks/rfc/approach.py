"""How the RFC means to build the API."""

import re
from collections.abc import Iterator, Sequence

from validator.checks.registry import Cue, Parameters, Problem, check
from validator.checks.rfc.reading import (
    Sentence,
    at,
    chinese_length,
    clauses,
    new_operator,
    no_operator,
    says,
    sentences,
    words,
)
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Item, Math
from validator.markup.passage import Mask
from validator.pages.rfc import RfcPage, key
from validator.pages.rfc_outline import Chapter, Part, Section
from validator.patterns import regex

_LOOP = regex(r"\s+for \w+ in range\(([^)]*)")
_NAME = regex(r"[A-Za-z_][\w./]*", re.ASCII)
_FORMULA = regex(r"\$++[^$]*+\$*")
_FILE = regex(r"\.(?:py|cc|cu|h|yaml)\b|/\w+/", re.ASCII)


@check("rfc-compose-first")
def compose_first(document: Document, parameters: Parameters) -> Iterator[Cue]:
    rfc = document.rfc
    if not rfc.has_whole_design:
        return
    argument = rfc.prose(Chapter.STATUS, Chapter.COMPARISON, Chapter.DESIGN)
    design = rfc.prose(Part.OPERATOR, Part.IMPLEMENTATION)
    if rfc.written_on is None or rfc.written_on.year >= parameters["retired_since"]:
        yield from _retired_libraries(rfc, parameters["retired_libraries"])
    if added := new_operator(rfc):
        if not says(argument, parameters["reason_phrases"]):
            question = Text(
                "这里要新增算子：用现有 API 或 kernel 组合不行吗？不行的话，请写明是做不到，还是慢得多。",
                "This adds an operator. If existing APIs or kernels cannot do it, or only far more slowly, say so.",
            )
            yield Cue(added.start, question, 0.4)
    elif not says(design, parameters["cost_phrases"]):
        code = [block for part in rfc.sections(Part.IMPLEMENTATION) for block in part.code]
        for start, line in (line for block in code for line in block.lines):
            if (loop := _LOOP.match(line)) and says(loop[1], parameters["data_axes"]):
                question = Text(
                    "这个 Python 循环会让 kernel 的启动次数随输入增长吗？会的话，请改成向量化的写法，或新增算子。",
                    "Does this Python loop launch more kernels as the input grows? If so, vectorise it, or add an "
                    "operator.",
                )
                yield Cue(start, question, 0.5)


def _retired_libraries(rfc: RfcPage, libraries: Sequence[str]) -> Iterator[Cue]:
    for sentence in sentences(rfc.passages(Part.OPERATOR, Part.IMPLEMENTATION)):
        named = words(sentence.text.lower()).intersection(libraries)
        if named and "不" not in sentence.text:
            name = min(named).capitalize()
            question = Text(
                f"飞桨准备移除对 {name} 的依赖，评审不再接受用它写的新 kernel：能否改用现有的 kernel？",
                f"Paddle means to drop {name}, and reviewers refuse new kernels that use it. Can existing ones serve?",
            )
            yield Cue(sentence.start, question, 0.5)


@check("rfc-implementation-concrete")
def implementation_concrete(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    rfc = document.rfc
    parts = rfc.sections(Part.OPERATOR, Part.IMPLEMENTATION)
    if not rfc.has_whole_design or Part.IMPLEMENTATION not in rfc.parts:
        return
    code = [block for part in parts for block in part.code]
    if code:
        ours = any("paddle" in block.text or "phi::" in block.text for block in code)
        if not ours and no_operator(rfc) and all(says(block.text, parameters["foreign_code"]) for block in code):
            message = Text(
                "这段是其他框架的内部代码，不是飞桨的方案：请写出用飞桨的哪些 API、按什么步骤实现。",
                "This is another framework's internal code, not a plan for Paddle: say which of Paddle's APIs are "
                "used, and in which steps.",
            )
            yield Problem(code[0].start, document.end_of_line(code[0].start), message)
    elif not any(len(block.lines) > 12 for part in rfc.sections(Part.NAMING) for block in part.code):
        yield from _without_code(rfc, parts, parameters)


def _without_code(rfc: RfcPage, parts: Sequence[Section], parameters: Parameters) -> Iterator[Problem | Cue]:
    passages = [passage for part in parts for passage in part.passages]
    said = list(clauses(passages))
    deferring = [one for one in said if says(one.text, parameters["deferring_phrases"])]
    # The plan is what remains without the models to follow, the files to edit and the chores.
    skipped = [*parameters["deferring_phrases"], *parameters["chore_phrases"]]
    plan = [one for one in said if not says(one.text, skipped)]
    blocks = _building_blocks(rfc, plan, parameters)
    steps = sum(isinstance(block, Item) for part in parts for block in part.blocks)
    composed = no_operator(rfc)
    has_formula = any(Mask.MATH in passage.prose for passage in passages) or any(
        isinstance(block, Math) for part in parts for block in part.blocks
    )
    length = sum(chinese_length(one.text) for one in plan)
    if not blocks and not has_formula and length < parameters["brief"]:
        message = Text(
            "实现方案没有说用飞桨的哪些 API 或 kernel、怎样算出结果：请给出步骤或伪代码，写到别人能照着开发的程度。",
            "The plan does not say which APIs or kernels of Paddle compute the result, and how: give steps or "
            "pseudocode that someone else could build from.",
        )
        yield at(rfc.parts[Part.IMPLEMENTATION].heading, message)
    elif composed and "组合" in composed.text and len(blocks) < 2 and steps >= 3:
        message = Text(
            "这里说用现有 API 组合实现，各步骤却几乎没有写用哪个 API：请逐个写出，或给一段伪代码。",
            "This says that existing APIs are composed, but the steps hardly name any: name each, or sketch the code.",
        )
        yield at(composed, message, minor=True)
    elif deferring and len(deferring) * 4 >= len(said):
        question = Text(
            "方案多处只说参照别的实现：不看那份实现，别人能照着这一节开发吗？",
            "The plan leans on another implementation. Could someone build from it without reading that one?",
        )
        yield Cue(deferring[0].start, question, 0.5)


def _building_blocks(rfc: RfcPage, plan: Sequence[Sentence], parameters: Parameters) -> set[str]:
    """The names in the plan that are neither the API's own, nor files, nor everyday words."""
    ignored = {*parameters["general_words"], *rfc.subjects, *rfc.announced, *map(key, rfc.parameter_names)}
    names = (name for one in plan for name in _NAME.findall(_FORMULA.sub(" ", one.text).replace("\\", "")))
    return {key(name) for name in names if len(key(name)) > 2 and not _FILE.search(name)} - ignored
