"""Which definitions in a Python module are public API. Most of Paddle's modules leave `__all__` empty."""

import ast
import re
from collections.abc import Iterator

from validator.checks.code.scope import is_paddle_package
from validator.document import Document
from validator.source.python import Function

_CALLED_THROUGH_PADDLE = re.compile(r"(?<![\w.])paddle\.((?:\w++\.)*+)(\w++)\(")
_EXAMPLE = re.compile(r"Examples?:|>>>")
_INTERNAL = re.compile(r"(?<![^.])(?:_|base\.|fluid\.)")


def public_definitions(document: Document) -> Iterator[Function | ast.ClassDef]:
    """What the module exports or, if it lists nothing, each whose own example calls it as `paddle.….name(…)`."""
    if not is_paddle_package(document):
        return
    source = document.python
    # A paste with no sign of Paddle in it is anybody's module.
    exported = source.exported if document.path.suffix or "paddle" in document.text.lower() else ()
    for statement in source.top_level:
        if isinstance(statement, Function | ast.ClassDef) and not statement.name.startswith("_"):
            _, *examples = _EXAMPLE.split(ast.get_docstring(statement, clean=False) or "", maxsplit=1)
            calls = _CALLED_THROUGH_PADDLE.findall("".join(examples))
            is_shown = any(name == statement.name and not _INTERNAL.search(module) for module, name in calls)
            if statement.name in exported if exported else is_shown:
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
