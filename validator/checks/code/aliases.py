"""Second names for Python APIs."""

import ast
from collections.abc import Iterator, Sequence

from validator.checks.code.public_api import parameters_of, public_definitions
from validator.checks.code.scope import is_paddle_package
from validator.checks.registry import Cue, Parameters, Problem, check
from validator.document import Document
from validator.language import Text
from validator.pages.snippet import dotted_name
from validator.source.python import Function, PythonSource


@check("py-alias-by-assignment")
def alias_by_assignment(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    if not is_paddle_package(document):
        return
    source = document.python
    if document.path.suffix or "paddle" in document.text.lower():
        yield from _renamed_imports(source)
    public = [one for one in public_definitions(document) if isinstance(one, Function)]
    defined = {one.name: one for one in public}
    # Comparing whole bodies is costly, so only those with the same outline are compared.
    outlines: dict[tuple[object, ...], list[Function]] = {}
    for function in public:
        if target := _forwarded_to(function):
            yield from _wrapper(source, function, target, defined.get(target))
        elif not all(map(_is_trivial, _body(function))):
            outline = (*(argument.arg for argument, _ in parameters_of(function)), *map(type, _body(function)))
            outlines.setdefault(outline, []).append(function)
    for alike in outlines.values():
        yield from _copies(source, alike if len(alike) > 1 else ())


def _renamed_imports(source: PythonSource) -> Iterator[Problem]:
    imports = [one for one in source.top_level if isinstance(one, ast.ImportFrom)]
    plain = {(one.level, one.module, alias.name) for one in imports for alias in one.names if not alias.asname}
    for statement in imports:
        for alias in statement.names:
            is_second_name = (statement.level, statement.module, alias.name) in plain
            if is_second_name and alias.asname != alias.name and {alias.name, alias.asname} <= source.exported:
                message = Text(
                    f"{alias.asname} 是 {alias.name} 的别名：不用 import as，请写 {alias.asname} = {alias.name}。",
                    f"{alias.asname} is a second name for {alias.name}: "
                    f"write {alias.asname} = {alias.name}, not an import-as.",
                )
                yield Problem(*source.span(alias), message)


def _body(function: Function) -> Sequence[ast.stmt]:
    return function.body[ast.get_docstring(function, clean=False) is not None :]


def _is_trivial(statement: ast.stmt) -> bool:
    """Stubs and constants are alike by chance."""
    returns_constant = isinstance(statement, ast.Return) and isinstance(statement.value, ast.Constant | ast.Name)
    return returns_constant or isinstance(statement, ast.Pass | ast.Expr | ast.Raise)


def _forwarded_to(function: Function) -> str:
    """The name of what this function calls, if all that it does is to pass every argument on as it is."""
    match _body(function):
        case [ast.Return(ast.Call(callee, arguments, keywords))] if not function.decorator_list:
            passed = [dotted_name(one.value if isinstance(one, ast.Starred) else one) for one in arguments]
            named = [dotted_name(one.value) for one in keywords if one.arg in (None, dotted_name(one.value))]
            own = [argument.arg for argument, _ in parameters_of(function)]
            if len(named) == len(keywords) and own and passed + sorted(named) == _in_call_order(own, len(passed)):
                return dotted_name(callee)
    return ""


def _in_call_order(names: list[str], positional: int) -> list[str]:
    return names[:positional] + sorted(names[positional:])


def _wrapper(
    source: PythonSource, function: Function, target: str, original: Function | None
) -> Iterator[Problem | Cue]:
    name = function.name
    if target == name or any(part.startswith("_") for part in target.split(".")):
        return
    if original and _interface(original) == _interface(function):
        message = Text(
            f"{name} 只是把参数原样转给 {target}：别名请直接写 {name} = {target}。",
            f"{name} only passes its arguments on to {target}: write the alias as {name} = {target}.",
        )
        yield Problem(*source.name_span(function), message)
    elif target.startswith("paddle."):
        message = Text(
            f"{name} 只是把参数原样转给 {target}：如果两者的签名相同，请直接写 {name} = {target}。",
            f"{name} only passes its arguments on to {target}: if their signatures agree, write {name} = {target}.",
        )
        yield Cue(source.name_span(function)[0], message, 0.4)


def _copies(source: PythonSource, functions: Sequence[Function]) -> Iterator[Problem]:
    first: dict[tuple[object, ...], str] = {}
    for function in functions:
        code = (*_interface(function), *map(_shape, (*function.decorator_list, *_body(function))))
        if (original := first.setdefault(code, function.name)) != function.name:
            message = Text(
                f"{function.name} 的签名和函数体与 {original} 相同：请删去副本，写 {function.name} = {original}。",
                f"{function.name} has the very signature and body of {original}: "
                f"delete the copy and write {function.name} = {original}.",
            )
            yield Problem(*source.name_span(function), message)


def _interface(function: Function) -> tuple[object, ...]:
    listed = ((argument.arg, default and _shape(default)) for argument, default in parameters_of(function))
    return (type(function), len(function.args.posonlyargs), len(function.args.kwonlyargs), *listed)


def _shape(tree: ast.AST) -> tuple[object, ...]:
    """Equal for equal code. Unlike `ast.dump`, this does not recurse."""
    return tuple((type(node), *(_field(value) for _, value in ast.iter_fields(node))) for node in ast.walk(tree))


def _field(value: object) -> object:
    if isinstance(value, list):
        return tuple(map(_field, value))
    return type(value) if isinstance(value, ast.AST) else (type(value), value)
