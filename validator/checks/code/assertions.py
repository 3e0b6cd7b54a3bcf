"""How Python tests compare arrays."""

import ast
from collections.abc import Iterator

from validator.checks.code.scope import is_paddle_test
from validator.checks.registry import Parameters, Problem, check
from validator.document import Document
from validator.language import Text
from validator.pages.snippet import dotted_name

_NUMPY = ("np", "numpy")
_EQUAL = ("assertEqual", "assertIs", "assert_equal")
_TOLERANCES = {"rtol": "1e-05", "atol": "1e-08"}


@check("py-assert-allclose")
def assert_allclose(document: Document, parameters: Parameters) -> Iterator[Problem]:
    replacements = parameters["replacements"]
    if not any(sign in document.text for sign in (*replacements, ".all(")) or not is_paddle_test(document):
        return
    source = document.python
    assigned: dict[str, ast.expr] = {}
    for statement in sorted(source.every_statement, key=lambda one: one.lineno):
        for condition in _asserted(statement):
            match assigned.pop(condition.id, None) if isinstance(condition, ast.Name) else condition:
                case ast.Call(ast.Attribute(ast.Name(module), name)) as call if (
                    module in _NUMPY and name in replacements
                ):
                    message = _advice(f"{module}.{name}", f"{module}.testing.{replacements[name]}", call)
                    yield Problem(*source.span(call.func), message)
                case ast.Call() as call if (name := _spelt_out(call)) in replacements:
                    message = _advice("all()", f"np.testing.{replacements[name]}", None)
                    yield Problem(*source.span(call), message, minor=True, habit="all")
        match statement:
            case ast.Assign([ast.Name(name)], value):
                assigned[name] = value
            case ast.FunctionDef():
                assigned.clear()


def _asserted(statement: ast.stmt) -> list[ast.expr]:
    """What this statement requires to be true."""
    match statement:
        case ast.Assert(test=condition) | ast.Expr(ast.Call(ast.Attribute(attr="assertTrue"), [condition, *_])):
            pass
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr=method), [condition, ast.Constant(True), *_] | [ast.Constant(True), condition, *_]
            )
        ) if method in _EQUAL:
            pass
        case _:
            return []
    match condition:
        case ast.BoolOp(ast.And(), parts):
            return parts
        case ast.Compare(left, [ast.Eq() | ast.Is()], [ast.Constant(True)]):
            return [left]
    return [condition]


def _spelt_out(call: ast.Call) -> str:
    """The NumPy comparison that `(a == b).all()`, `np.all(np.isclose(a, b))` and the like amount to."""
    match call:
        case ast.Call(ast.Attribute(ast.Name("np" | "numpy"), "all"), [each], []) | ast.Call(
            ast.Attribute(each, "all"), [], []
        ):
            if isinstance(each, ast.Compare) and [type(operator) for operator in each.ops] == [ast.Eq]:
                return "array_equal"
            if isinstance(each, ast.Call) and dotted_name(each.func) in ("np.isclose", "numpy.isclose"):
                return "allclose"
    return ""


def _advice(written: str, better: str, call: ast.Call | None) -> Text:
    zh = f"断言 {written} 的布尔结果，失败时看不到差在哪里：请改用 {better}。"
    en = f"Asserting the boolean from {written} does not show what differs: use {better}."
    if call and written.endswith("allclose"):
        given = {*list(_TOLERANCES)[: max(len(call.args) - 2, 0)], *(keyword.arg for keyword in call.keywords)}
        if implied := ", ".join(f"{name}={value}" for name, value in _TOLERANCES.items() if name not in given):
            zh += f"它的默认容差更严，要保持原意请写明 {implied}。"
            en += f" Its default tolerances are stricter: pass {implied} to keep the meaning."
    return Text(zh, en)
