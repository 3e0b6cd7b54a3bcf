"""The form of a parameter item, the section that it stands in, and its aliases."""

import re
from collections import defaultdict
from collections.abc import Iterator

from validator.checks.registry import Edit, Parameters, Problem, as_habit, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import passages_in
from validator.pages.api import Entry, Topic
from validator.pages.parameter_item import ParameterItem
from validator.patterns import regex

_FORM = "- **{}** (T) - ……"
_SOUND_SEPARATORS = frozenset({") - ", ") – ", "）- ", "）– ", "） - ", "） – "})
_GLUED_BULLET = regex(r"^[ \t]*+(-)\*\*\w", re.MULTILINE)
# A dash that touches what follows may be a minus sign or begin a flag.
_SIGNED = r"[!-~∞α-ω]"
_STRAY_MARKS = regex(rf"(?:(?:[-–—](?!{_SIGNED})|(?!:\w+:`)[:：，,](?![0-9]))[ \t]*)*")


@check("api-param-line-format")
def param_line_format(document: Document, parameters: Parameters) -> Iterator[Problem]:
    by_fault: dict[str, list[Problem]] = defaultdict(list)
    for entry in document.api.entries:
        for item in entry.items:
            if found := _item_fault(document.text, entry, item):
                by_fault[found[0]].append(found[1])
    if "-**" in document.text:
        by_fault["glued"] += _glued_bullets(document)
    for fault, problems in by_fault.items():
        yield from as_habit(fault, problems)


def _item_fault(text: str, entry: Entry, item: ParameterItem) -> tuple[str, Problem] | None:
    """The first thing that is wrong with the head of an item, under a name for its kind."""
    bracket, first = item.bracket, item.blocks[0]
    if not bracket and item.name not in entry.declared:
        return None  # This may be one value of a parameter, or a remark.
    lead, form = text[first.start : item.start], _FORM.format(excerpt(item.name))
    if "**" not in lead or lead == "**" * item.is_variadic:
        message = Text(f"参数名要加粗：请写成「{form}」。", f'The name is set in bold: write "{form}".')
        is_plain = not lead and bracket and not text[item.end : bracket.start - 1].strip()
        edits = (Edit(item.start, bracket.start - 1, f"**{text[item.start : item.end]}** "),) if bracket else ()
        return "bold", Problem(item.start, item.end, message, edits if is_plain else ())
    if not item.is_bulleted:
        message = Text(f"每个参数是一个列表项：请写成「{form}」。", f'Each parameter is a list item: write "{form}".')
        return "bullet", Problem(item.start, item.end, message, (Edit(first.start, first.start, "- "),))
    if not bracket or not bracket.type:
        if item.is_variadic:
            return None
        if not bracket and text.startswith(("(", "（"), item.description_start):
            message = Text(
                f"{item.name} 的类型要紧跟在名字后面，括号要成对：请写成「{form}」。",
                f'The type of {item.name} directly follows the name, in brackets that pair up: write "{form}".',
            )
            return "bracket", Problem(item.start, item.end, message)
        message = Text(
            f"{item.name} 后面缺少写在括号里的类型：请写成「{form}」。",
            f'{item.name} lacks its type in brackets: write "{form}".',
        )
        return "type", Problem(item.start, item.end, message)
    if text.startswith("**", bracket.end + 1) and "**" not in text[item.end : bracket.start]:
        message = Text(f"只加粗参数名，不加粗类型：请写成「{form}」。", f'Only the name is bold: write "{form}".')
        return "extent", Problem(item.start, bracket.end + 1, message)
    problem = _separator(text, item, bracket.end)
    return ("spacing" if problem.minor else "separator", problem) if problem else None


