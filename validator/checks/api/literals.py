"""Code and formulas in prose each have their own markup."""

import re
from collections.abc import Iterator

from validator.checks.registry import Edit, Parameters, Problem, as_habit, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Math
from validator.markup.passage import Mask, Passage, Span, has_han
from validator.patterns import regex

_CODE = regex(r"""[A-Za-z_][\w.]*(?:\(\)| ?=+ ?[-\w.'"]+)?|-?[0-9.]+|(['"])[\w.:-]+\1""", re.ASCII)
_WORD = regex(r"[A-Za-z]+")
_LONGEST_NAME = 60
_CONSTANTS = frozenset({"True", "False", "None", "bool", "int", "float", "str", "list", "tuple", "dict"})
_ROLE_ENDINGS = (":", "attr: ", "code: ", "math: ", "ref: ")
_CURLY = regex(r"[‘“’”]([A-Za-z_][\w.:-]{0,60})[’”‘“]", re.ASCII)
_BEFORE_A_VALUE = regex(r"(?:值|设|设置|默认)[为是] ?$")
_LATEX = regex(
    r"\$\$|\\\([^\n]{1,200}?\\\)|\$[^$\s][^$\n]{0,200}?(?<=\S)\$|(?<!\\)\\++([A-Za-z]{2,})|(?<=[A-Za-z0-9)])[_^]\{"
)
# Text, and arguments that are names rather than mathematics.
_UPRIGHT = regex(
    r"\\(?:text\w*|math\w+|operatorname\*?|[mh]box|begin|end|label|tag|color) *(?:\{(?:[^{}]|\{[^{}]*\}){0,300}\}){1,2}"
    r"|\{\\rm[^{}]{0,300}\}|\\[A-Za-z]+|:\w+:.*"
)
_RUN_TOGETHER = regex(
    r"(?<![\w^])(?:[A-Za-z]{3,}+(?: +[A-Za-z]{3,}+(?![\w(\\]))+|(?:if|where|when) +(?=[A-Za-z]))"
    r"|(?<![\w^])(?P<subscript>[a-z]{3,}+(?:_[a-z]{4,}+)+)|(?<!\w)(?P<word>otherwise|else)(?!\w)",
    re.ASCII,
)


@check("rst-code-literal")
def code_literal(document: Document, parameters: Parameters) -> Iterator[Problem]:
    yield from as_habit("backticks", _single_backticks(document))
    if any(quote in document.text for quote in "‘’“”"):
        yield from as_habit("quotes", _curly_quotes(document))


def _single_backticks(document: Document) -> Iterator[Problem]:
    text = document.text
    names: set[str] | None = None
    for passage in document.passages:
        for span in passage.spans:
            if span.end - span.start != len(span.text) + 2 or text[span.start] != "`":
                continue
            # Broken markup is rst-inline-markup's to report.
            is_sound = "`" not in passage.prose and not text.endswith(_ROLE_ENDINGS, 0, span.start)
            if is_sound and not passage.rigid and not _touches_han(text, span) and _CODE.fullmatch(span.text):
                if _WORD.fullmatch(span.text) and span.text not in _CONSTANTS:
                    # A plain word may be a term, for which italics are right.
                    names = _names_in_code(document) if names is None else names
                    is_value = _BEFORE_A_VALUE.search(text, max(span.start - 6, 0), span.start)
                    if span.text not in names and not is_value:
                        continue
                code = excerpt(span.text)
                message = Text(
                    f"单个反引号显示为斜体而不是代码：请写成「``{code}``」。",
                    f'Single backticks give italics, not code: write "``{code}``".',
                )
                edits = (Edit(span.start, span.start + 1, "``"), Edit(span.end - 1, span.end, "``"))
                yield Problem(span.start, span.end, message, edits)


def _names_in_code(document: Document) -> set[str]:
    """The page's parameters, and the strings that are their defaults."""
    names: set[str] = set()
    for entry in document.api.entries:
        names.update(name for item in entry.items for name in item.names)
        for name, parameter in entry.declared.items():
            names.update((name, (parameter.default or "").strip("'\"")))
    return names


def _touches_han(text: str, span: Span) -> bool:
    return has_han(text[max(span.start - 1, 0) : span.start] + text[span.end : span.end + 1])


