"""Whether an RFC agrees with itself."""

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches

from validator.checks.registry import Cue, Parameters, Problem, check
from validator.checks.rfc.reading import at, listed, no_operator, promises_operator, says, sentences, words
from validator.document import Document
from validator.language import Text
from validator.pages.rfc import RfcPage, key
from validator.pages.rfc_interfaces import MAX_SIGNATURES
from validator.pages.rfc_outline import Chapter, Part
from validator.patterns import regex

_DENIED = regex(r"(?:无需|不需要|不提供|不设置|不添加|没有)[ `]*([a-z_]{2,40})[ `]*(?:参数|这个参数)")
_NAMED = regex(r"参数[ `]*([a-z_]{2,20})(?![\w.])|(?<![\w.])([a-z_]{2,20}+)(?=`| ?参数)", re.ASCII)
_ROUTE = regex(
    r"(?:通过|使用|基于|利用|调用) ?`(?:paddle\.)?([A-Za-z_]\w{0,60})` ?(?:接口|函数|方式|API)? ?来?实现", re.ASCII
)
_LITERAL = r"(None|True|False|-?[0-9][0-9.e-]{0,20}+|['\"]\w{1,30}['\"])"
_STATED_DEFAULT = regex(
    rf"(?:默认值?|[Dd]efault)\s?(?:为|是|：|:|is)?\s?`{{0,2}}{_LITERAL}`{{0,2}}\s?(?:[。，,；;）)]|\.?$)"
)
_REVISION = regex(r"[Vv]?[2-9](?![0-9])")


