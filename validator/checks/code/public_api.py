"""Which definitions in a Python module are public API. Most of Paddle's modules leave `__all__` empty."""

import ast
from collections.abc import Iterator

from validator.checks.code.scope import full_path, is_paddle_package
from validator.document import Document
from validator.patterns import regex
from validator.source.python import Function

_CALLED_THROUGH_PADDLE = regex(r"(?<![\w.])paddle\.((?:\w++\.)*+)(\w++)\(")
_EXAMPLE = regex(r"Examples?:|>>>")
_INTERNAL = regex(r"(?<![^.])(?:_|base\.|fluid\.)")
_DEEPEST = 6


def public_definitions(document: Document) -> Iterator[Function | ast.ClassDef]:
    """What the module exports or, if it lists nothing, each whose own example calls it as `paddle.….name(…)`.

    Internal modules do both too. So a name that only a deep module offers must be in the index of signatures.
    """
    if not is_paddle_package(document):
        return
    source, index = document.python, document.rulebook.signatures
    # A paste with no sign of Paddle in it is anybody's module.
    exported = source.exported if document.path.suffix or "paddle" in document.text.lower() else ()
    path = full_path(document)
    parts = path.rpartition("/paddle/")[2].removesuffix(".py").split("/") if "/paddle/" in path else []
    packages = [".".join(["paddle", *parts[:depth]]) for depth in range(min(len(parts), _DEEPEST) + 1)]
    is_front = len(parts) <= 2 or parts[-1] == "__init__"
    for statement in source.top_level:
        if not isinstance(statement, Function | ast.ClassDef) or (name := statement.name).startswith("_"):
            continue
        modules = _shown_in(statement)
        if not (name in exported if exported else modules):
            continue
        is_lifted = any(module.split(".")[-2:-1] != [document.path.stem] for module in modules)
        if is_lifted or (exported and is_front) or any(index.find(f"{package}.{name}") for package in packages):
            yield statement


def _shown_in(definition: Function | ast.ClassDef) -> list[str]:
    """The modules through which its own example calls it, such as `nn.functional.`."""
    _, *examples = _EXAMPLE.split(ast.get_docstring(definition, clean=False) or "", maxsplit=1)
    calls = _CALLED_THROUGH_PADDLE.findall("".join(examples))
    return [module for module, name in calls if name == definition.name and not _INTERNAL.search(module)]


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