def _separator(text: str, item: ParameterItem, closing: int) -> Problem | None:
    stray = _STRAY_MARKS.match(text, item.description_start, item.blocks[0].end)
    end = stray.end() if stray else item.description_start
    written = text[closing:end]
    if written in _SOUND_SEPARATORS or end == item.blocks[0].end or "\n" in written or "*" in written:
        return None
    if re.sub(r"\s+", " ", written) in _SOUND_SEPARATORS:
        return None
    mark = written[1:].strip()
    if mark in ("-", "–"):
        message = Text(
            "类型和说明之间的「-」两侧各留一个空格。", "Put a space on each side of the dash after the type."
        )
    elif mark:
        message = Text(
            f"类型和说明之间用「 - 」，不用「{excerpt(mark)}」。",
            f'A spaced dash, not "{excerpt(mark)}", goes between the type and the description.',
        )
    else:
        message = Text("类型和说明之间缺少「 - 」。", 'The " - " between the type and the description is missing.')
    safe = not (written.endswith(("-", "–", "—")) and re.match(_SIGNED, text[end]))
    edit = Edit(closing + 1, end, " - ")
    return Problem(closing, closing + len(written.rstrip()), message, (edit,), safe, minor=mark in ("-", "–", "—"))


def _glued_bullets(document: Document) -> Iterator[Problem]:
    message = Text(
        "列表符号「-」后面要有空格，否则不是列表项。", 'Without a space after the "-", this is not a list item.'
    )
    for section in document.api.sections_on(Topic.PARAMETERS, Topic.KEYWORD_PARAMETERS):
        for passage in passages_in(section.blocks):
            for bullet in _GLUED_BULLET.finditer(passage.text):
                at = passage.start + bullet.end(1)
                yield Problem(at - 1, at, message, (Edit(at, at, " "),))


@check("api-keyword-section")
def keyword_section(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for entry in document.api.entries:
        if not entry.items:
            continue
        declared, misplaced = entry.declared, []
        for item in entry.items:
            parameter = declared.get(item.name)
            if not parameter or parameter.stars or parameter.keyword_only == item.is_under_keywords:
                continue
            if item.is_under_keywords:
                message = Text(
                    f"{item.name} 在声明中不在 * 之后，不是仅关键字参数：请移到「参数」一节，或在声明里补上 *。",
                    f"{item.name} does not follow * in the declaration, so it is not keyword-only: "
                    "move it to 参数, or add the * to the declaration.",
                )
                yield Problem(item.start, item.end, message)
            elif not any(mark in one.text for one in item.passages for mark in parameters["keyword_only_marks"]):
                message = Text(
                    f"{item.name} 在声明中位于 * 之后，只能按名字传入：请移到「参数」之后的「关键字参数」一节。",
                    f"{item.name} follows * in the declaration: move it to a 关键字参数 section after 参数.",
                )
                misplaced.append(Problem(item.start, item.end, message, minor=True))
        is_variadic = any(parameter.stars == "*" for parameter in declared.values())
        if misplaced and not is_variadic and document.surroundings.edition != "2024":
            yield from as_habit("misplaced", misplaced)


@check("api-param-alias")
def param_alias(document: Document, parameters: Parameters) -> Iterator[Problem]:
    if "别名" not in document.text:
        return
    for entry in document.api.entries:
        for item in entry.alias_items:
            message = Text(
                f"别名 {item.name} 不单独列一项：请删去这一项，在原参数的说明末尾写「别名 ``{item.name}``。」。",
                f'An alias gets no item: remove this one, and end its parameter with "别名 ``{item.name}``。".',
            )
            yield Problem(item.start, item.end, message)
        for item in entry.items:
            if problem := _alias_clause(document.text, item):
                yield problem


def _alias_clause(text: str, item: ParameterItem) -> Problem | None:
    clause = item.alias_clause
    if not clause:
        return None
    right = f"别名 {' 或 '.join(f'``{excerpt(name)}``' for name in clause.names[:5])}。"
    if item.name in clause.names:
        message = Text(
            f"{item.name} 的别名写成了它自己：请写出另一个名字，或删去这句。",
            f"{item.name} is given as its own alias: name the other spelling, or remove this.",
        )
        return Problem(clause.start, clause.end, message)
    if (
        text.count("``", clause.start, clause.end) < 2 * len(clause.names)
        and ":`" not in text[clause.start : clause.end]
    ):
        message = Text(f"别名要写成代码：「{right}」。", f'An alias is a literal: write "{right}".')
    elif "默认" in text[clause.end : clause.passage_end]:
        message = Text(f"「{right}」写在这一项的最后，默认值之后。", f'"{right}" ends the item, after the default.')
    else:
        return None
    return Problem(clause.start, clause.end, message, minor=True)