@check("rfc-internal-consistency")
def internal_consistency(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    rfc = document.rfc
    if not rfc.designs_api:
        return
    yield from _stale_names(rfc, parameters)
    yield from _other_defaults(rfc)
    yield from _other_signatures(rfc)
    yield from _denied_parameters(rfc, parameters)
    yield from _abandoned_operator(rfc, parameters)
    yield from _abandoned_route(rfc, parameters)
    version = rfc.header.get("version")
    if version and _REVISION.match(version.plain):
        question = Text(
            "这是修订版：现状、对比分析和各处小结是否都已改成新方案的说法？",
            "This is a revision. Do the status, the comparison and every recap now speak for the new design?",
        )
        yield Cue(version.start, question, 0.35)


def _stale_names(rfc: RfcPage, parameters: Parameters) -> Iterator[Problem]:
    """A parameter that is described or tested under a name that no signature has."""
    if any(one.parameters is None for one in rfc.written):
        return
    known = {name.lower() for one in rfc.written for name in one.parameter_names}
    described = {one.name.lower() for one in rfc.descriptions}
    undescribed = sorted(known - described)[:MAX_SIGNATURES]
    former = {old: new for old, news in parameters["former_names"].items() for new in news if new in known}
    former = {old: new for old, new in former.items() if old not in known}
    takes_any = any(it.stars for one in rfc.written for it in one.parameters or ())
    reported = set()
    for one in rfc.descriptions[:MAX_SIGNATURES]:
        name = one.name.lower()
        if (one.kinds or name in former) and name not in known and name not in reported:
            close = [former[name]] if name in former else get_close_matches(name[:60], undescribed, 1, 0.8)
            if close and close[0] not in described:
                reported.add(name)
                yield _stale(one.start, one.name, close[0])
            elif rfc.interfaces and not takes_any and says(one.kinds, ("可选", "optional")) and name != "name":
                reported.add(name)
                message = Text(
                    f"这里说明了可选参数 {one.name}，签名里却没有它：请删去说明，或补进签名。",
                    f"This describes an optional {one.name} that no signature has: remove it, or add it there.",
                )
                yield Problem(one.start, one.end, message, minor=True)
    for sentence in sentences(rfc.passages(Part.IMPLEMENTATION, Chapter.TESTS)) if former else ():
        for match in () if says(sentence.text, parameters["other_frameworks"]) else _NAMED.finditer(sentence.text):
            name = match[1] or match[2]
            if name in former and name not in reported:
                if former[name] not in words(sentence.text):
                    yield _stale(sentence.start + match.start(1 if match[1] else 2), name, former[name])
                reported.add(name)


def _stale(start: int, name: str, current: str) -> Problem:
    message = Text(
        f"签名里没有 {name} 这个参数，只有 {current}：请在全文统一。",
        f"The signature has no parameter {name}, but has {current}: use one name throughout.",
    )
    return Problem(start, start + len(name), message, minor=True)


def _other_defaults(rfc: RfcPage) -> Iterator[Problem]:
    defaults: dict[str, set[str | None]] = {}
    for one in (one for interface in rfc.written for one in interface.parameters or ()):
        defaults.setdefault(one.name, set()).add(one.default)
    for description in rfc.descriptions[:MAX_SIGNATURES]:
        stated = _STATED_DEFAULT.findall(description.meaning)
        given = sorted(filter(None, defaults.get(description.name, ())))
        # None often stands for a default that the function works out.
        if len(stated) != 1 or not given or "None" in given:
            continue
        values = [_value(text) for text in (stated[0], *given)]
        if ... not in values and values[0] not in values[1:]:
            message = Text(
                f"这里说 {description.name} 的默认值是 {stated[0]}，签名里却是 {given[0]}：请改成一致。",
                f"This gives {description.name} the default {stated[0]}, but the signature has {given[0]}.",
            )
            yield Problem(description.start, description.end, message)


def _value(text: str) -> object:
    try:
        return ast.literal_eval(text) if re.fullmatch(_LITERAL, text) else ...
    except (SyntaxError, ValueError):
        return ...


def _other_signatures(rfc: RfcPage) -> Iterator[Problem]:
    for first in rfc.interfaces:
        declared = [name for name in first.parameter_names if name != "name"]
        again = [one for one in rfc.written if one.name == first.name and one.is_method == first.is_method]
        for other in again:
            defined = [name for name in other.parameter_names if name != "name"]
            is_overload = any(one.parameter_names == other.parameter_names for one in again if not one.is_definition)
            if not first.is_definition and not is_overload and declared and set(defined) - set(declared):
                ours, theirs = listed(defined), listed(declared)
                message = Text(
                    f"这里 {other.name} 的参数是 {ours.zh}，前面设计的签名却是 {theirs.zh}：请改成一致。",
                    f"Here {other.name} takes {ours.en}, but the designed signature has {theirs.en}: make them agree.",
                )
                yield at(other, message, minor=True)
                break


def _denied_parameters(rfc: RfcPage, parameters: Parameters) -> Iterator[Problem]:
    functions = [set(one.parameter_names) for one in rfc.interfaces if not one.is_method]
    everywhere = set.intersection(*functions) if functions else set()
    for sentence in sentences(rfc.passages(Chapter.DESIGN)):
        match = _DENIED.search(sentence.text)
        # "It also runs without axis" speaks of a call, not of the signature.
        excuses = [*parameters["other_frameworks"], *parameters["calling_phrases"]]
        if match and match[1] in everywhere and not says(sentence.text, excuses):
            message = Text(
                f"这句话说不需要 {match[1]} 参数，签名里却有它：请删去过时的说法。",
                f"This says that no {match[1]} parameter is needed, but the signature has one: remove what is stale.",
            )
            yield at(sentence, message)


def _abandoned_operator(rfc: RfcPage, parameters: Parameters) -> Iterator[Problem]:
    if not no_operator(rfc):
        return
    for sentence in sentences(rfc.passages(Part.GOALS, Chapter.COMPARISON, Chapter.SCHEDULE)):
        if promises_operator(sentence) and says(sentence.text, parameters["planning_phrases"]):
            message = Text(
                "这里还说要新写算子或 kernel，第五章却是复用现有的实现：请改成现在的方案。",
                "This still promises a new operator or kernel, while chapter 5 reuses what exists: update it.",
            )
            yield at(sentence, message)


def _abandoned_route(rfc: RfcPage, parameters: Parameters) -> Iterator[Cue]:
    """An earlier chapter plans to build the APIs on one function, and chapter 5 on another."""

    def plans(*chapters: Chapter) -> Iterator[tuple[int, str]]:
        for sentence in sentences(rfc.passages(*chapters)):
            routes = list(_ROUTE.finditer(sentence.text))
            if routes and says(sentence.text[: routes[-1].start()], parameters["planning_phrases"]):
                route = routes[-1]
                if any(key(word) in rfc.subjects for word in words(sentence.text) - {route[1]}):
                    yield sentence.start + route.start(), route[1]

    chosen = [name for _, name in plans(Chapter.DESIGN)]
    known = set(chosen)
    for start, name in plans(Chapter.COMPARISON, Chapter.STATUS) if chosen else ():
        if name not in known:
            question = Text(
                f"这里说通过 {name} 实现，第五章却是通过 {chosen[0]}：这段是不是还在讲旧方案？",
                f"This builds on {name}, while chapter 5 builds on {chosen[0]}. Is it left from an earlier design?",
            )
            yield Cue(start, question, 0.7)
