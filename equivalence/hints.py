"""What a snippet's text says about its inputs and results."""

import ast

from equivalence import rewriting
from equivalence.names import last_name


def only_shows(statement: ast.stmt, tree: ast.Module) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Name("print"), arguments)):
            return statement is not tree.body[-1] or all(map(_is_plain_view, arguments))
        case ast.Expr(value):
            return _is_plain_view(value)
    return False


def _is_plain_view(node: ast.expr) -> bool:
    is_description = isinstance(node, ast.Attribute) and node.attr in ("shape", "dtype")
    return is_description or isinstance(node, ast.Name | ast.Constant)


def out_names(tree: ast.Module) -> tuple[list[str], set[str]]:
    """The names passed as `out`, and those that the same calls read as well, like `y` in `add(x, y, out=y)`."""
    filled: dict[str, None] = {}
    operands = set()
    for call, keyword in rewriting.out_arguments(tree):
        targets = [node for node in ast.walk(keyword.value) if isinstance(node, ast.Name)]
        filled |= dict.fromkeys(node.id for node in targets)
        operands |= {node.id for node in ast.walk(call) if isinstance(node, ast.Name) and node not in targets}
    return list(filled), operands


def parameters(tree: ast.Module, api: str, declared: list[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for call in rewriting.calls_in(tree):
        passed = [(keyword.arg or "", keyword.value) for keyword in call.keywords]
        if last_name(call.func) == api.rpartition(".")[2]:
            if isinstance(call.func, ast.Attribute) and ".Tensor." in api:
                passed.append(("input", call.func.value))
            for parameter, value in zip(declared, call.args, strict=False):
                if parameter.startswith("*"):
                    break
                passed.append((parameter, value))
        for parameter, value in passed:
            if isinstance(value, ast.Name):
                found.setdefault(value.id, parameter)
    return found


def rank(tree: ast.Module) -> int | None:
    """`perm=[0, 2, 1]` or `data_format="NCL"` says which rank the example is about."""
    for call in rewriting.calls_in(tree):
        for keyword in call.keywords:
            if keyword.arg == "data_format" and isinstance(keyword.value, ast.Constant):
                return len(str(keyword.value.value))
        for value in [*call.args, *(keyword.value for keyword in call.keywords)]:
            if last_name(call.func) in ("transpose", "permute") and isinstance(value, ast.List | ast.Tuple):
                return len(value.elts)
    return None


def sizes(tree: ast.Module) -> list[int]:
    """The numbers in the code that an input's shape may have to match."""
    constants = [node for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    constants.sort(key=lambda node: (node.lineno, node.col_offset))
    return list(dict.fromkeys(node.value for node in constants if type(node.value) is int and 2 <= node.value <= 2048))
