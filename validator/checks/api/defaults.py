"""An optional parameter states its default, and says what that default does."""

import re
from collections.abc import Iterator, Sequence

from validator.checks.registry import Cue, Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.passage import has_han
from validator.pages.api import Entry
from validator.pages.defaults import StatedDefault, canonical, is_plain_literal, stated_defaults
from validator.pages.parameter_item import ParameterItem
from validator.patterns import regex

_LONGEST_DEFAULT = 1000
_NEEDS_MEANING = ("None", "True", "False")
_LONGEST_DESCRIPTION = 10_000
_CONSEQUENCE = regex(r"\W*(?:表示|即|此时|这时|也就是|意味|则)")
_SENTENCE_END = regex("[。；]|别名|该参数为")
# What happens if the argument is given tells what happens if it is not; a demand on its value does not.
_IF_GIVEN = regex(
    r"(?:如果|若|当)(?:该参数|此参数)?被?(?:指定|设置|设定|提供|给定|配置|传入)(?![为成的]|[^。；]{0,12}[须应需])"
)
_IF_LEFT_OUT = regex(r"(?:未|不|没有?)被?(?:指定|设置|设定|提供|给定|给出|传入)")
_OPEN_CONDITION = regex(r"(?:如果|若|当)[^，。；]*$")


def _case_of(value: str) -> re.Pattern[str]:
    """`若为 True，则…` or `True 表示…`: the value, and then more than the end of the sentence."""
    value = rf"{value}[`'\" ]*+"
    return regex(
        rf"(?:如果|若|当|如|为|是|取|设|=)[^。；]{{0,40}}?{value}(?:[^。；，,]|[，,] *+[^\s。；])"
        rf"|{value}(?:[:：]|时|表示|代表|则)",
        re.IGNORECASE,
    )


_CASE_OF_NONE = _case_of("None")
# What one value of a flag does tells what the other does.
_CASE_OF_FLAG = _case_of("(?:True|False|真|假)")


