"""The code of a conversion example: its PyTorch and Paddle halves, parsed but never run."""

import ast
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from equivalence.names import dotted_name as dotted_name
from equivalence.names import last_name as last_name
from equivalence.pair import Framework as Framework
from validator.markup.blocks import Code
from validator.patterns import regex
from validator.source.parsing import MAX_LINE_CHARACTERS, line_at, parse_python

# Checks compare a half's calls and statements with each other. No longer half is run, either.
MAX_CHARACTERS = 10_000

_NAME = r"(?:(?P<torch>(?:py)?torch(?:vision)?)|paddle(?:paddle|nlp|formers)?)"
# `# PyTorch 写法`, `# paddle:` and `# 当 sorted 为 True 时，torch 写法` mark a half; `# PyTorch 的参数…` does not.
_MARKER = regex(
    rf"\s*+#++\s*+(?:.{{0,80}}?(?<![a-z.]))??{_NAME}"
    r"(?: ?(?:的|中|等价|组合|对应)? ?(?:写法|版本|示例|代码|实现)|\s*+[:：]?\s*+$)",
    re.IGNORECASE,
)


@dataclass
class Half:
    """The lines under one marker comment."""

    framework: Framework
    marker: tuple[int, int]
    lines: list[tuple[int, str]]

    @cached_property
    def _code(self) -> list[str]:
        lines = [line for _, line in self.lines] or [""]
        return textwrap.dedent("\n".join(lines)).split("\n") if lines[0][:1] in " \t" else lines

    @cached_property
    def code(self) -> str:
        return "\n".join(self._code).rstrip()

    @cached_property
    def _parsed(self) -> ast.Module | SyntaxError | None:
        if len(self.code) > MAX_CHARACTERS or any(len(line) > MAX_LINE_CHARACTERS for line in self._code):
            return None
        return parse_python("\n".join(self._code))

    @property
    def error(self) -> SyntaxError | None:
        return self._parsed if isinstance(self._parsed, SyntaxError) else None

    @property
    def statements(self) -> Sequence[ast.stmt]:
        return self._parsed.body if isinstance(self._parsed, ast.Module) else ()

    @cached_property
    def nodes(self) -> Sequence[ast.AST]:
        """As `ast.walk` gives them, but a third faster for not looking into names and constants."""
        found: list[ast.AST] = []
        for statement in self.statements:
            nodes: list[ast.AST] = [statement]
            for node in nodes:
                if not isinstance(node, (ast.Name, ast.Constant)):
                    nodes += ast.iter_child_nodes(node)
            found += nodes
        return found

    @cached_property
    def calls(self) -> Sequence[ast.Call]:
        return [node for node in self.nodes if isinstance(node, ast.Call)]

    @cached_property
    def names(self) -> set[str]:
        """The bare names that the code reads or assigns."""
        return {node.id for node in self.nodes if isinstance(node, ast.Name)}

    def calls_to(self, api: str) -> list[ast.Call]:
        """The calls that end in the API's own name, be it as a function or as a method."""
        return self._calls_by_name.get(api.rpartition(".")[2], [])

    @cached_property
    def _calls_by_name(self) -> dict[str, list[ast.Call]]:
        calls: dict[str, list[ast.Call]] = {}
        for call in self.calls:
            calls.setdefault(last_name(call.func), []).append(call)
        return calls

    @cached_property
    def bound_names(self) -> set[str]:
        """The names that the code itself assigns, imports or defines."""
        names = set()
        for node in self.nodes:
            if isinstance(node, ast.Name):
                if isinstance(node.ctx, ast.Store):
                    names.add(node.id)
            elif isinstance(node, ast.arg):
                names.add(node.arg)
            elif isinstance(node, ast.alias):
                names.add((node.asname or node.name).partition(".")[0])
            elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.ExceptHandler)):
                names.add(node.name or "")
        return names

    def line(self, number: int) -> tuple[int, str]:
        return line_at(self.lines, number)

    def offset(self, line: int, column: int) -> int:
        """The source offset of a position as Python counts it: lines from 1, characters from 0."""
        index = min(max(line, 1), len(self.lines)) - 1
        start, text = self.lines[index]
        return start + min(len(text) - len(self._code[index]) + column, len(text))

    def span(self, node: ast.expr | ast.stmt | ast.keyword) -> tuple[int, int]:
        def offset(line: int, byte: int) -> int:
            return self.offset(line, len(self._code[line - 1].encode()[:byte].decode(errors="ignore")))

        return offset(node.lineno, node.col_offset), offset(node.end_lineno or 1, node.end_col_offset or 0)


@dataclass(frozen=True, slots=True)
class Pair:
    torch: Half
    paddle: Half


def is_in_place(api: str) -> bool:
    return api.endswith("_") and not api.endswith("__")


def halves_of(code: Code) -> list[Half]:
    halves: list[Half] = []
    for start, line in code.lines:
        if "#" in line and (marker := _MARKER.match(line)):
            framework: Framework = "torch" if marker["torch"] else "paddle"
            halves.append(Half(framework, (start + line.index("#"), start + len(line.rstrip())), []))
        elif halves:
            halves[-1].lines.append((start, line))
    return halves


def pairs_of(halves: Sequence[Half]) -> Iterator[Pair]:
    for first, second in pairwise(halves):
        if (first.framework, second.framework) == ("torch", "paddle"):
            yield Pair(first, second)
