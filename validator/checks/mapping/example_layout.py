"""Which conversion examples belong on a page, and the form that each one takes."""

import ast
import re
from collections.abc import Iterable, Iterator

from validator.checks.mapping.derivation import Derivation, derive
from validator.checks.mapping.remarks import lacks_ruling
from validator.checks.mapping.vocabulary import Difference
from validator.checks.registry import Edit, Parameters, Problem, check, excerpt
from validator.checks.spelling import is_slip
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Heading
from validator.pages.comparison import Shape
from validator.pages.mapping import ConversionExample, Overload, Row
from validator.pages.snippet import Half
from validator.patterns import regex

_CONVERT = regex(r"(?<![不无])需要?(?:进行)?转写")
_DROP = regex(r"(?<!不)可以?直接删[除去]")
_VERDICT = regex("转写|删除")
_MARKERS = {"torch": "# PyTorch 写法", "paddle": "# Paddle 写法"}
_RETURNS = "返回"
_CONDITIONS = ("当", "若", "如果")
_IMPOSSIBLE = regex("(?:无|无法|不支持)转写")
_WORD = regex(rf"\w+|{_RETURNS}", re.ASCII)


def _converts(row: Row) -> bool:
    return row.says(_CONVERT)


def _is_droppable(row: Row) -> bool:
    return row.says(_DROP) and not _converts(row)


def _is_among(category: str, labels: Iterable[str]) -> bool:
    return category.replace(" ", "").lower() in (label.replace(" ", "").lower() for label in labels)


def _rows_by_name(overload: Overload) -> dict[str, Row]:
    rows = {name: row for row in overload.rows for name in row.torch_names}
    result = next((row for row in overload.rows if _RETURNS in row.torch.text), None)
    return rows | ({_RETURNS: result} if result else {})


def _subjects(overload: Overload, example: ConversionExample, rows: dict[str, Row]) -> list[Row]:
    """The rows that an example is about: those that its heading names, or else the torch-only ones that it passes."""
    if example.heading:
        # An argument in a condition says when the result differs, and is not what gets converted.
        if _RETURNS in rows and example.heading.passage.plain.startswith(_CONDITIONS):
            return [rows[_RETURNS]]
        named = _WORD.findall(re.split("[：:]", example.heading.passage.plain)[0])
        if subjects := [rows[name] for name in named if name in rows]:
            return subjects
    passed = (rows[name] for pair in example.pairs for name in overload.passed(pair) if name in rows)
    return [row for row in passed if row.is_torch_only or _converts(row)]


def _opening(document: Document, example: ConversionExample) -> tuple[int, int]:
    if example.heading and example.heading.passage.text:
        return example.heading.passage.start, example.heading.passage.end
    start = (example.code or example.blocks)[0].start
    return start, document.end_of_line(start)


def _wants_no_example(document: Document, one: Derivation) -> bool:
    known = one.words.of("example-unneeded")
    labels = known["categories"] + known["categories_in_2024"] * (document.surroundings.edition == "2024")
    if not _is_among(document.mapping.category, labels):
        return False
    # Where something needs converting, it is the category that is wrong.
    if any(_converts(remark.entry.row) or lacks_ruling(one, remark) for remark in one.remarks):
        return False
    return (derive(document).correction or 0) < Difference.TORCH_MORE


@check("mapping-example-unneeded")
def example_unneeded(document: Document, parameters: Parameters) -> Iterator[Problem]:
    category = document.mapping.category
    for one in derive(document).overloads:
        overload = one.overload
        if not (examples := [example for example in overload.examples if example.code]):
            continue
        has_converts = any(map(_converts, overload.rows))
        if _wants_no_example(document, one):
            message = Text(
                f"「{category}」类的文档不写转写示例：请删去这一节；若确实需要转写，请改正分类。",
                f"A page of the category {category} has no example: remove the section, or correct the category if "
                "something does need converting.",
            )
            yield Problem(*_opening(document, examples[0]), message)
            continue
        rows = _rows_by_name(overload)
        for example in examples:
            subjects = _subjects(overload, example, rows)
            if subjects and all(map(_is_droppable, subjects)) and (example.heading or not has_converts):
                name = excerpt(subjects[0].torch.plain)
                message = Text(
                    f"{name} 标注了「可直接删除」，不需要转写示例：请删去这个示例。",
                    f"{name} is marked 可直接删除, so it gets no example: remove this one.",
                )
                yield Problem(*_opening(document, example), message)
            elif not rows and example.heading_names[:1] == ["out"] and _is_among(category, parameters["composites"]):
                message = Text(
                    "组合实现的文档只需展示组合本身：不必为 out 单独写示例。",
                    "A composite page shows the composite itself, with no example of its own for out.",
                )
                yield Problem(*_opening(document, example), message, minor=True)