@check("api-default-stated")
def default_stated(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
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


def _against_declaration(item: ParameterItem, default: str, stated: Sequence[StatedDefault]) -> Iterator[Problem | Cue]:
    declared, shown = canonical(default), excerpt(re.sub(r"^- +", "-", default))
    right = f"默认值为 {shown}，表示……" if declared in _NEEDS_MEANING else f"默认值为 {shown}"
    unnamed = Text(
        f"声明中 {item.name} 的默认值是 {shown}，这里没有写出这个值：请写成「{right}」。",
        f'The declared default of {item.name} is {shown}, which this does not name: write "{right}".',
    )
    if not stated:
        if not _IF_LEFT_OUT.search(_description(item)):
            message = Text(
                f"没有写 {item.name} 的默认值：请补上「{right}」。",
                f'The default of {item.name} is not given: add "{right}".',
            )
            yield Problem(item.start, item.end, message)
        else:
            # Words can stand for a value, but they do not tell the reader that None may be passed.
            yield Problem(item.start, item.end, unnamed) if declared == "None" else Cue(item.start, unnamed, 0.2)
        return
    if len(default) > _LONGEST_DEFAULT or not is_plain_literal(default):
        return
    if any(_agrees(canonical(one.value), declared) for one in stated if one.value):
        return
    if _names_value(item, default, stated):
        return
    rivals = [one for one in stated if _is_rival(default, one.value)]
    # Where None is declared, another value is what None comes to, not a contradiction.
    if rivals and declared != "None":
        rival = rivals[-1]
        message = Text(
            f"这里写 {item.name} 默认为 {excerpt(rival.value)}，而声明中是 {shown}："
            f"请写「默认值为 {shown}」，或改正声明。",
            f"This gives {excerpt(rival.value)} as the default of {item.name}, but the declaration has {shown}: "
            f'write "默认值为 {shown}", or correct the declaration.',
        )
        yield Problem(rival.start, rival.end, message)
    elif declared == "None":
        yield Problem(stated[-1].start, stated[-1].end, unnamed, minor=True)
    elif declared not in ("", "[]"):
        yield Cue(stated[-1].start, unnamed, 0.2)


def _agrees(stated: str, declared: str) -> bool:
    """Also `ReduceOp.SUM` for `'sum'`, and `[1, 1]` for the `1` that stands for it."""
    return declared in (stated, stated.rpartition(".")[2] if stated[:1].isalpha() else None) or (
        set(stated.strip("[]").split(",")) == set(declared.strip("[]").split(","))
    )


def _is_rival(default: str, value: str) -> bool:
    """Whether `value` is surely a value, and not a name or a word for one."""
    return bool(value) and value != "空" and (is_plain_literal(value) or (default[0] in "'\"" and value.isidentifier()))


def _names_value(item: ParameterItem, default: str, stated: Sequence[StatedDefault]) -> bool:
    """Whether the value stands in the same clause as a mention of the default, as in `'mean'（默认）`."""
    bare = default.strip("'\"")
    value = re.compile(rf"(?<![\w.]){re.escape(bare)}(?![\w])", re.ASCII)
    for one in stated:
        text, at = one.passage.text, one.start - one.passage.start
        clause = re.split("[。；]", text[max(at - 40, 0) : at])[-1] + re.split("[。；]", text[at : at + 60])[0]
        if not _is_rival(default, one.value) and value.search(clause):
            return True
    goes_on_below = any(not one.value and one.end == one.passage.end for one in stated)
    return (default == "None" or goes_on_below) and bool(value.search(_description(item)))


@check("api-default-meaning")
def default_meaning(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for entry in document.api.entries:
        if entry.items:
            yield from _unexplained(entry, parameters)


def _unexplained(entry: Entry, parameters: Parameters) -> Iterator[Problem]:
    declared, listed = entry.declared, {name for item in entry.items for name in item.names}
    has_unlisted = any(name not in listed and not one.stars for name, one in declared.items())
    for item in entry.items:
        parameter = declared.get(item.name)
        if not parameter and has_unlisted:
            continue  # It may be a declared parameter misspelt, with another default than it states.
        stated = list(stated_defaults(item))
        values = [parameter.default or ""] if parameter else [one.value for one in stated if one.value]
        default = canonical(values[-1]) if values else ""
        if default not in _NEEDS_MEANING or item.name in parameters["stock_parameters"]:
            continue
        # Where no default is stated, api-default-stated asks for the value and its meaning at once.
        is_bare = stated and not _explains(item, default, stated, parameters["explaining_phrases"])
        if is_bare and item.name not in entry.explained_above():
            message = Text(
                f"没有说明 {item.name} 取默认值 {default} 时会怎样：请写成「默认值为 {default}，表示……」。",
                f"This does not say what happens when {item.name} is left at {default}: "
                f'write "默认值为 {default}，表示……".',
            )
            yield Problem(stated[-1].start, stated[-1].end, message)


def _explains(item: ParameterItem, default: str, stated: Sequence[StatedDefault], phrases: Sequence[str]) -> bool:
    # A ban on leaving it empty does not say what an empty one does.
    rest = _description(item)[:_LONGEST_DESCRIPTION].replace("不能为空", "")
    for one in stated:
        text, start, end = one.passage.text, one.start - one.passage.start, one.end - one.passage.start
        before, after = text[max(start - 20, 0) : start], text[end : end + 200]
        goes_on = has_han(_SENTENCE_END.split(after)[0]) or _CONSEQUENCE.match(after)
        if canonical(one.value) != default or goes_on or _OPEN_CONDITION.search(before):
            return True
        rest = rest.replace(text[start:end], " ", 1)
    case = _CASE_OF_NONE if default == "None" else _CASE_OF_FLAG
    if default == "None" and _IF_GIVEN.search(rest):
        return True
    return any(phrase in rest for phrase in phrases) or bool(case.search(rest))


def _description(item: ParameterItem) -> str:
    return "\n".join(passage.text[max(item.description_start - passage.start, 0) :] for passage in item.passages)
