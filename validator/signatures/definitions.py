"""Signatures from Python's syntax: a definition in a source file or a stub, or a line of a docstring."""

import ast
import re
from itertools import zip_longest

from validator.signatures.model import Argument, Call
from validator.source.parsing import parse_python

Function = ast.FunctionDef | ast.AsyncFunctionDef
_CALL_LINE = r"^[ \t]*(?:\.\. function:: )?(?:[\w.]+\.)?{name}\((?P<inside>(?:[^()]|\([^()]*\))*+)\)(?P<rest>.*)$"


def parse(text: str) -> ast.Module | None:
    return module if isinstance(module := parse_python(text), ast.Module) else None


def call_of(function: Function) -> Call:
    given = function.args
    positional = [*given.posonlyargs, *given.args]
    defaults = [None] * (len(positional) - len(given.defaults)) + given.defaults
    call = [_argument(one, default) for one, default in zip(positional, defaults, strict=True)]
    if given.vararg:
        call.append(_argument(given.vararg, None)._replace(stars="*"))
    for one, default in zip_longest(given.kwonlyargs, given.kw_defaults):
        call.append(_argument(one, default)._replace(keyword_only=True))
    if given.kwarg:
        call.append(_argument(given.kwarg, None)._replace(stars="**"))
    return tuple(call)


def _argument(argument: ast.arg, default: ast.expr | None) -> Argument:
    hint = argument.annotation
    annotation = str(hint.value) if isinstance(hint, ast.Constant) else ast.unparse(hint) if hint else None
    return Argument(argument.arg, ast.unparse(default) if default else None, annotation)


def without_receiver(call: Call) -> Call:
    return call[1:] if call and not call[0].stars else call


def is_telling(call: Call) -> bool:
    """A wrapper's `(*args, **kwargs)` says nothing, and nor do the names that pybind11 makes up."""
    return [argument.stars for argument in call] != ["*", "**"] and all(argument.name != "arg0" for argument in call)


def is_decorated(function: Function | ast.ClassDef, *names: str) -> bool:
    return any(ast.unparse(one).partition("(")[0].rpartition(".")[2] in names for one in function.decorator_list)


def documented_calls(name: str, docstring: str) -> list[Call]:
    """The signatures that a built-in function's docstring opens with, or declares further down."""
    calls = []
    text = docstring.strip().replace("\\*", "*")
    for line in re.finditer(_CALL_LINE.format(name=re.escape(name)), text, re.MULTILINE):
        if line.start() == 0 or ".. function::" in line[0] or line["rest"].lstrip().startswith("->"):
            module = parse(f"def f({line['inside']}): ...")
            if module and isinstance(function := module.body[0], ast.FunctionDef):
                calls.append(call_of(function))
    return calls
