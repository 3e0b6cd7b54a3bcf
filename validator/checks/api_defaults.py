"""An optional parameter states its default, and says what that default does."""

import re
from collections.abc import Iterator, Sequence

from validator.checks.registry import Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.passage import has_han
from validator.pages.defaults import StatedDefault, canonical, is_plain_literal, stated_defaults
from validator.pages.parameter_item import ParameterItem

_NEEDS_MEANING = ("None", "True", "False")


@check("api-default-stated")
def default_stated(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for item, parameter in document.api.documented_parameters():
        stated = list(stated_defaults(item))
        if parameter and parameter.default:
            yield from _against_declaration(item, parameter.default, stated)
        elif not (parameter or stated or document.api.declarations) and item.is_marked_optional:
            message = Text(
                f"{item.name} 是可选参数，但没有写默认值：请补上「默认值为 …」。",
                f'{item.name} is optional but its default is not given: add "默认值为 …".',
            )
            yield Problem(item.start, item.end, message)


def _against_declaration(item: ParameterItem, default: str, stated: Sequence[StatedDefault]) -> Iterator[Problem]:
    declared, shown = canonical(default), excerpt(default)
    right = f"默认值为 {shown}，表示……" if declared in _NEEDS_MEANING else f"默认值为 {shown}"
    if not stated:
        message = Text(
            f"没有写 {item.name} 的默认值：请补上「{right}」。",
            f'The default of {item.name} is not given: add "{right}".',
        )
        yield Problem(item.start, item.end, message)
        return
    if not is_plain_literal(default) or any(_agrees(canonical(one.value), declared) for one in stated if one.value):
        return
    rivals = [one for one in stated if one.value and (is_plain_literal(one.value) or _is_word(default, one.value))]
    if rivals and not (declared == "None" or _names_value(item, default, stated)):
        rival = rivals[-1]
        message = Text(
            f"这里写 {item.name} 默认为 {excerpt(rival.value)}，而声明中是 {shown}：请写「默认值为 {shown}」，或改正声明。",
            f"This gives {excerpt(rival.value)} as the default of {item.name}, but the declaration has {shown}: "
            f'write "默认值为 {shown}", or correct the declaration.',
        )
        yield Problem(rival.start, rival.end, message)
    elif not _names_value(item, default, stated) and declared not in ("", "[]"):
        message = Text(
            f"声明中 {item.name} 的默认值是 {shown}，这里没有写出这个值：请写成「{right}」。",
            f'The declared default of {item.name} is {shown}, which this does not name: write "{right}".',
        )
        yield Problem(stated[-1].start, stated[-1].end, message, minor=True)


def _agrees(stated: str, declared: str) -> bool:
    """Also `ReduceOp.SUM` for `'sum'`, and `[1, 1]` for the `1` that stands for it."""
    return declared in (stated, stated.rpartition(".")[2] if stated[:1].isalpha() else None) or (
        set(stated.strip("[]").split(",")) == set(declared.strip("[]").split(","))
    )


def _is_word(default: str, value: str) -> bool:
    return default[0] in "'\"" and value.isascii() and value.isidentifier()


def _names_value(item: ParameterItem, default: str, stated: Sequence[StatedDefault]) -> bool:
    """Whether the value stands in the same clause as a mention of the default, as in `'mean'（默认）`."""
    value = re.compile(rf"(?<![\w.]){re.escape(default.strip(chr(39) + chr(34)))}(?![\w])", re.ASCII)
    for one in stated:
        text, at = one.passage.text, one.start - one.passage.start
        clause = re.split("[。；]", text[max(at - 40, 0) : at])[-1] + re.split("[。；]", text[at : at + 60])[0]
        if not one.value and value.search(clause):
            return True
    return default == "None" and bool(value.search(_description(item)))


@check("api-default-meaning")
def default_meaning(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for item, parameter in document.api.documented_parameters():
        stated = list(stated_defaults(item))
        values = [parameter.default or ""] if parameter else [one.value for one in stated if one.value]
        default = canonical(values[-1]) if values else ""
        if default not in _NEEDS_MEANING or item.name in parameters["stock_parameters"]:
            continue
        if not _explains(item, default, stated, parameters["explaining_phrases"]):
            message = Text(
                f"没有说明 {item.name} 取默认值 {default} 时会怎样：请写成「默认值为 {default}，表示……」。",
                f'This does not say what happens when {item.name} is left at {default}: write "默认值为 {default}，表示……".',
            )
            start, end = (stated[-1].start, stated[-1].end) if stated else (item.start, item.end)
            yield Problem(start, end, message)


def _explains(item: ParameterItem, default: str, stated: Sequence[StatedDefault], phrases: Sequence[str]) -> bool:
    rest = _description(item)
    for one in stated:
        after = one.passage.text[one.end - one.passage.start :][:200]
        before = one.passage.text[: one.start - one.passage.start][-20:]
        goes_on = has_han(re.split("[。；]|别名|该参数为", after)[0]) or re.match(
            r"\W*(?:表示|即|此时|这时|也就是|意味|则)", after
        )
        if canonical(one.value) != default or goes_on or re.search(r"(?:如果|若|当)[^，。；]*$", before):
            return True
        rest = rest.replace(one.passage.text[one.start - one.passage.start : one.end - one.passage.start], " ", 1)
    # What one value of a flag does tells what the other does.
    value = "None" if default == "None" else "(?:True|False|真|假)"
    condition = rf"(?:如果|若|当|如|为|是|取|设|=)[^。；]{{0,40}}?{value}[`'\" ]*(?:[^。；，,`'\" ]|[，,] *(?!默认)\S)|{value}[`'\" ]*(?:[:：]|时|表示|代表|则)"
    return any(phrase in rest for phrase in phrases) or bool(re.search(condition, rest[:5000], re.IGNORECASE))


def _description(item: ParameterItem) -> str:
    return "\n".join(passage.text[max(item.description_start - passage.start, 0) :] for passage in item.passages)
