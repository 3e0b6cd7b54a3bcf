"""The parameters and methods that a page lists, against its declaration and the real API."""

import re
from collections.abc import Iterator

from validator.checks.api.real import RECEIVERS, against_real, named_entries
from validator.checks.registry import Cue, Parameters, Problem, check, excerpt
from validator.checks.signature_problems import signature_problems
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Heading, passages_in
from validator.pages.api import Entry, Topic
from validator.pages.parameter_item import ParameterItem
from validator.pages.signature import Parameter, Signature
from validator.patterns import regex
from validator.signatures.comparison import Difference, Fault, explained

_LEADING_NAME = regex(r"[-\s*`\\]*+([\w\\]++)[*`\s]*+(?:[-–(（:：]|$)", re.ASCII)


@check("api-params-match-signature")
def params_match_signature(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    unwanted = _methods_of_function(document) if len(document.api.entries) > 2 else []
    for entry, name in named_entries(document):
        if not entry.signature or (unwanted and not entry.directive and entry.signature.start > unwanted[0].start):
            continue
        if entry.signature.parameters is None:
            # A class may be declared without brackets.
            function = entry.directive if entry.directive and entry.directive.name == "py:function" else None
            if entry.items and function and function.argument.strip() == entry.signature.name:
                message = Text(
                    "「参数」一节列出了参数，声明中却没有：请在名称后的括号里写出参数和默认值。",
                    "The page lists parameters but declares none: give them, with defaults, after the name.",
                )
                yield Problem(entry.signature.start, entry.signature.end, message)
            continue
        api = document.real_api(name) if name else None
        found = against_real(entry, api) if api else []
        if api:
            # Defaults change between releases, so only the source can show one to be wrong.
            dated = [one for one in found if one.fault is Fault.DEFAULT and not one.is_certain]
            if dated:
                yield Cue((dated[0].written or entry.signature).start, explained(dated, api), 0.4)
            moved = [one for one in found if one.is_required_moved]
            if moved:
                yield Cue((moved[0].written or entry.signature).start, explained(moved, api), 0.6)
            sure = (one for one in found if one not in dated and one not in moved)
            yield from signature_problems(sure, entry.signature, api)
        yield from _compare(entry, entry.signature, found)


def _compare(entry: Entry, signature: Signature, found: list[Difference]) -> Iterator[Problem]:
    """The list against the declaration, but for what is the declaration's fault, and so in `found` already."""
    at_fault = (one for one in found if one.fault in (Fault.RENAMED, Fault.UNKNOWN, Fault.MISSING))
    skipped = {*RECEIVERS, *(side.name for one in at_fault for side in (one.written, one.real) if side)}
    declared = {name: parameter for name, parameter in entry.declared.items() if name not in skipped}
    listed = {name: item for item in entry.items for name in item.names if name not in skipped}
    missing = [parameter for name, parameter in declared.items() if name not in listed and not parameter.stars]
    if not entry.items:
        # Alias and in-place pages, and short method entries, have no sections at all.
        if missing and entry.directive and entry.sections_on(Topic.RETURNS) and not _mentions(entry, missing):
            yield _missing(missing)
        return
    unknown = [name for name, item in listed.items() if name not in declared and not item.is_variadic]
    if unknown and not entry.directive and unknown[0] == entry.items[0].name == "x":
        del unknown[0]  # A Tensor method's heading may leave out its receiver.
    # Where the declaration lacks a real parameter, a stray item is that parameter under another name.
    undeclared = [one.real for one in found if one.fault is Fault.MISSING and one.real]
    undescribed = [real.name for real in undeclared if all(real.name not in item.names for item in entry.items)]
    if unknown and not missing and len(unknown) == len(undescribed):
        for name, real in zip(unknown, undescribed, strict=True):
            message = Text(
                f"参数列表写的是 {name}，真实的参数名却是 {real}：请改为 {real}。",
                f"The list has {name} where the real signature has {real}: write {real}.",
            )
            yield Problem(listed[name].start, listed[name].end, message)
    elif unknown and len(unknown) == len(missing):
        for name, parameter in zip(unknown, missing, strict=True):
            message = Text(
                f"参数列表写的是 {name}，声明中却是 {parameter.name}：请把两处都写成真实的参数名。",
                f"The list has {name} where the declaration has {parameter.name}: use the real name in both.",
            )
            yield Problem(listed[name].start, listed[name].end, message)
    else:
        if unknown and not any(parameter.stars for parameter in declared.values()):
            names = excerpt(", ".join(unknown), 200)
            message = Text(
                f"{signature.name} 的声明中没有 {names}：请补到声明里，或从参数列表中删去。",
                f"The declaration of {signature.name} lacks {names}: add to the declaration, or remove from the list.",
            )
            yield Problem(listed[unknown[0]].start, listed[unknown[0]].end, message)
        if missing and not _mentions(entry, missing):
            yield _missing(missing)
    if all(one.fault is not Fault.ORDER for one in found):
        yield from _out_of_order(declared, listed)


def _out_of_order(declared: dict[str, Parameter], listed: dict[str, ParameterItem]) -> Iterator[Problem]:
    # Keyword-only parameters may have a section of their own, which puts them last.
    expected = [name for name in declared if name in listed and not declared[name].keyword_only]
    actual = [name for name in listed if name in declared and not declared[name].keyword_only]
    if misplaced := next((name for name, due in zip(actual, expected, strict=True) if name != due), None):
        order = excerpt(", ".join(expected), 200)
        message = Text(
            f"{misplaced} 的位置与声明不一致：请按声明的顺序排列（{order}）。",
            f"{misplaced} is out of place: list the parameters in the declared order ({order}).",
        )
        yield Problem(listed[misplaced].start, listed[misplaced].end, message)


def _mentions(entry: Entry, missing: list[Parameter]) -> bool:
    """Whether the section does describe them all, in a form that could not be read as items."""
    sections = entry.sections_on(Topic.PARAMETERS, Topic.KEYWORD_PARAMETERS)
    lines = [
        line for section in sections for passage in passages_in(section.blocks) for line in passage.text.split("\n")
    ]
    leading = {word[1].replace("\\", "") for line in lines if (word := _LEADING_NAME.match(line))}
    return all(parameter.name in leading for parameter in missing)


def _missing(missing: list[Parameter]) -> Problem:
    names, first = excerpt(", ".join(parameter.name for parameter in missing), 200), missing[0]
    item = f"- **{first.name}** (T{'' if first.default is None else '，可选'}) - ……"
    message = Text(
        f"声明中的 {names} 没有在「参数」中说明：请逐个补上，形如「{item}」。",
        f'The 参数 section does not describe {names} from the declaration: add an item for each, as in "{item}".',
    )
    return Problem(first.start, first.end, message)


def _methods_of_function(document: Document) -> list[Heading]:
    """The 方法 headings of a page that declares only functions."""
    declarations = document.api.declarations
    if not declarations or any(entry.directive and entry.directive.name != "py:function" for entry in declarations):
        return []
    return [one.opener for one in document.api.sections_on(Topic.METHODS) if isinstance(one.opener, Heading)]


@check("api-function-no-methods")
def function_has_no_methods(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for heading in _methods_of_function(document):
        signature = document.api.declarations[0].signature
        name = signature.name if signature else "API"
        message = Text(
            f"{name} 声明为函数，只有类才有「方法」一节：请删去这一节；若它其实是类，请改用 py:class 声明。",
            f"{name} is declared as a function, and only a class has a 方法 section: remove the section, "
            "or declare it with py:class if it is one.",
        )
        yield Problem(heading.passage.start, heading.passage.end, message)
