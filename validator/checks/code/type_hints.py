"""The annotations of public Python APIs."""

import ast
from collections.abc import Iterator, Sequence

from validator.checks.code.public_api import parameters_of, public_definitions
from validator.checks.registry import Cue, Edit, Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.pages.snippet import dotted_name
from validator.source.python import Function, PythonSource


@check("py-type-hints")
def type_hints(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    for function, is_method in _public_functions(document):
        source = document.python
        listed = parameters_of(function)[is_method:]
        yield from _missing(source, function, [argument for argument, _ in listed])
        for argument, default in listed:
            if argument.annotation:
                yield from _inaccurate(source, argument.arg, argument.annotation, default, parameters)
        for annotation in (*(argument.annotation for argument, _ in listed), function.returns):
            yield from _bare_generics(source, annotation, parameters["generics"])


def _public_functions(document: Document) -> Iterator[tuple[Function, bool]]:
    """With whether each takes `self`. An implementation behind overloads is not what users see."""
    definitions = list(public_definitions(document))
    if not definitions:
        return
    overloaded = _overloaded(document.python.top_level)
    for definition in definitions:
        if not isinstance(definition, ast.ClassDef):
            if definition.name not in overloaded or _is_decorated(definition, "overload"):
                yield definition, False
            continue
        overloaded_methods = _overloaded(definition.body)
        for method in definition.body:
            if isinstance(method, Function) and method.name not in overloaded_methods and _is_for_users(method):
                yield method, not _is_decorated(method, "staticmethod")


def _is_for_users(method: Function) -> bool:
    if method.name in ("__init__", "__call__", "forward"):
        return True
    return not method.name.startswith("_") and "Examples:" in (ast.get_docstring(method, clean=False) or "")


def _overloaded(body: Sequence[ast.stmt]) -> set[str]:
    return {one.name for one in body if isinstance(one, Function) and _is_decorated(one, "overload")}


def _is_decorated(function: Function, name: str) -> bool:
    return any(_name(decorator) == name for decorator in function.decorator_list)


def _name(node: ast.expr) -> str:
    return dotted_name(node.value if isinstance(node, ast.Subscript) else node).rpartition(".")[2]


def _missing(source: PythonSource, function: Function, arguments: Sequence[ast.arg]) -> Iterator[Problem]:
    bare = [argument.arg for argument in arguments if not argument.annotation]
    lacks_return = not function.returns and function.name != "__init__"
    if bare or lacks_return:
        zh = [f"参数 {excerpt('、'.join(bare))} "] * bool(bare) + ["返回值"] * lacks_return
        en = [excerpt(", ".join(bare))] * bool(bare) + ["its return value"] * lacks_return
        message = Text(
            f"{function.name} 是公开 API：请为{'和'.join(zh)}标注类型。",
            f"{function.name} is public API: annotate {' and '.join(en)}.",
        )
        yield Problem(*source.name_span(function), message)


def _alternatives(annotation: ast.expr) -> list[ast.expr]:
    """The members of a union, however it is written."""
    pending, members = [annotation], []
    while pending:
        match node := pending.pop():
            case ast.BinOp(left, ast.BitOr(), right):
                pending += [right, left]
            case ast.Subscript(slice=ast.Tuple(items)) if _name(node) == "Union":
                pending += items
            case ast.Subscript(slice=inner) if _name(node) == "Optional":
                pending += [inner, ast.Constant(None)]
            case _:
                members.append(node)
    return members


def _inaccurate(
    source: PythonSource, name: str, annotation: ast.expr, default: ast.expr | None, parameters: Parameters
) -> Iterator[Problem | Cue]:
    members = _alternatives(annotation)
    names = {_name(member) for member in members}
    start, end = source.span(annotation)
    # An alias may hold None already, so only types that are known not to are judged.
    if isinstance(default, ast.Constant) and default.value is None and names <= set(parameters["never_none"]):
        message = Text(
            f"{name} 的默认值是 None，标注却不允许 None：请在类型后加上「| None」。",
            f'{name} defaults to None, which its annotation does not allow: add "| None".',
        )
        yield Problem(start, end, message, (Edit(end, end, " | None"),))
    elif names & {"list", "List", "Sequence"}:
        single = next((one for one in members if _is_one_tuple(one)), None)
        if single:
            message = Text(
                "tuple[T] 表示恰好一个元素的元组：不定长请写 tuple[T, ...]，或与 list 合写成 Sequence[T]。",
                "tuple[T] is a tuple of exactly one item: write tuple[T, ...], or Sequence[T] for lists and tuples.",
            )
            yield Problem(*source.span(single), message, minor=True)
        elif "Sequence" not in names:
            message = Text(
                f"输入 {name} 标注成了 list：如果任何序列都可以，请改用 Sequence[…]。",
                f"The input {name} is annotated as a list: if any sequence will do, write Sequence[…].",
            )
            yield Cue(start, message, 0.3)


def _is_one_tuple(node: ast.expr) -> bool:
    return isinstance(node, ast.Subscript) and _name(node).lower() == "tuple" and bool(dotted_name(node.slice))


def _bare_generics(source: PythonSource, annotation: ast.expr | None, generics: dict[str, str]) -> Iterator[Problem]:
    """One finding for an annotation, as `list | tuple` is mended in one go."""
    pending = [annotation] if annotation else []
    while pending:
        match node := pending.pop():
            case ast.BinOp(left, _, right):
                pending += [right, left]
            case ast.Subscript(slice=inner) if _name(node) not in ("Literal", "Annotated", "type", "Type"):
                pending.append(inner)
            case ast.Tuple(items) | ast.List(items):
                pending += reversed(items)
            case ast.Name(name) if name in generics:
                message = Text(
                    f"{name} 没有写明泛型参数：请写成 {generics[name]} 这样的形式。",
                    f"{name} lacks its type arguments: write something like {generics[name]}.",
                )
                yield Problem(*source.span(node), message)
                return
