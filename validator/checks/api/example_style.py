"""What the text of an example shows, where a page still writes one out. Nothing here runs it."""

import ast
from collections.abc import Iterator

from validator.checks.api.written_examples import example_copy_from
from validator.checks.registry import Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Code, walk
from validator.pages.api import Section, Topic
from validator.source.parsing import line_at, parse_python

_LONGEST_EXAMPLE = 20_000
Lines = list[tuple[int, str]]


@check("api-example-style")
def example_style(document: Document, parameters: Parameters) -> Iterator[Problem]:
    if "code" not in document.text and ">>>" not in document.text:
        return
    if document.api.title and not document.api.declarations:
        return  # An overview's code is part of a tutorial.
    unprompted: list[tuple[Section, Code]] = []
    others: list[Problem] = []
    for section in document.api.sections_on(Topic.EXAMPLE):
        for block in walk(section.blocks):
            if not isinstance(block, Code) or block.language not in parameters["python_languages"]:
                continue
            if not block.lines or block.end - block.start > _LONGEST_EXAMPLE:
                continue
            prompted = [(at + 4, line[4:]) for at, line in block.lines if line.startswith((">>> ", "... "))]
            if not any(line.startswith(">>>") for _, line in block.lines):
                unprompted.append((section, block))
                prompted = []
            shows_output = any(line and not line.startswith((">>>", "...", "#")) for _, line in block.lines)
            others += _code(prompted or list(block.lines), bool(prompted) and shows_output, parameters)
    if unprompted and (kept := _not_to_be_replaced(document, unprompted)):
        message = Text(
            "示例代码按交互式的写法：语句以「>>> 」开头，续行以「... 」开头，输出直接写在下面。",
            'Write an example as a session: ">>> " before a statement, "... " before its further lines, '
            "and the output below.",
        )
        start = kept[0].lines[0][0]
        yield Problem(start, document.end_of_line(start), message, minor=True)
    yield from others


def _not_to_be_replaced(document: Document, examples: list[tuple[Section, Code]]) -> list[Code]:
    """Prompts are no use in a section that is to become a COPY-FROM line."""
    convention = document.rulebook.convention("api-example-copy-from")
    found = example_copy_from(document, convention.parameters) if convention else ()
    starts = {one.start for one in found if isinstance(one, Problem)}
    sections = document.api.sections_on(Topic.EXAMPLE)
    replaced = {one.title_start for one in sections if any(block.start in starts for block in walk(one.blocks))}
    return [block for section, block in examples if section.title_start not in replaced]


def _on_line(lines: Lines, number: int, message: Text, minor: bool = False) -> Problem:
    start, line = line_at(lines, number)
    return Problem(start, start + len(line), message, minor=minor)


def _code(lines: Lines, shows_output: bool, parameters: Parameters) -> Iterator[Problem]:
    tree = parse_python("\n".join(line for _, line in lines))
    if isinstance(tree, SyntaxError):
        cause = excerpt(tree.msg)
        message = Text(f"示例不是合法的 Python，无法运行（{cause}）。", f"The example is not valid Python ({cause}).")
        yield _on_line(lines, tree.lineno or 1, message)
    if not isinstance(tree, ast.Module):
        return
    first_uses: dict[str, int] = {}
    for node in ast.walk(tree):
        for name in _names(node):
            line = getattr(node, "lineno", 1)
            first_uses[name] = min(line, first_uses.get(name, line))
    for name in parameters["retired_names"]:
        if line := first_uses.get(f".{name}", 0):
            message = Text(
                f"示例不再使用 {name}：请改用 paddle 当前的公开 API。",
                f"Examples no longer use {name}: use the current public API of paddle.",
            )
            yield _on_line(lines, line, message)
    for name in parameters["third_party_modules"]:
        if line := first_uses.get(name, 0):
            message = Text(
                f"示例尽量不引入 {name}：构造输入请用 paddle.to_tensor、paddle.rand 等。",
                f"Do without {name} where you can: build inputs with paddle.to_tensor, paddle.rand and so on.",
            )
            yield _on_line(lines, line, message, minor=True)
    random = [first_uses[f".{name}"] for name in parameters["random_functions"] if f".{name}" in first_uses]
    if random and shows_output and ".seed" not in first_uses and ".shape" not in first_uses:
        message = Text(
            "输入是随机的，读者得不到所示的输出：请改用固定的输入，或先调用 paddle.seed。",
            "The input is random, so a reader will not get the output shown: fix the input, or call paddle.seed first.",
        )
        yield _on_line(lines, min(random), message, minor=True)


def _names(node: ast.AST) -> list[str]:
    """An imported top-level module as it is; an attribute or a submodule after a dot."""
    if isinstance(node, ast.Attribute):
        return [f".{node.attr}"]
    if isinstance(node, ast.Import):
        paths = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        paths = [f"{node.module}.{alias.name}" for alias in node.names]
    else:
        return []
    return [f".{part}" if index else part for path in paths for index, part in enumerate(path.split("."))]
