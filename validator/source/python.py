"""Python source, parsed with `ast` and never run. What does not parse, such as the ends of a hunk, is left out."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from validator.language import Text
from validator.reading import UnreadableError
from validator.source.hunk import is_diff, new_side
from validator.source.parsing import MAX_LINE_CHARACTERS, parse_python

# Looking for the parts that parse may read the text this many times over, and a short text more often.
_MAX_PASSES = 10
_SPARE_CHARACTERS = 1_000_000
_CHARACTERS_PER_ATTEMPT = 500

Function = ast.FunctionDef | ast.AsyncFunctionDef
Located = ast.expr | ast.stmt | ast.arg | ast.alias


@dataclass
class PythonSource:
    lines: Sequence[str]
    line_starts: Sequence[int]
    statements: list[ast.stmt] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def span(self, node: Located) -> tuple[int, int]:
        start = self._offset(node.lineno, node.col_offset)
        return start, self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)

    def name_span(self, function: Function) -> tuple[int, int]:
        line = self.lines[function.lineno - 1]
        start = self.line_starts[function.lineno - 1] + max(line.find(function.name, line.find("def") + 3), 0)
        return start, min(start + len(function.name), self.span(function)[1])

    def _offset(self, line: int, byte: int) -> int:
        return self.line_starts[line - 1] + len(self.lines[line - 1].encode()[:byte].decode(errors="ignore"))

    @cached_property
    def every_statement(self) -> Sequence[ast.stmt]:
        """At any depth. Much quicker than a walk through every expression."""
        found: list[ast.AST] = list(self.statements)
        for node in found:
            for part in ("body", "handlers", "cases", "orelse", "finalbody"):
                found.extend(getattr(node, part, ()))
        return [node for node in found if isinstance(node, ast.stmt)]

    @cached_property
    def top_level(self) -> Sequence[ast.stmt]:
        return [statement for statement in self.statements if statement.col_offset == 0]

    @cached_property
    def imported(self) -> frozenset[str]:
        """The top package of each absolute import."""
        modules: list[str] = []
        for statement in self.every_statement:
            if isinstance(statement, ast.Import):
                modules += (alias.name for alias in statement.names)
            elif isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
                modules.append(statement.module)
        return frozenset(module.partition(".")[0] for module in modules)

    @cached_property
    def exported(self) -> frozenset[str]:
        """The names in `__all__`."""
        names: set[str] = set()
        for statement in self.top_level:
            match statement:
                case (
                    ast.Assign(targets=[ast.Name("__all__")], value=ast.List(items) | ast.Tuple(items))
                    | ast.AugAssign(target=ast.Name("__all__"), value=ast.List(items) | ast.Tuple(items))
                ):
                    names.update(str(item.value) for item in items if isinstance(item, ast.Constant))
        return frozenset(names)

    @property
    def has_stray_words(self) -> bool:
        """Whether a line is a mere name or list item: that parses, but is prose."""
        return any(
            isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Name | ast.UnaryOp | ast.Starred)
            for statement in self.statements
        )


def read_python(text: str) -> PythonSource:
    margin = int(is_diff(text))
    lines = (new_side(text) if margin else text).split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=margin))
    source = PythonSource([line[margin:] if len(line) <= MAX_LINE_CHARACTERS else "" for line in lines], starts)
    for first, statements in _pieces(source.lines, len(text) * _MAX_PASSES + _SPARE_CHARACTERS):
        if statements is None:
            source.skipped.append(source.lines[first])
        else:
            source.statements += statements
    return source


def _pieces(lines: Sequence[str], budget: int) -> Iterator[tuple[int, list[ast.stmt] | None]]:
    """Each longest run of lines that parses, and None for each line that begins no such run."""
    start, end = 0, len(lines)
    first_fault = 0
    while start < len(lines):
        if not lines[start].strip() or lines[start].lstrip().startswith("#"):
            start += 1
            continue
        budget -= sum(map(len, lines[start:end])) + end - start + _CHARACTERS_PER_ATTEMPT
        if budget < 0:
            raise UnreadableError(
                Text(
                    f"从第 {first_fault} 行起有太多内容无法按 Python 解析，未检查。",
                    f"Too much of this does not parse as Python, from line {first_fault} on, so it was not checked.",
                )
            )
        parsed = _parse(lines, start, end)
        if isinstance(parsed, list):
            yield start, parsed
            start, end = end, len(lines)
            continue
        first_fault = first_fault or parsed + 1
        end = min(end - 1, parsed)
        if end <= start:
            yield start, None
            start, end = start + 1, len(lines)


def _parse(lines: Sequence[str], start: int, end: int) -> list[ast.stmt] | int:
    """The statements of these lines, numbered as in the file, or the index of the line at fault."""
    is_indented = lines[start][0].isspace()
    shift = start - is_indented
    module = parse_python("if 1:\n" * is_indented + "\n".join(lines[start:end]))
    if isinstance(module, SyntaxError):
        return (module.lineno or 1) - 1 + shift
    if module is None:
        return (start + end) // 2
    if shift:
        ast.increment_lineno(module, shift)
    match module.body:
        case [ast.If(body=body, orelse=orelse), *rest] if is_indented:
            return body + orelse + rest
    return module.body
