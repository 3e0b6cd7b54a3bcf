"""Whether a guide's Python samples can be pasted and run. Fragments are common, and are not blamed for being so."""

import ast
import re
from collections.abc import Iterator
from textwrap import dedent

from validator.checks.guide.outline import is_project_guide, without_output
from validator.checks.registry import Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Code, walk
from validator.patterns import regex
from validator.source.parsing import line_at, parse_python

_SAMPLE_CODE_AS_TOPIC = regex(r"示例代码(?!如下|[:：]|$)", re.MULTILINE)
_PROMPT = regex(r"(?:>>>|In \[\d{1,4}\]:)(?= )")
_MENTIONS_OF_A_TOPIC = 4
_LONGEST_SAMPLE = 50_000
_ELISIONS = ("...", "…", "xxx", "XXX")
# Python's words for the mistakes that are mistakes in a fragment too.
_ALWAYS_WRONG = ("invalid character", "Missing parentheses in call", "invalid non-printable")


@check("guide-example-runnable")
def example_runnable(document: Document, parameters: Parameters) -> Iterator[Problem]:
    if not is_project_guide(document):
        return
    samples = [
        block
        for block in walk(without_output(document.blocks))
        if isinstance(block, Code) and block.language in parameters["python_languages"] and block.lines
    ]
    if not _is_about_docstrings(document, parameters):
        yield from _prompts(samples)
    bound: set[str] = set()
    for sample in samples:
        source = dedent(sample.text)
        if len(source) > _LONGEST_SAMPLE:
            continue
        tree = parse_python(source)
        if isinstance(tree, SyntaxError):
            bound.update(re.findall(r"\w+", source))
            yield from _invalid(sample, source, tree)
        elif tree and "import " in source:
            yield from _unimported(sample, tree, bound, parameters)


def _is_about_docstrings(document: Document, parameters: Parameters) -> bool:
    """A page that discusses sample code, rather than announcing its own, shows the samples of API docstrings."""
    discussed = len(_SAMPLE_CODE_AS_TOPIC.findall(document.text)) >= _MENTIONS_OF_A_TOPIC
    return discussed or any(word in document.text for word in parameters["docstring_topics"])


def _on_line(sample: Code, number: int, message: Text) -> Problem:
    start, line = line_at(sample.lines, number)
    return Problem(start, start + len(line), message)


def _prompts(samples: list[Code]) -> Iterator[Problem]:
    """A sample that opens with a prompt is a session. Prompts further down are a docstring being shown."""
    for sample in samples:
        if not (prompt := _PROMPT.match(sample.text.lstrip())):
            continue
        start, line = next((start, line) for start, line in sample.lines if line.strip())
        at = start + len(line) - len(line.lstrip())
        message = Text(
            f"示例带有交互式提示符，不能直接粘贴运行：请去掉「{prompt[0]}」，把输出写在注释里。",
            f'The sample has interactive prompts, so it cannot be pasted and run: drop the "{prompt[0]}", and show '
            "output in comments.",
        )
        yield Problem(at, at + len(prompt[0]), message, minor=True, habit="prompts")


def _invalid(sample: Code, source: str, error: SyntaxError) -> Iterator[Problem]:
    if ">>>" in source or any(mark in source for mark in _ELISIONS):
        return
    is_program = source.lstrip().startswith(("import ", "from "))
    # A block that ends at a colon leaves the body to the reader.
    is_cut_short = error.msg.startswith("expected an indented block")
    is_statement = any(mark in (error.text or "") for mark in ("=", "(", "print"))
    if (is_statement and error.msg.startswith(_ALWAYS_WRONG)) or (is_program and not is_cut_short):
        cause = excerpt(error.msg, 80)
        message = Text(
            f"示例不是合法的 Python（{cause}）：请改正；如果这是输出或伪代码，请放进注释或 text 代码块。",
            f"The sample is not valid Python ({cause}): correct it, or put output and pseudocode in a comment or a "
            "text block.",
        )
        yield _on_line(sample, error.lineno or 1, message)


def _unimported(sample: Code, tree: ast.Module, bound: set[str], parameters: Parameters) -> Iterator[Problem]:
    """A well-known module that a sample with imports uses, and neither it nor an earlier sample imports."""
    used: dict[str, int] = {}
    for node in ast.walk(tree):
        match node:
            case ast.alias(name=name, asname=alias):
                bound.add(alias or name.partition(".")[0])
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                bound.add(name)
            case ast.Attribute(value=ast.Name(id=name)) if name in parameters["imports"]:
                used[name] = min(used.get(name, node.lineno), node.lineno)
    if "*" in bound or not isinstance(next(iter(tree.body), None), ast.Import | ast.ImportFrom):
        return
    if not any(isinstance(statement, ast.Expr | ast.Assign | ast.For | ast.With) for statement in tree.body):
        return  # Definitions alone illustrate a form, and run nothing.
    for name in sorted(used.keys() - bound):
        bound.add(name)
        statement = parameters["imports"][name]
        message = Text(
            f"示例用到了 {name} 却没有导入：请加上「{statement}」。",
            f'The sample uses {name} without importing it: add "{statement}".',
        )
        yield _on_line(sample, used[name], message)
