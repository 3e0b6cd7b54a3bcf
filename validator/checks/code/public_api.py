"""Which definitions in a Python module are public API. Most of Paddle's modules leave `__all__` empty."""

import ast
import re
from collections.abc import Iterator

from validator.checks.code.scope import is_paddle_package
from validator.document import Document
from validator.source.python import Function

_CALLED_THROUGH_PADDLE = re.compile(r"(?<![\w.])paddle\.((?:\w++\.)*+)(\w++)\(")
_INTERNAL = re.compile(r"(?<![^.])(?:_|base\.|fluid\.)")


def public_definitions(document: Document) -> Iterator[Function | ast.ClassDef]:
    """What the module exports, and what its docstring's example calls as `paddle.….name(…)`."""
    if not is_paddle_package(document):
        return
    source = document.python
    # A paste with no sign of Paddle in it is anybody's module.
    exported = source.exported if document.path.suffix or "paddle" in document.text.lower() else ()
    for statement in source.top_level:
        if isinstance(statement, Function | ast.ClassDef) and not statement.name.startswith("_"):
            calls = _CALLED_THROUGH_PADDLE.findall(ast.get_docstring(statement, clean=False) or "")
            is_shown = any(name == statement.name and not _INTERNAL.search(module) for module, name in calls)
            if is_shown or statement.name in exported:
                yield statement


def parameters_of(function: Function) -> list[tuple[ast.arg, ast.expr | None]]:
    """Each parameter, in order, with its default."""
    signature = function.args
    positional = signature.posonlyargs + signature.args
    defaults = [None] * (len(positional) - len(signature.defaults)) + signature.defaults
    return [
        *zip(positional, defaults, strict=True),
        *([(signature.vararg, None)] if signature.vararg else []),
        *zip(signature.kwonlyargs, signature.kw_defaults, strict=True),
        *([(signature.kwarg, None)] if signature.kwarg else []),
    ]
