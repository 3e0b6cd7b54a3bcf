"""The type bracket of a parameter item. Accepting None and having a default are independent facts."""

import re
from collections.abc import Iterator

from validator.checks.api.real import real_entries, source_hints
from validator.checks.registry import Edit, Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.passage import has_han
from validator.pages.defaults import stated_defaults
from validator.pages.parameter_item import ParameterItem, TypeBracket
from validator.pages.signature import Parameter
from validator.patterns import regex

_OPTIONAL = regex(r"(?:typing\.)?\bOptional *[\[(]")
_INNERMOST = regex(r"\[[^\[\]]*\]|\([^()]*\)")
_NONE = regex(r"\bNone(?:Type)?\b", re.ASCII)
# The width of the comma is for the convention on punctuation.
_SOUND_MARKER = regex(r"\s*[,，]\s*可选(?:\s*[,，].*|\s*)", re.DOTALL)
# What follows the type in its brackets, but belongs to the description.
_REMARK = regex(r"默认|缺省|必[选填需须]|(?i:\bdefaults?\b|\brequired\b)|(?<![<>=!])=(?![^\[\]()]*+[\])])")
_LONGEST_TYPE = 500


@check("api-optional-marker")
def optional_marker(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for item, parameter in document.api.documented_parameters():
        has_default, bracket = _has_default(document, item, parameter), item.bracket
        marker = bracket.marker if bracket else None
        right = _written_out(item, has_default is not False)
        if has_default and not marker:
            message = Text(
                f"参数 {item.name} 有默认值，是可选参数：请写成「{right}」。",
                f'{item.name} has a default, so it is optional: write "{right}".',
            )
            if bracket and _REMARK.search(bracket.text[:_LONGEST_TYPE]):
                message = Text(
                    f"参数 {item.name} 有默认值，是可选参数：括号请写成「{right}」，默认值写在后面的说明里。",
                    f'{item.name} has a default, so it is optional: write "{right}", and give the default in the '
                    "text after it.",
                )
                yield Problem(bracket.start - 1, bracket.end + 1, message)
            elif bracket and bracket.text.strip():
                end = bracket.start + len(bracket.text.rstrip())
                edits = (Edit(end, end, "，可选"),)
                yield Problem(bracket.start - 1, bracket.end + 1, message, edits, safe=parameter is not None)
            else:
                yield Problem(item.start, item.end, message)
        elif bracket and marker and has_default is False:
            if any(stated.value for stated in stated_defaults(item)):
                message = Text(
                    f"{item.name} 标了「可选」并写了默认值，声明中却没有默认值：请把默认值补到声明里，或两处都删去。",
                    f"{item.name} is marked 可选 and states a default, but the declaration has none: add it there, "
                    "or remove both here.",
                )
                yield Problem(bracket.start + marker.start(1), bracket.start + marker.end(), message)
            elif not _accepts_none(bracket.type):  # That mix-up has its own convention.
                message = Text(
                    f"声明中的 {item.name} 没有默认值，不应标「可选」：请写成「{right}」；若确有默认值，请补到声明里。",
                    f'{item.name} has no default in the declaration, so it is not 可选: write "{right}", '
                    "or add the default to the declaration.",
                )
                yield _at_marker(bracket, marker, message, "", safe=False)
        elif bracket and marker and not has_han(marker[1]):
            message = Text(
                f"中文文档用「可选」，不用「{marker[1]}」：请写成「{right}」。",
                f'A Chinese page says 可选, not "{marker[1]}": write "{right}".',
            )
            yield _at_marker(bracket, marker, message, "，可选" if marker.start() else "可选", safe=True)
        elif bracket and marker and bracket.type and not _SOUND_MARKER.fullmatch(bracket.text, marker.start()):
            message = Text(
                f"「可选」写在类型之后，用逗号隔开：请写成「{right}」。",
                f'可选 follows the type, after a comma: write "{right}".',
            )
            yield Problem(bracket.start + marker.start(1), bracket.start + marker.end(), message, minor=True)


@check("api-optional-vs-none")
def optional_vs_none(document: Document, parameters: Parameters) -> Iterator[Problem]:
    hints = source_hints(document)
    overstated = set(_overstated(document)) if "Optional[" in document.text else set()
    for item, parameter in document.api.documented_parameters():
        bracket = item.bracket
        if not bracket or not bracket.type or len(bracket.text) > _LONGEST_TYPE:
            continue
        has_default = _has_default(document, item, parameter)
        optional = item.is_marked_optional if has_default is None else has_default
        right = _written_out(item, optional)
        if edits := _union_edits(bracket.text, bracket.start):
            message = Text(
                f"Optional[T] 只表示可以传 None，不等于「可选」（有默认值）：{item.name} 请写成「{right}」。",
                f'Optional[T] only says that None is accepted, not that there is a default: write "{right}" '
                f"for {item.name}.",
            )
            yield Problem(edits[0].start, max(edit.end for edit in edits), message, edits, safe=True)
        states_default = any(stated.value for stated in stated_defaults(item))
        if bracket.marker and has_default is False and _accepts_none(bracket.type) and not states_default:
            message = Text(
                f"{item.name} 可以传 None，但声明中没有默认值，所以不是「可选」：请写成「{right}」。",
                f'{item.name} accepts None but has no default in the declaration, so it is not 可选: write "{right}".',
            )
            yield _at_marker(bracket, bracket.marker, message, "", safe=False)
        if parameter and item.name not in parameters["stock_parameters"]:
            if parameter.start not in overstated:
                yield from _none_against_annotation(bracket, parameter, optional)
            if not parameter.annotation and (hint := hints.get(parameter.start)):
                yield from _none_against_source(bracket, item.name, hint, optional)


def _overstated(document: Document) -> Iterator[int]:
    """The offsets of parameters declared `Optional[T]` just for having a default, where the real type is plain T."""
    for entry, api in real_entries(document):
        real = {one.name: one.annotation for call in api.calls for one in call}
        for name, parameter in entry.declared.items():
            hint = real.get(name)
            is_suspect = "Optional[" in (parameter.annotation or "") and parameter.default not in (None, "None")
            if is_suspect and hint and not _accepts_none(hint):
                yield parameter.start


def _none_against_source(bracket: TypeBracket, name: str, hint: str, optional: bool) -> Iterator[Problem]:
    """Only this way round, since a type alias may hide a None; and a note, as merged pages often leave None out."""
    if _accepts_none(hint) and not _accepts_none(bracket.type):
        right = f"({excerpt(bracket.type)} | None{'，可选' if optional else ''})"
        message = Text(
            f"源码中 {name} 的类型是 {excerpt(hint)}，可以传 None，「可选」不能代替这一点：请写成「{right}」。",
            f'The source has {name} as {excerpt(hint)}, and 可选 does not say that None is accepted: write "{right}".',
        )
        yield Problem(bracket.start - 1, bracket.end + 1, message, minor=True)


def _none_against_annotation(bracket: TypeBracket, parameter: Parameter, optional: bool) -> Iterator[Problem]:
    """Only a type hint tells whether None is accepted: a bare `x=None` is documented both ways."""
    hint, name = parameter.annotation, parameter.name
    if not hint or len(hint) > _LONGEST_TYPE or hint in ("Any", "object", "Optional"):
        return
    suffix = "，可选" if optional else ""
    if _accepts_none(hint) and not _accepts_none(bracket.type):
        right = f"({excerpt(bracket.type)} | None{suffix})"
        message = Text(
            f"声明中 {name} 的类型是 {excerpt(hint)}，可以传 None，「可选」不能代替这一点：请写成「{right}」。",
            f'{name} is declared as {excerpt(hint)}, and 可选 does not say that None is accepted: write "{right}".',
        )
    elif _accepts_none(bracket.type) and not _accepts_none(hint) and parameter.default != "None":
        right = f"({excerpt(hint)}{suffix})"
        message = Text(
            f"声明中 {name} 的类型是 {excerpt(hint)}，不能传 None：请写成「{right}」。",
            f'{name} is declared as {excerpt(hint)}, which does not accept None: write "{right}".',
        )
    else:
        return
    yield Problem(bracket.start - 1, bracket.end + 1, message)


def _has_default(document: Document, item: ParameterItem, parameter: Parameter | None) -> bool | None:
    """By the declaration; for items pasted without one, by their own words. None where neither tells."""
    if parameter:
        return None if parameter.stars else parameter.default is not None
    if not document.api.declarations and any(stated.value for stated in stated_defaults(item)):
        return True
    return None


def _accepts_none(written: str) -> bool:
    """Whether the type itself admits None, as opposed to its elements, as in `list[int | None]`."""
    outer = re.sub(r"^(?:typing\.)?Union\[(.*)\]$", r"\1", _as_union(written[:_LONGEST_TYPE]))
    while (flatter := _INNERMOST.sub("", outer)) != outer:
        outer = flatter
    return bool(_NONE.search(outer))


def _union_edits(text: str, start: int) -> tuple[Edit, ...]:
    """The edits that turn each `Optional[T]` into `T | None`."""
    edits = []
    for opening in _OPTIONAL.finditer(text) if "Optional" in text else ():
        depth = 1
        for at in range(opening.end(), len(text)):
            depth += (text[at] in "[(") - (text[at] in "])")
            if not depth:
                edits += [
                    Edit(start + opening.start(), start + opening.end(), ""),
                    Edit(start + at, start + at + 1, " | None"),
                ]
                break
    return tuple(sorted(edits))


def _as_union(text: str) -> str:
    for edit in reversed(_union_edits(text, 0)):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return text


def _written_out(item: ParameterItem, optional: bool) -> str:
    written = _as_union(item.bracket.type[:_LONGEST_TYPE]) if item.bracket else ""
    written = _REMARK.split(written, 1)[0].rstrip(" ,，;；、(（")
    return f"({excerpt(written, 80) or 'T'}{'，可选' if optional else ''})"


def _at_marker(bracket: TypeBracket, marker: re.Match[str], message: Text, replacement: str, safe: bool) -> Problem:
    edit = Edit(bracket.start + marker.start(), bracket.start + marker.end(), replacement)
    return Problem(bracket.start + marker.start(1), edit.end, message, (edit,), safe)