def _curly_quotes(document: Document) -> Iterator[Problem]:
    in_items = {passage.start for entry in document.api.entries for item in entry.items for passage in item.passages}
    for passage in document.passages:
        for quoted in _CURLY.finditer(passage.prose):
            # Elsewhere, a plain word in quotation marks may be a term.
            is_value = _BEFORE_A_VALUE.search(passage.prose, max(quoted.start() - 6, 0), quoted.start())
            if passage.start in in_items or "_" in quoted[1] or is_value:
                message = Text(
                    f"代码里的取值不用中文引号：请写成「``{quoted[1]}``」，字符串可写成「``'{quoted[1]}'``」。",
                    f"A value in code takes no curly quotation marks: write ``{quoted[1]}``, "
                    f"or ``'{quoted[1]}'`` for a string.",
                )
                yield Problem(passage.start + quoted.start(), passage.start + quoted.end(), message)


@check("rst-math")
def math(document: Document, parameters: Parameters) -> Iterator[Problem]:
    text = document.text
    if "\\" in text or "$" in text or "{" in text:
        misnamed = _undeclared_names(document) if "$" in text or "_{" in text else {}
        raw = (_raw_latex(one, parameters["latex_commands"], misnamed.get(one.start, 0)) for one in document.passages)
        yield from as_habit("raw", filter(None, raw))
    if "math:" not in text:
        return
    formulas = [(block.start, block.end) for block in document.api.blocks if isinstance(block, Math)]
    formulas += ((span.start, span.end) for one in document.passages for span in one.spans if span.kind is Mask.MATH)
    words = (_bare_words(text, text.index(":", start + 1) + 2, end) for start, end in sorted(formulas))
    yield from as_habit("words", filter(None, words))


def _undeclared_names(document: Document) -> dict[int, int]:
    """Where an item's name ends, by the start of its passage. Such a name needs correcting, and not typesetting."""
    return {
        item.passages[0].start: max(item.end, document.text.find("**", item.end, item.end + _LONGEST_NAME))
        for entry in document.api.entries
        if (declared := entry.declared)
        for item in entry.items
        if item.name not in declared and document.text.endswith("**", 0, item.start)
    }


def _raw_latex(passage: Passage, commands: list[str], start: int) -> Problem | None:
    text = passage.text
    if "\\" not in text and "$" not in text and "{" not in text:
        return None
    in_single_backticks = {
        at
        for span in passage.spans_of(Mask.CODE)
        if span.end - span.start == len(span.text) + 2 and text[span.start - passage.start - 1] != ":"
        for at in range(span.start - passage.start, span.end - passage.start)
    }
    for found in _LATEX.finditer(text, max(start - passage.start, 0)):
        last = found.end() - 1
        is_exposed = passage.prose[last] == text[last] or last in in_single_backticks
        if is_exposed and (found[1] in commands if found[1] else found[0].isascii()):
            message = Text(
                f"LaTeX（{excerpt(found[0], 30)}）不要直接写在正文里：请放进 :math:`…`，独立的公式用「.. math::」。",
                f"LaTeX ({excerpt(found[0], 30)}) does not belong in prose: put it in :math:`…`, "
                'or under ".. math::" if it stands alone.',
            )
            return Problem(passage.start + found.start(), passage.start + found.end(), message)
    return None


def _bare_words(text: str, start: int, end: int) -> Problem | None:
    if not _RUN_TOGETHER.search(text, start, end):
        return None
    words = _RUN_TOGETHER.search(_UPRIGHT.sub(lambda upright: "#" * len(upright[0]), text[start:end]))
    if not words:
        return None
    shown = excerpt(words[0])
    if words["subscript"]:
        right = shown.replace("_", "\\_")
        message = Text(
            f"公式里的 {shown} 只有下划线后的第一个字母会变成下标：名称请写成「{right}」，下标请用花括号括起来。",
            f'In a formula, {shown} gets a subscript of one letter: write "{right}" for a name, '
            "or put braces round a subscript.",
        )
    elif words["word"]:
        message = Text(
            f"公式会把 {shown} 排成一串变量：请写成「\\text{{{shown}}}」。",
            f'A formula sets {shown} as a row of variables: write "\\text{{{shown}}}".',
        )
    else:
        right = shown + " " * words[0].endswith(" ")
        message = Text(
            f"公式会忽略空格，「{shown}」会和相邻的字母连成一串：请写成「\\text{{{right}}}」。",
            f'A formula ignores spaces, so "{shown}" runs together: write "\\text{{{right}}}".',
        )
    return Problem(start + words.start(), start + words.start() + len(words[0].rstrip()), message, minor=True)
