"""How the RFC means to build the API."""

import re
from collections.abc import Iterator, Sequence

from validator.checks.registry import Cue, Parameters, Problem, check
from validator.checks.rfc.reading import at, new_operator, no_operator, says, sentences, words
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Code, Item, Math
from validator.markup.passage import Mask
from validator.pages.rfc import RfcPage, key, mentions
from validator.pages.rfc_outline import Chapter, Part, Section

_LOOP = re.compile(r"( *)for \w+ in range\((\w+)")
_DEFERS = re.compile(
    r"(?:参考|参照|仿照|模仿|对齐)[^，。]{0,6}(?:torch|tensorflow|numpy)|torch[^，。]{0,6}(?:对齐|一致)"
)
_FILE = re.compile(r"[\w/.\\]{0,120}?(?:\.(?:py|cc|cu|h|yaml)\b|/\w+/)", re.ASCII)
_IMITATES = re.compile("仿照|模仿|参照|参考")


@check("rfc-compose-first")
def compose_first(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    rfc = document.rfc
    if not rfc.has_whole_design:
        return
    argument = rfc.prose(Chapter.STATUS, Chapter.COMPARISON, Chapter.DESIGN)
    design = rfc.prose(Part.OPERATOR, Part.IMPLEMENTATION)
    if rfc.written_on is None or rfc.written_on.year >= parameters["retired_since"]:
        yield from _retired_libraries(rfc, parameters["retired_libraries"])
    if added := new_operator(rfc):
        is_sparse = "sparse" in rfc.parts[Part.OPERATOR].text
        if (
            is_sparse
            and says(design, parameters["elementwise_phrases"])
            and not says(design, parameters["reuse_phrases"])
        ):
            message = Text(
                "稀疏张量的逐元素一元运算不必新写 kernel：请像其他一元算子那样注册，复用稠密的 kernel。",
                "An element-wise unary operation on sparse tensors needs no new kernel: register it as the other "
                "unary operators are, and reuse the dense kernel.",
            )
            yield at(added, message)
        elif not is_sparse and not says(argument, parameters["reason_phrases"]):
            question = Text(
                "这里要新增算子：用现有 API 或 kernel 组合不行吗？不行的话，请写明是做不到，还是慢得多。",
                "This adds an operator. If existing APIs or kernels cannot do it, or only far more slowly, say so.",
            )
            yield Cue(added.start, question, 0.4)
    elif (composed := no_operator(rfc)) and not says(design, parameters["cost_phrases"]):
        code = [block for part in rfc.sections(Part.IMPLEMENTATION) for block in part.code]
        if any(_loops_over_data(block, parameters["data_axes"]) for block in code):
            message = Text(
                "实现代码在 Python 里逐个样本或通道循环，kernel 的启动次数随输入增长：请改成向量化的写法，或新增算子。",
                "The code loops over samples or channels in Python, so kernel launches grow with the input: "
                "vectorise it, or add an operator.",
            )
            yield at(composed, message)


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


def _loops_over_data(block: Code, axes: Sequence[str]) -> bool:
    return any((loop := _LOOP.match(line)) and loop[1] and says(loop[2], axes) for _, line in block.lines)


@check("rfc-implementation-concrete")
def implementation_concrete(document: Document, parameters: Parameters) -> Iterator[Problem]:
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


def _without_code(rfc: RfcPage, parts: Sequence[Section], parameters: Parameters) -> Iterator[Problem]:
    implementation = rfc.parts[Part.IMPLEMENTATION]
    blocks = _building_blocks(rfc, parts, parameters)
    steps = sum(isinstance(block, Item | Math) for part in parts for block in part.blocks)
    said = list(sentences(implementation.passages))
    deferring = [one for one in said if _DEFERS.search(one.text.lower())]
    composed = no_operator(rfc)
    operator = list(sentences(rfc.passages(Part.OPERATOR)))
    has_formula = any(Mask.MATH in passage.prose for passage in implementation.passages)
    if not blocks and steps < 3 and not has_formula and len(implementation.prose) < parameters["brief"]:
        message = Text(
            "实现方案没有说用到飞桨的哪些 API 或 kernel，也没有步骤或伪代码：请写到别人能照着开发的程度。",
            "The implementation names no API or kernel of Paddle, and has no steps or pseudocode: write enough for "
            "someone else to build from.",
        )
        yield at(implementation.heading, message)
    elif len(deferring) > 1 and len(deferring) * 2 >= len(said):
        message = Text(
            "只说与其他框架对齐还不是设计：请写出各部分的计算逻辑，以及依赖飞桨的哪些 API。",
            "Following another framework is not yet a design: give the logic of each part, and the APIs that it uses.",
        )
        yield at(deferring[0], message)
    elif composed and "组合" in composed.text and len(blocks) < 2 and steps >= 3:
        message = Text(
            "这里说用现有 API 组合实现，却没有列全用哪几个，也没有代码：请逐个列出，并给一段伪代码。",
            "This says that existing APIs are composed, but neither lists them all nor shows code: name each, and "
            "sketch the code.",
        )
        yield at(composed, message, minor=True)
    elif not composed and len(operator) == 1 and _IMITATES.search(operator[0].text) and steps < 3:
        message = Text(
            "一句「仿照某个实现」不够：请写出算子的输入、输出和 kernel 的计算步骤。",
            "One sentence that points at another implementation is not enough: give the operator's inputs, its "
            "outputs and the steps of its kernel.",
        )
        yield at(operator[0], message, minor=True)


def _building_blocks(rfc: RfcPage, parts: Sequence[Section], parameters: Parameters) -> set[str]:
    """The names in the plan that are neither the API's own, nor files, nor everyday words."""
    ignored = {*parameters["general_words"], *rfc.subjects, *rfc.announced, *map(key, rfc.parameter_names)}
    names = set()
    for passage in (passage for part in parts for passage in part.passages):
        for one in mentions(passage):
            is_file = _FILE.match(passage.text, one.start - passage.start)
            if not is_file and len(one.name) > 2 and key(one.name) not in ignored:
                names.add(key(one.name))
    return names