@check("mapping-example-orphan")
def example_orphan(document: Document, parameters: Parameters) -> Iterator[Problem]:
    page, is_strict = document.mapping, document.surroundings.edition == "2025"
    if not any(overload.examples for overload in page.overloads) or not _is_among(
        page.category, parameters["categories"]
    ):
        return
    for one in derive(document).overloads:
        overload = one.overload
        rows, has_converts = _rows_by_name(overload), any(map(_converts, overload.rows))
        awaited = _awaiting_a_verdict(one) if Difference.COMPOSITE not in derive(document).means else set()
        for example in overload.examples:
            if not example.heading or not (example.code or is_strict) or not (overload.rows or is_strict):
                continue
            subjects = _subjects(overload, example, rows)
            # A droppable argument's example is unneeded, and a torch-only row with no stock verdict has a finding.
            if any(
                _converts(row) or _is_droppable(row) or (row.is_torch_only and not row.says(_IMPOSSIBLE))
                for row in subjects
            ):
                continue
            named = {name for row in subjects for name in row.torch_names or [_RETURNS]} | set(
                _WORD.findall(example.heading.passage.plain)
            )
            if awaited & named or (awaited and not subjects):
                continue
            if subjects:
                name = excerpt(subjects[0].torch.plain)
                message = Text(
                    f"这里给出了 {name} 的示例，表格里它的备注却没有写「需要转写」：请补上这句话，或删去示例。",
                    f"{name} has this example, but its remark does not say 需要转写: add that, or remove the example.",
                )
            elif not has_converts:
                message = Text(
                    "表格里没有任何一行标注「需要转写」，这个示例没有对应的行：请在相应的备注里写明，或去掉这个标题。",
                    "No row is marked 需要转写, so this example belongs to none: mark its row, or remove the heading.",
                )
            else:
                continue
            yield Problem(*_opening(document, example), message, minor=not is_strict)


def _awaiting_a_verdict(one: Derivation) -> set[str]:
    """The arguments, and the result, for which another convention already asks for a row or a verdict."""
    names = set(one.comparison.torch.unlisted)
    for remark in one.remarks:
        if lacks_ruling(one, remark):
            names.update(remark.entry.torch or [_RETURNS])
    if Difference.RETURN in one.claims and not one.comparison.shaped(Shape.RETURN):
        names.add(_RETURNS)
    return names


@check("mapping-example-format")
def example_format(document: Document, parameters: Parameters) -> Iterator[Problem]:
    page = document.mapping
    loose_markers: list[Edit] = []
    for one in derive(document).overloads:
        overload = one.overload
        if overload.stray_code and not (overload.examples or overload.paddle):
            start = overload.stray_code[0].start
            message = Text(
                "组合实现也按模板写：放在「### 转写示例」下，"
                "先写「# PyTorch 写法」，再写「# Paddle 写法」，不要只给一个函数。",
                'Show a composite in the template\'s form, not as a bare helper: under "### 转写示例", put '
                '"# PyTorch 写法" and then "# Paddle 写法".',
            )
            yield Problem(start, document.end_of_line(start), message)
        # There is no use in laying out an example that has to go.
        if not overload.examples or _wants_no_example(document, one):
            continue
        converted = dict.fromkeys(name for row in overload.rows if _converts(row) for name in row.torch_names)
        named = {name for example in overload.examples for name in example.heading_names}
        unnamed = {name: None for name in converted if name not in named}
        # A torch-only row that gives no verdict yet will need a heading too.
        undecided = (row for row in overload.rows if row.is_torch_only and not _VERDICT.search(row.remark.text))
        awaited = unnamed | {name: None for row in undecided for name in row.torch_names if name not in named}
        for example in overload.examples:
            if not any(code.is_fenced for code in example.code):
                continue
            if example.heading:
                yield from _heading(document, overload, example, example.heading, unnamed, parameters)
            elif not _is_among(page.category, parameters["categories_without_headings"]) and (
                names := _covered(overload, example, awaited) or unnamed
            ):
                name = excerpt(next(iter(names)))
                message = Text(
                    f"示例缺少标题：每个转写各用一个四级标题写明参数，如「#### {name}：参数的功能」。",
                    f'This example has no heading: give each conversion its own, as in "#### {name}：what it does".',
                )
                yield Problem(*_opening(document, example), message)
            yield from _halves(document, example, parameters)
            loose_markers += filter(None, (_marker_edit(document, half) for half in example.halves))
    if loose_markers:
        first = loose_markers[0]
        written = excerpt(document.text[first.start : first.end])
        message = Text(
            f"两种写法的注释是固定的：请把「{written}」写成「{first.text}」。",
            f'The comments over the halves are fixed: write "{first.text}" for "{written}".',
        )
        yield Problem(first.start, first.end, message, tuple(loose_markers), minor=True)


