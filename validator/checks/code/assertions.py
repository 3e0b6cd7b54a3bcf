"""How Python tests compare arrays."""

import ast
from collections.abc import Iterator

from validator.checks.code.scope import is_paddle_test
from validator.checks.registry import Parameters, Problem, check
from validator.document import Document
from validator.language import Text
from validator.source.python import dotted


@check("py-assert-allclose")
def assert_allclose(document: Document, parameters: Parameters) -> Iterator[Problem]:
    replacements = parameters["replacements"]
    if not any(name in document.text for name in replacements) or not is_paddle_test(document):
        return
    source = document.python
    for statement in source.every_statement:
        for call in _asserted_calls(statement):
            module, _, name = dotted(call.func).rpartition(".")
            if module in ("np", "numpy") and name in replacements:
                better = f"{module}.testing.{replacements[name]}"
                zh = f"断言 {module}.{name} 的布尔结果，失败时看不到差在哪里：请改用 {better}。"
                en = f"Asserting the boolean from {module}.{name} does not show what differs: use {better}."
                if name == "allclose" and not (
                    len(call.args) > 3 or {"rtol", "atol"} <= {k.arg for k in call.keywords}
                ):
                    zh += "它的默认容差更严，原来的默认值是 rtol=1e-05、atol=1e-08。"
                    en += " Its default tolerances are stricter; those used here are rtol=1e-05 and atol=1e-08."
                yield Problem(*source.span(call.func), Text(zh, en))


def _asserted_calls(statement: ast.stmt) -> list[ast.Call]:
    """The calls whose result this statement requires to be true."""
    match statement:
        case (
            ast.Assert(test=condition)
            | ast.Expr(ast.Call(ast.Attribute(attr="assertTrue"), [condition, *_]))
            | ast.Expr(ast.Call(ast.Attribute(attr="assertEqual" | "assertIs"), [condition, ast.Constant(True), *_]))
            | ast.Expr(ast.Call(ast.Attribute(attr="assertEqual" | "assertIs"), [ast.Constant(True), condition, *_]))
        ):
            is_conjunction = isinstance(condition, ast.BoolOp) and isinstance(condition.op, ast.And)
            parts = list(ast.iter_child_nodes(condition)) if is_conjunction else [condition]
            return [part for part in parts if isinstance(part, ast.Call)]
    return []
