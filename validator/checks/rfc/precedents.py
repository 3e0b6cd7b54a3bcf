"""The proposed signatures beside those that exist: released versions, counterparts and siblings."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from validator.checks.registry import Cue, Parameters, Problem, check
from validator.checks.rfc.reading import at, listed, released, says, sentences, shown, words
from validator.document import Document
from validator.language import Text
from validator.pages.rfc import RfcPage, key
from validator.pages.rfc_interfaces import Interface
from validator.pages.rfc_outline import Chapter, Part
from validator.pages.signature import Parameter
from validator.patterns import regex
from validator.signatures.model import Api, Argument

_ALTERED = regex(r"(?<![不需])(?:修改|改变|调整|改造|重构)了?(?:[现已原]有的?)?[ `]*(paddle\.[\w.]{1,80})", re.ASCII)
_OWN_CHAPTERS = (Chapter.OVERVIEW, Chapter.STATUS, Chapter.COMPARISON, Chapter.DESIGN, Chapter.IMPACT)


def _is_newer_than_index(rfc: RfcPage, parameters: Parameters) -> bool:
    return rfc.written_on is not None and rfc.written_on >= date.fromisoformat(parameters["index_predates"])


def _changes_existing(rfc: RfcPage, phrases: Sequence[str]) -> bool:
    return rfc.title is not None and says(rfc.title.text, phrases)


@check("rfc-breaking-change-stated")
def breaking_change(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    rfc = document.rfc
    if not rfc.designs_api or says(rfc.prose(*_OWN_CHAPTERS), parameters["admissions"]):
        return
    if "兼容" not in rfc.prose(*_OWN_CHAPTERS):
        for sentence in sentences(rfc.passages(Part.GOALS, Chapter.DESIGN, Chapter.IMPACT)):
            altered = _ALTERED.search(sentence.text)
            if altered and key(altered[1]) not in rfc.announced and document.rulebook.signatures.find(altered[1]):
                yield _may_break(sentence.start, altered[1])
    enhances = _changes_existing(rfc, parameters["enhancement_words"])
    quoted = {one.name: one for one in reversed(rfc.signatures_in(Chapter.STATUS)) if not one.is_method}
    for interface in (one for one in rfc.interfaces if not one.is_method):
        before: Sequence[Parameter | Argument] = ()
        api = released(document, interface)
        # Under a new API's name, chapter 2 shows a workaround and not a released signature.
        if interface.name in quoted and (enhances or (rfc.announced and key(interface.name) not in rfc.announced)):
            before = quoted[interface.name].parameters or ()
        elif api and len(api.calls) == 1 and _is_newer_than_index(rfc, parameters):
            before = api.calls[0]
        if change := _first_break(before, interface.parameters or ()):
            message = Text(
                f"{interface.name} 已经发布，这个设计{change.zh}：请明确写出这是不兼容的修改，并对比修改前后的行为。",
                f"{interface.name} is released, and this design {change.en}: say outright that the change is "
                "incompatible, and give the behaviour before and after.",
            )
            yield Problem(interface.start, interface.close, message)
        elif enhances and "兼容" not in rfc.prose(*_OWN_CHAPTERS):
            yield _may_break(interface.start, interface.name)


def _may_break(start: int, name: str) -> Cue:
    question = Text(
        f"本文修改已发布的 {name}：原有调用的结果会变吗？会变就要写明不兼容，以及前后的行为。",
        f"The RFC changes the released {name}. If an existing call would behave differently, say that this is "
        "incompatible, and give the behaviour before and after.",
    )
    return Cue(start, question, 0.5)


def _first_break(before: Sequence[Parameter | Argument], after: Sequence[Parameter]) -> Text | None:
    """How a call that works today would fail or change. Everyone passes `name` by keyword."""
    old = [one for one in before if one.name != "name" and not one.keyword_only and not one.stars]
    new = [one for one in after if one.name != "name" and not one.stars]
    names = {one.name for one in new}
    for index, one in enumerate(old):
        other = new[index] if index < len(new) else None
        if one.name not in names:
            if other and all(other.name != it.name for it in old):
                return Text(f"把参数 {one.name} 改成了 {other.name}", f"replaces {one.name} with {other.name}")
            return Text(f"去掉了参数 {one.name}", f"removes {one.name}")
        if other is None or other.name != one.name:
            return Text(f"改变了参数 {one.name} 的位置", f"moves {one.name}")
        if one.default != other.default and {one.default, other.default} <= {"True", "False", "0", "1", "-1"}:
            return Text(f"改变了 {one.name} 的默认值", f"changes the default of {one.name}")
    required = [one.name for one in new[len(old) :] if one.default is None]
    if old and required:
        return Text(f"增加了必填参数 {required[0]}", f"adds the required {required[0]}")
    return None


@check("rfc-matches-implementation")
def matches_implementation(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    rfc = document.rfc
    is_older = rfc.written_on is not None and not _is_newer_than_index(rfc, parameters)
    reported: set[str] = set()
    for interface in rfc.interfaces:
        api = document.real_api(path) if (path := rfc.full_path(interface)) else None
        indexed = released(document, interface)
        # A newer RFC may mean to change a released API, but what only the source has was built from this one.
        if indexed and not is_older:
            continue
        if not (api and api.calls) or api.kind == "method" or any(one.stars for call in api.calls for one in call):
            continue
        # Parameters that the API has gained since are no fault of the RFC.
        real = {argument.name for call in api.calls for argument in call}
        gone = {name for name in interface.parameter_names if name not in real and name != "name"}
        if gone - reported - set(parameters["left_to_naming"]):
            reported |= gone
            names, now = listed(sorted(gone)), listed(argument.name for argument in api.calls[0])
            # The index shows one release: the API may have changed long after this RFC, or come from another.
            if api == indexed:
                question = Text(
                    f"已发布的 {api.name} 没有 {names.zh}（参数是 {now.zh}）：如果是代码评审时改的，请更新。",
                    f"The released {api.name} has no {names.en} (it takes {now.en}). If that changed in code review, "
                    "update the RFC.",
                )
                yield Cue(interface.start, question, 0.5)
            else:
                message = Text(
                    f"源码里的 {api.name} 没有参数 {names.zh}（它的参数是 {now.zh}）：请按实现更新设计文档。",
                    f"In the source, {api.name} has no {names.en} (it takes {now.en}): update the RFC to the code.",
                )
                yield at(interface, message)


@check("rfc-name-rationale")
def name_rationale(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    rfc = document.rfc
    if not rfc.has_whole_design:
        return
    surveyed = rfc.signatures_in(Chapter.SURVEY)
    theirs = {name.lower() for one in surveyed for name in one.parameter_names}
    settled = set(parameters["standard_names"]) | theirs
    settled |= {word for section in rfc.sections(Chapter.STATUS, Chapter.SURVEY) for word in section.words}
    passages = [(passage, words(shown(passage))) for passage in rfc.passages(Chapter.COMPARISON, Chapter.DESIGN)]
    for interface in rfc.tensor_functions:
        counterpart = _counterpart(document, interface, surveyed)
        for ours, other in zip(interface.parameters or (), counterpart, strict=False):
            if ours.name.lower() in settled or ours.name in counterpart or other in interface.parameter_names:
                continue
            # The design standard itself has abbreviations spelt out.
            if ours.name.startswith(other) and "_" not in ours.name:
                continue
            # Position alone pairs two names only where neither signature has a parameter that the other lacks.
            is_aligned = len(set(interface.parameter_names) - {"name"}) == len(set(counterpart) - {"name"})
            if not is_aligned and not set(ours.name.split("_")) & set(other.split("_")):
                continue
            settled.add(ours.name.lower())
            naming = [(passage, other in found) for passage, found in passages if ours.name in found]
            reasoned = [both for passage, both in naming if says(passage.text, parameters["reason_phrases"])]
            compared = [passage for passage, both in naming if both]
            if any(reasoned):
                continue
            if reasoned or compared:
                question = Text(
                    f"{ours.name} 在 PyTorch 或 NumPy 中叫 {other}：文中结合各种取值的含义，说明另起名字的理由了吗？",
                    f"{ours.name} is {other} in PyTorch or NumPy. Is the new name justified, by what each kind of "
                    "value means?",
                )
                yield Cue(compared[0].start if compared else ours.start, question, 0.6)
            else:
                message = Text(
                    f"{ours.name} 在 PyTorch 或 NumPy 中叫 {other}：请沿用，或结合各种取值的含义说明理由。",
                    f"{ours.name} is {other} in PyTorch or NumPy: justify the new name by what each kind of value "
                    "means, or keep the established one.",
                )
                yield Problem(ours.start, ours.end, message)


def _counterpart(document: Document, interface: Interface, surveyed: Sequence[Interface]) -> list[str]:
    """The parameters of the namesake in PyTorch, or in a framework that the survey quotes."""
    path = document.rfc.full_path(interface) or f"paddle.{interface.name}"
    api = document.rulebook.signatures.find(f"torch{path.removeprefix('paddle')}")
    if api and api.calls:
        return [argument.name for argument in api.calls[0] if not argument.keyword_only]
    namesakes = (one for one in surveyed if one.name == interface.name and "." in one.path and not one.is_method)
    return next((one.parameter_names for one in namesakes), [])


@check("rfc-sibling-consistency")
def sibling_consistency(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    rfc = document.rfc
    if not rfc.has_whole_design:
        return
    design = rfc.chapters[Chapter.DESIGN]
    discussed = words(design.prose)
    comparing = [
        (one.text, words(one.text.lower()))
        for one in sentences(rfc.passages(Chapter.COMPARISON, Chapter.DESIGN))
        if says(one.text, parameters["comparing_phrases"])
    ]
    status = {word for section in rfc.sections(Chapter.STATUS) for word in section.words}
    for interface in rfc.tensor_functions:
        sibling = _sibling(document, interface)
        if sibling is None:
            continue
        name = sibling.name.rpartition(".")[2]
        theirs = [argument.name for argument in sibling.calls[0]]
        ours = set(interface.parameter_names)
        missing = [one for one in parameters["shared_parameters"] if one in theirs and one not in ours | discussed]
        if missing and len(ours.intersection(theirs) - {"name"}) > 1:
            discussed |= set(missing)
            names = listed(missing)
            message = Text(
                f"同类的 {sibling.name} 有 {names.zh} 参数，{interface.name} 没有：请补上，或说明为什么不需要。",
                f"The sibling {sibling.name} has {names.en} and {interface.name} has not: add it, or say why not.",
            )
            yield at(interface, message)
        elif (
            name in status
            and len(ours.intersection(theirs) - {"name", "x"}) > 1
            and not any(name in found and (interface.name in found or "参数" in text) for text, found in comparing)
        ):
            status.remove(name)
            question = Text(
                f"{interface.name} 与现有的 {sibling.name} 名字和参数都相近：设计里说明两者的异同了吗？",
                f"{interface.name} is close to the existing {sibling.name} in name and parameters. Does the design "
                "say where it follows that API and where it differs?",
            )
            yield Cue(design.heading.start, question, 0.5)


def _sibling(document: Document, interface: Interface) -> Api | None:
    """The API of the same module whose name ends this one's, as `max_pool2d` ends `fractional_max_pool2d`."""
    module, _, name = (document.rfc.full_path(interface) or f"paddle.{interface.name}").rpartition(".")
    endings = [name[index + 1 :] for index, char in enumerate(name) if char == "_"] + [name.removeprefix("nan")]
    for ending in endings:
        api = document.rulebook.signatures.find(f"{module}.{ending}") if ending and ending != name else None
        if api and api.calls and key(ending) not in document.rfc.subjects:
            return api
    return None
