"""Small changes to a snippet's syntax tree that make two halves comparable. Line numbers stay as they were."""

import ast
import copy
from collections.abc import Callable, Iterator

from equivalence.names import last_name


def calls_in(tree: ast.AST) -> list[ast.Call]:
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return sorted(calls, key=lambda call: (call.lineno, call.col_offset))


def append(body: list[ast.stmt], source: str) -> None:
    """The new statement is blamed on the snippet's last line."""
    body.append(ast.increment_lineno(ast.parse(source).body[0], body[-1].lineno - 1))


def prints_in(tree: ast.Module) -> list[ast.Expr]:
    return [one for one in tree.body if isinstance(one, ast.Expr) and _printed(one)]


def unwrap_print(tree: ast.Module, statement: ast.Expr, name: str = "") -> None:
    """`print(..., x)` becomes `x`, or `name = x`."""
    statement.value = _printed(statement) or statement.value
    if name:
        alone: list[ast.stmt] = [statement]
        keep_last_value(alone, name)
        tree.body[tree.body.index(statement)] = alone[0]


def _printed(statement: ast.Expr) -> ast.expr | None:
    match statement.value:
        case ast.Call(ast.Name("print"), [*_, shown]) if not isinstance(shown, ast.Starred):
            return shown
    return None


def keep_last_value(body: list[ast.stmt], name: str) -> None:
    """Have the code assign to `name` what its last statement yields, sets or modifies."""
    match last := body[-1]:
        case ast.Expr(value):
            body[-1] = ast.copy_location(
                ast.Assign([ast.copy_location(ast.Name(name, ast.Store()), last)], value), last
            )
        case ast.Assign([target, *_]) | ast.AugAssign(target) | ast.AnnAssign(target, value=ast.expr()):
            while isinstance(target, ast.Attribute | ast.Subscript):
                target = target.value
            append(body, f"{name} = {ast.unparse(target)}")
        case ast.For(ast.Name(item), body=[*_, ast.Assign([ast.Attribute(ast.Name(changed))])]) if item == changed:
            pass  # The last item stands for nothing.
        case ast.If() | ast.For() | ast.With() | ast.While():
            for branch in filter(None, (last.body, getattr(last, "orelse", None))):
                keep_last_value(branch, name)


def out_arguments(tree: ast.AST) -> Iterator[tuple[ast.Call, ast.keyword]]:
    for call in calls_in(tree):
        for keyword in call.keywords:
            if keyword.arg == "out" and isinstance(keyword.value, ast.Name | ast.Tuple | ast.List):
                yield call, keyword


def without_out(tree: ast.Module, buffers: list[str]) -> ast.Module:
    """`f(x, out=y)` becomes `fill_buffer("y", f(x))`, which shows what the buffer must hold."""
    tree, patterns = copy.deepcopy(tree), {}
    for call, keyword in list(out_arguments(tree)):
        parts = getattr(keyword.value, "elts", None)
        names = [last_name(part) for part in parts or [keyword.value]]
        if set(names) & set(buffers):
            call.keywords.remove(keyword)
            patterns[call] = names if parts else names[0]
    wrap(tree, patterns.__contains__, lambda call: f"fill_buffer({patterns[call]!r})")
    return tree


def wrap(tree: ast.Module, is_chosen: Callable[[ast.Call], bool], wrapper: Callable[[ast.Call], str]) -> None:
    """Make each chosen call the last argument of the call that `wrapper` spells."""

    class Wrapping(ast.NodeTransformer):
        def visit_Call(self, node: ast.Call) -> ast.AST:
            self.generic_visit(node)
            if not is_chosen(node):
                return node
            outer = ast.parse(wrapper(node), mode="eval").body
            assert isinstance(outer, ast.Call)
            for part in ast.walk(outer):
                ast.copy_location(part, node)
            outer.args.append(node)
            return outer

    Wrapping().visit(tree)
