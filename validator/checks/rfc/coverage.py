"""What the survey, the list of dtypes and the test plan must cover."""

import re
from collections.abc import Iterator, Sequence

from validator.checks.registry import Cue, Parameters, Problem, check
from validator.checks.rfc.reading import at, clauses, design_heading, listed, no_operator, says, sentences, words
from validator.document import Document
from validator.language import Text
from validator.pages.rfc import RfcPage
from validator.pages.rfc_outline import Chapter, Part, Section, subsections
from validator.patterns import regex

_DTYPE = regex(
    r"(?<![a-z])(?:(?:b?float|u?int|complex|fp|bf) ?(?:8|16|32|64|128)|double)(?![0-9])|complex(?![a-z0-9])|复数"
)
_SPELLINGS = {"double": "float64", "复数": "complex", "complex64": "complex", "complex128": "complex"}
_OFFERS = regex(r"(?:torch|tf|np|numpy|scipy)\w{0,60}+\.\w|有|提供|支持|实现|方案|API")
_STATEMENT = regex(r"[;{]|\breturn\b| = |\bdef ")
_COMPUTES = regex(r"\b(?:for|while) ?\(|\bfor \w+ in |return [^;\n]{0,80}[a-z)] [-+*/] |\[[&=]?\] ?(?:\(|[A-Z_]{3})")


def _finished(rfc: RfcPage, chapter: Chapter) -> Section | None:
    """A chapter of an API's RFC, once the draft has gone on past it."""
    return rfc.chapters.get(chapter) if rfc.designs_api and max(rfc.chapters, default=0) > chapter else None


def _surveys_a_counterpart(survey: Section, parameters: Parameters) -> bool:
    about = [one.text for one in sentences(survey.passages) if says(one.text, ("torch", "tensorflow", "tf.", "py"))]
    present = [text for text in about if not says(text, parameters["absence_phrases"])]
    return any(_OFFERS.search(text) for text in present)