def _covered(overload: Overload, example: ConversionExample, names: dict[str, None]) -> list[str]:
    """Those of `names` that the example converts: the keywords that differ between its halves, if it has any."""
    if not example.halves:
        used = [word for code in example.code for word in _WORD.findall(code.text)]
    else:
        calls = ((pair.torch, call) for pair in example.pairs for call in overload.torch_calls(pair.torch))
        kept = {
            _source(pair.paddle, word) for pair in example.pairs for call in pair.paddle.calls for word in call.keywords
        }
        used = [word.arg or "" for half, call in calls for word in call.keywords if _source(half, word) not in kept]
    return [name for name in dict.fromkeys(used) if name in names]


def _source(half: Half, keyword: ast.keyword) -> str:
    """A keyword argument's first line, without spaces."""
    start, end = half.span(keyword)
    offset, line = half.line(keyword.lineno)
    return line[start - offset : end - offset].replace(" ", "")


def _heading(
    document: Document,
    overload: Overload,
    example: ConversionExample,
    heading: Heading,
    unnamed: dict[str, None],
    parameters: Parameters,
) -> Iterator[Problem]:
    span = _opening(document, example)
    if document.mapping.category in parameters["categories_that_forbid_headings"]:
        message = Text(
            f"「{document.mapping.category}」类的示例不加四级标题：请去掉这个标题。",
            f"In the category {document.mapping.category} the example has no heading: remove this one.",
        )
        yield Problem(*span, message, minor=True)
    elif heading.level != 4:
        message = Text(
            "示例的标题应是四级标题：请以「#### 」开头。", 'An example\'s heading is of level 4: use "#### ".'
        )
        yield Problem(*span, message)
    elif unnamed and (missing := _covered(overload, example, unnamed)):
        for name in missing:
            del unnamed[name]
        # A misspelt name is a typo.
        if not any(is_slip(word, missing[0]) for word in example.heading_names):
            names = excerpt("、".join(missing))
            message = Text(
                f"这个示例转写了 {names}，标题却没有提到：请写出涉及的每个参数，如「#### 参数 1、参数 2：功能」。",
                f'This example converts {names}, which its heading omits: name each argument, as in "#### a、b：…".',
            )
            yield Problem(*span, message)


def _halves(document: Document, example: ConversionExample, parameters: Parameters) -> Iterator[Problem]:
    halves = example.halves
    if not halves:
        code = example.code[0]
        if code.language in ("python", "") and not any(word in code.text for word in parameters["unpaired_recipes"]):
            message = Text(
                "示例要成对：先在「# PyTorch 写法」下给出原来的代码，再在「# Paddle 写法」下给出转写后的代码。",
                'An example has two halves: the original under "# PyTorch 写法", then its conversion under '
                '"# Paddle 写法".',
            )
            yield Problem(code.start, document.end_of_line(code.start), message)
        return
    # A half under the wrong comment is reported as a wrong example.
    if any(_uses_other_framework(half) for half in halves):
        return
    if halves[0].framework == "paddle":
        message = Text(
            "「# Paddle 写法」之前要先给出「# PyTorch 写法」。", 'A "# PyTorch 写法" half comes before "# Paddle 写法".'
        )
        yield Problem(*halves[0].marker, message)
    elif halves[-1].framework == "torch":
        message = Text(
            "这段 PyTorch 写法后面缺少「# Paddle 写法」。", 'No "# Paddle 写法" half follows this PyTorch half.'
        )
        yield Problem(*halves[-1].marker, message)


def _uses_other_framework(half: Half) -> bool:
    return ("paddle" if half.framework == "torch" else "torch") in half.names


def _marker_edit(document: Document, half: Half) -> Edit | None:
    """For a marker in other words than the template's. Its case, and a condition around it, pass."""
    start, end = half.marker
    loose = re.match(
        r"#+ *(?:torch *写法|(?:(?:py)?torch|paddle(?:paddle)?) *(?:版本|中的写法|代码|示例|实现|$))",
        document.text[start:end],
        re.IGNORECASE,
    )
    return Edit(start, start + loose.end(), _MARKERS[half.framework]) if loose else None
