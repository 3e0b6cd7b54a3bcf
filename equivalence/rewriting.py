"""Small changes to a snippet's syntax tree that make two halves comparable. Line numbers stay as they were."""

import ast
import copy
from collections.abc import Callable, Iterator

from equivalence.names import Names, dotted_name, last_name

_DRAWS = {"rand", "randn", "randint", "rand_like", "randn_like", "randint_like", "randperm", "normal", "uniform"}
_DRAWS |= {"standard_normal"}


def calls_in(tree: ast.AST) -> list[ast.Call]:
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return sorted(calls, key=lambda call: (call.lineno, call.col_offset))


def append(body: list[ast.stmt], source: str) -> None:
    """The new statement is blamed on the snippet's last line."""
    body.append(ast.increment_lineno(ast.parse(source).body[0], body[-1].lineno - 1))


def unwrap_last_print(tree: ast.Module) -> None:
    match tree.body[-1:]:
        case [ast.Expr(ast.Call(ast.Name("print"), [*_, shown])) as last] if not isinstance(shown, ast.Starred):
            last.value = shown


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
        case ast.If() | ast.For() | ast.With() | ast.While():
            for branch in filter(None, (last.body, getattr(last, "orelse", None))):
                keep_last_value(branch, name)


def out_arguments(tree: ast.AST) -> Iterator[tuple[ast.Call, ast.keyword]]:
    for call in calls_in(tree):
        for keyword in call.keywords:
            if keyword.arg == "out" and isinstance(keyword.value, ast.Name | ast.Tuple | ast.List):
                yield call, keyword


def without_out(tree: ast.Module, buffers: list[str]) -> ast.Module:
    """`f(x, out=y)` becomes `fill("y", f(x))`, which shows what the buffer must hold."""
    tree, patterns = copy.deepcopy(tree), {}
    for call, keyword in list(out_arguments(tree)):
        parts = getattr(keyword.value, "elts", None)
        names = [last_name(part) for part in parts or [keyword.value]]
        if set(names) & set(buffers):
            call.keywords.remove(keyword)
            patterns[call] = names if parts else names[0]
    _wrap(tree, patterns.__contains__, lambda call: f"fill_buffer({patterns[call]!r})")
    return tree


def share_draws(torch: ast.Module, paddle: ast.Module, api: str) -> None:
    """Random numbers that only make an input are the same in both halves; those under test stay random."""
    unread = Names(torch).unread
    ends = {
        statement.value
        for statement in torch.body
        if isinstance(statement, ast.Expr)
        or (isinstance(statement, ast.Assign) and last_name(statement.targets[0]) in unread)
    }
    inputs = [call for call in _draws(torch, "torch") if call not in ends and last_name(call.func) != api]
    theirs = _draws(paddle, "paddle")[: len(inputs)]
    _wrap(torch, inputs.__contains__, lambda _: "same_draw()")
    _wrap(paddle, theirs.__contains__, lambda _: "same_draw()")


def _draws(tree: ast.Module, framework: str) -> list[ast.Call]:
    return [call for call in calls_in(tree) if dotted_name(call.func) in {f"{framework}.{name}" for name in _DRAWS}]


def share_weights(tree: ast.Module) -> None:
    """The frameworks initialise layers differently, so whatever may be a new layer gets the same weights."""
    classes = {node.name for node in ast.walk(tree) if isinstance(node, ast.ClassDef)}
    imported = {alias.asname or alias.name for alias in ast.walk(tree) if isinstance(alias, ast.alias)}

    def builds_layer(call: ast.Call) -> bool:
        *path, name = dotted_name(call.func).split(".")
        is_class = name.lstrip("_")[:1].isupper()
        return is_class and ("nn" in path and "initializer" not in path if path else name in classes | imported)

    _wrap(tree, builds_layer, lambda _: "same_weights()")


def _wrap(tree: ast.Module, is_chosen: Callable[[ast.Call], bool], wrapper: Callable[[ast.Call], str]) -> None:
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