@check("rfc-survey-coverage")
def survey_coverage(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    rfc = document.rfc
    survey = _finished(rfc, Chapter.SURVEY)
    if survey is None:
        return
    text = re.sub(r"\btf\b", "tf.", survey.text + rfc.prose(Chapter.COMPARISON), flags=re.ASCII)
    said = sentences(rfc.passages(Chapter.SURVEY, Chapter.COMPARISON))
    rest = [one.text for one in said if says(one.text, parameters["other_frameworks_phrases"])]
    dismisses_rest = any(says(one, parameters["absence_phrases"]) for one in rest)
    frameworks = dict(parameters["frameworks"])
    # Nobody looks for a layer, an optimizer or a data loader in an array library.
    paths = [one.path for one in (*rfc.interfaces, *rfc.title_names, *rfc.cell_names)]
    if rfc.tensor_functions and not any(".nn." in path for path in paths):
        frameworks |= parameters["array_libraries"]
    missing = [name for name, spellings in frameworks.items() if not says(text, spellings)]
    if missing and not dismisses_rest:
        names = listed(missing)
        message = Text(
            f"调研没有提到 {names.zh}：请补上；没有对应功能的，也请写明，并看看有没有名字不同而功能相近的 API。",
            f"The survey does not mention {names.en}. Add it; if there is no counterpart, say so, and look for a "
            "close API under another name.",
        )
        yield at(survey.heading, message, minor=len(missing) < len(frameworks))
    elif not survey.code and not _surveys_a_counterpart(survey, parameters):
        question = Text(
            "各框架都没有同名的 API：有没有名字不同、功能最接近的？",
            "No framework has an API of this name. Which is closest in function, under another name?",
        )
        yield Cue(survey.heading.start, question)


@check("rfc-survey-depth")
def survey_depth(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    survey = _finished(document.rfc, Chapter.SURVEY)
    if survey is None or not _surveys_a_counterpart(survey, parameters):
        return
    if not _shows_code(survey):
        message = Text(
            "调研没有贴出实现代码：请给出各框架真正完成计算的那一段。",
            "The survey shows no implementation: for each framework, quote the code that does the computation.",
        )
        yield at(survey.heading, message)
        return
    for name, section in subsections(survey, parameters["frameworks"]).items():
        code = [block for block in section.code if len(block.lines) > 3]
        if code and all(says(one.text, parameters["registrations"]) and not _COMPUTES.search(one.text) for one in code):
            question = Text(
                f"{name} 的这段代码像是只做注册或分发：真正完成计算的部分在哪里？",
                f"This code of {name} seems only to register or dispatch. Where is the result computed?",
            )
            yield Cue(code[0].start, question, 0.6)
    quotes = "\n".join(block.text for block in survey.code)
    has_arguments = says(survey.prose, parameters["argument_phrases"]) or says(quotes, parameters["docstring_phrases"])
    if document.rfc.tensor_functions and not has_arguments:
        question = Text(
            "所调研 API 的各参数能传什么、支持哪些数据类型、对形状有什么要求，调研里写清楚了吗？",
            "Does the survey say which kinds, dtypes and shapes the surveyed APIs accept?",
        )
        yield Cue(survey.heading.start, question, 0.3)


def _shows_code(section: Section) -> bool:
    """A block may hold only a signature or a quoted description, and a picture may be of code."""
    return says(section.prose, ("![", "<img")) or any(_STATEMENT.search(block.text) for block in section.code)


def _dtypes(text: str) -> set[str]:
    found = {name.replace(" ", "").replace("fp", "float").replace("bf16", "bfloat16") for name in _DTYPE.findall(text)}
    if "double" in found:
        # A list in the words of C++.
        found |= {f"{name}32" for name in ("float", "int") if name in words(text)}
    return {_SPELLINGS.get(name, name) for name in found}


@check("rfc-dtype-coverage")
def dtype_coverage(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    rfc = document.rfc
    if not rfc.has_whole_design or not rfc.tensor_functions:
        return
    own = (Part.GOALS, Chapter.DESIGN, Chapter.TESTS)
    prose = rfc.prose(*own)
    if says(prose.replace(" ", ""), parameters["complete_phrases"]):
        return
    said = list(sentences(rfc.passages(*own)))
    lists = [one for one in said if _dtypes(one.text.lower())]
    supported = _dtypes(prose)
    if not supported:
        about_dtypes = (one.text for one in said if says(one.text, parameters["dtype_words"]))
        is_said = any(says(text, parameters["deferring_phrases"]) for text in about_dtypes)
        if not is_said and not any(_dtypes(section.text) for section in rfc.sections(*own)):
            message = Text(
                "没有列出支持的数据类型：请实际运行确认，再写在参数说明里。",
                "The supported dtypes are not listed: find out by running, and list them with the parameters.",
            )
            yield at(design_heading(rfc, Part.NAMING), message, minor=True)
        return
    if not lists or any(says(one.text, parameters["excusing_phrases"]) for one in lists):
        return
    place = max(lists, key=lambda one: len(_dtypes(one.text.lower())))
    if "等" in place.text:
        return
    moves_data = any(_moves_data(one.name, parameters["data_movement"]) for one in rfc.tensor_functions)
    named = supported | words(prose)
    missing = [name for name in parameters["every_dtype"] if name not in named]
    # A list without a floating-point type is that of an index or a mask.
    if moves_data and missing and any("float" in name for name in _dtypes(place.text.lower())):
        names = listed(missing)
        if len(missing) > parameters["tolerated_gaps"]:
            message = Text(
                f"只索引或搬运数据的 API 应支持所有类型，这里却没有 {names.zh}：请实测补全，或写明受什么所限。",
                f"This API only indexes or moves data, so every dtype should work, but the list lacks {names.en}: "
                "test and complete it, or name the dependency that prevents it.",
            )
            yield at(place, message)
        else:
            question = Text(
                f"这个 API 主要是搬运数据，为什么不支持 {names.zh}？受某个依赖所限的话，请写明。",
                f"This API mainly moves data. Why not {names.en}? If a dependency prevents it, name that.",
            )
            yield Cue(place.start, question, 0.4)
    elif supported <= set(parameters["minimum"]) and not _dtypes(rfc.prose(Chapter.SURVEY, Chapter.COMPARISON)):
        question = Text(
            "只支持 float32 和 float64 吗？其他框架支持哪些数据类型？",
            "Only float32 and float64? Which dtypes do the other frameworks accept?",
        )
        yield Cue(place.start, question, 0.3)


def _moves_data(name: str, verbs: Sequence[str]) -> bool:
    """`hsplit` and `unflatten` count, but `mistake` does not."""
    return any(re.sub("^(?:un|[hvd])", "", word) in verbs or word in verbs for word in name.split("_"))


@check("rfc-test-plan")
def plan_of_tests(document: Document, parameters: Parameters) -> Iterator[Problem]:
    rfc = document.rfc
    tests = rfc.chapters.get(Chapter.TESTS)
    # The last chapter of a draft may be yet to be typed.
    if tests is None or not rfc.designs_api or (tests.is_empty and max(rfc.chapters) == Chapter.TESTS):
        return
    paths = [one.path for one in (*rfc.interfaces, *rfc.title_names, *rfc.cell_names)]
    computes = bool(rfc.tensor_functions) or any(".nn." in path or ".sparse." in path for path in paths)
    composed = no_operator(rfc) is not None
    topics = [one for one in parameters["topics"] if computes or not one.get("tensors_only")]
    topics = [one for one in topics if not (composed and one.get("operators_only"))]
    topics = [one for one in topics if not rfc.written_on or rfc.written_on.year >= one.get("since", 0)]
    names = " ".join(one.name for one in rfc.interfaces)
    topics = [one for one in topics if not says(names, one.get("not_for", ()))]
    # What the design rules out needs no test.
    limits = [one.text for one in clauses(rfc.passages(Chapter.DESIGN)) if says(one.text, parameters["limit_phrases"])]
    ruled_out = "\n".join(limits).replace(" ", "")
    topics = [one for one in topics if not (one.get("excusable") and says(ruled_out, one["words"]))]
    text = tests.text.replace(" ", "")
    missing = [one for one in topics if not says(text, one["words"])]
    lacks_most = len(missing) > len(topics) / 2
    is_thin = (
        len(missing) > len(topics) * 2 / 3 and len(tests.text) < parameters["brief"] and (computes or tests.is_empty)
    )
    if lacks_most or any(one.get("essential") for one in missing):
        zh, en = ("、".join(one["zh"] for one in missing), ", ".join(one["en"] for one in missing))
        message = Text(
            f"测试方案没有提到：{zh}。请列出具体的用例，不测的说明理由。",
            f"The test plan does not mention: {en}. List concrete cases, and explain any that you leave out.",
        )
        yield at(tests.heading, message, minor=not is_thin)
